#include "registry.h"

#include <cstdio>

int main() {
  const auto &kernels = Registry::Global().kernels();
  std::printf("%zu kernels registered\n", kernels.size());
  for (const auto &kernel : kernels)
    std::printf("%s(6, 7) = %d\n", kernel.first.c_str(), kernel.second(6, 7));
}
