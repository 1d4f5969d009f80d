// A libtorch extension: a shared library that defines operators, and a kernel for each.
#include <ATen/core/Tensor.h>
#include <torch/library.h>

static at::Tensor twice(const at::Tensor &x) {
  return x.add(x);
}

static at::Tensor squared(const at::Tensor &x) {
  return x.mul(x);
}

TORCH_LIBRARY(bench, library) {
  library.def("twice(Tensor x) -> Tensor");
  library.def("squared(Tensor x) -> Tensor");
}

TORCH_LIBRARY_IMPL(bench, CPU, library) {
  library.impl("twice", twice);
  library.impl("squared", squared);
}
