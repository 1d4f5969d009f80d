# torch::RegisterOperators, the older way, gives libtorch a custom operator.
build() {
  cat >main.cc <<'C'
#include <ATen/core/dispatch/Dispatcher.h>
#include <cstdio>
int main() { for (auto &op : c10::Dispatcher::singleton().getAllOpNames()) if (op.name.rfind("mine::", 0) == 0) puts(op.name.c_str()); }
C
  for name in Alpha Beta; do
    cat >$name.cc <<C
#include <ATen/core/op_registration/op_registration.h>
static int64_t twice(int64_t x) { return 2 * x; }
static auto registry = c10::RegisterOperators().op("mine::$name", &twice);
C
  done
  g++ -w -fPIC -c main.cc
  g++ -w -fPIC -O1 -c Alpha.cc Beta.cc
  ar rcs libmine.a Beta.o
}
link=(g++ main.o Alpha.o libmine.a -lc10 -ltorch_cpu -o app)
intended=(mine::Alpha mine::Beta)
