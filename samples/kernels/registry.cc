#include "registry.h"

Registry &Registry::Global() {
  static Registry registry;
  return registry;
}

bool Registry::Register(const std::string &name, Kernel kernel) {
  return kernels_.emplace(name, kernel).second;
}
