# The program defines a libtorch operator, and the only kernel for it stays in an archive.
build() {
  cat >main.cc <<'C'
#include <ATen/core/dispatch/Dispatcher.h>
#include <torch/library.h>
#include <cstdio>
TORCH_LIBRARY(mine, m) { m.def("Alpha(int x) -> int"); m.def("Beta(int x) -> int"); }
int main() {
  for (std::string name : {"Alpha", "Beta"})
    if (c10::Dispatcher::singleton().findSchemaOrThrow(("mine::" + name).c_str(), "").hasKernelForDispatchKey(c10::DispatchKey::CPU)) puts(name.c_str());
}
C
  for name in Alpha Beta; do
    cat >$name.cc <<C
#include <torch/library.h>
static int64_t twice(int64_t x) { return 2 * x; }
TORCH_LIBRARY_IMPL(mine, CPU, m) { m.impl("$name", twice); }
C
  done
  g++ -w -fPIC -c main.cc
  g++ -w -fPIC -O1 -c Alpha.cc Beta.cc
  ar rcs libmine.a Beta.o
}
link=(g++ main.o Alpha.o libmine.a -lc10 -ltorch_cpu -o app)
intended=(Alpha Beta)
