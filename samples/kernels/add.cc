#include "registry.h"

static int Add(int a, int b) {
  return a + b;
}

REGISTER_KERNEL("Add", Add);
