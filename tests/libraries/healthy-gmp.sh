# GMP multiplies.
build() {
  cat >main.cc <<'C'
#include <gmpxx.h>
int main() { return mpz_class(6) * 7 != 42; }
C
  g++ -O1 -c main.cc
}
link=(g++ -static main.o -lgmpxx -lgmp -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
