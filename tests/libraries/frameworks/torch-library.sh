# TORCH_LIBRARY defines a custom operator that the program finds by name.
build() {
  cat >main.cc <<'C'
#include <ATen/core/dispatch/Dispatcher.h>
#include <cstdio>
int main() { for (auto &op : c10::Dispatcher::singleton().getAllOpNames()) if (op.name.rfind("mine::", 0) == 0) puts(op.name.c_str() + 6); }
C
  for name in Alpha Beta; do
    cat >$name.cc <<C
#include <torch/library.h>
static int64_t twice(int64_t x) { return 2 * x; }
TORCH_LIBRARY_FRAGMENT(mine, m) { m.def("$name(int x) -> int", twice); }
C
  done
  g++ -w -fPIC -c main.cc
  g++ -w -fPIC -O1 -c Alpha.cc Beta.cc
  ar rcs libmine.a Beta.o
}
link=(g++ main.o Alpha.o libmine.a -lc10 -ltorch_cpu -o app)
intended=(Alpha Beta)
