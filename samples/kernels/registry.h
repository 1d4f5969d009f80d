// Kernels add themselves to a table before main() runs, so no file has to list them all.
#pragma once

#include <map>
#include <string>

using Kernel = int (*)(int, int);

class Registry {
public:
  static Registry &Global();
  bool Register(const std::string &name, Kernel kernel);
  const std::map<std::string, Kernel> &kernels() const {
    return kernels_;
  }

private:
  std::map<std::string, Kernel> kernels_;
};

#define REGISTER_KERNEL(name, kernel)                                                              \
  static const bool registered_##kernel = Registry::Global().Register(name, kernel)
