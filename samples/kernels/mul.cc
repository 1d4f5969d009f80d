#include "registry.h"

static int Mul(int a, int b) {
  return a * b;
}

REGISTER_KERNEL("Mul", Mul);
