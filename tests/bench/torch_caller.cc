// A program that only calls libtorch, and registers nothing.
#include <ATen/ops/ones.h>

int main() {
  return at::ones({2}).sum().item<float>() != 2;
}
