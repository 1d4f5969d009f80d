# Botan finds a hash by its name.
build() {
  cat >main.cc <<'C'
#include <botan/hash.h>
int main() { return Botan::HashFunction::create("SHA-256")->output_length() != 32; }
C
  g++ -O1 -I/usr/include/botan-2 -c main.cc
}
link=(g++ main.o -Wl,-Bstatic -lbotan-2 -Wl,-Bdynamic -lz -lbz2 -llzma -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
