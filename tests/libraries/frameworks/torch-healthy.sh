# A program that adds two tensors names all of libtorch, and loses nothing.
build() {
  cat >main.cc <<'C'
#include <ATen/ops/ones.h>
#include <cstdio>
int main() { if (at::ones({2}).sum().item<float>() == 2) puts("works"); }
C
  g++ -w -c main.cc
}
link=(g++ main.o -ltorch -ltorch_cpu -lc10 -o app)
intended=(works)
