# NTL multiplies large numbers, under lld.
build() {
  cat >main.cc <<'C'
#include <NTL/ZZ.h>
int main() { return NTL::NumBits(NTL::power_ZZ(3, 100)) != 159; }
C
  g++ -O1 -c main.cc
}
link=(g++ -fuse-ld=lld main.o -Wl,-Bstatic -lntl -lgmp -Wl,-Bdynamic -l:libgf2x.so.3 -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
