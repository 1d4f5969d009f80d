# UnitTest++ runs two tests. Debian ships it as a shared library only.
build() {
  cat >main.cc <<'C'
#include <UnitTest++/UnitTest++.h>
TEST(adds) { CHECK(1 + 1 == 2); }
TEST(subtracts) { CHECK(1 - 1 == 0); }
int main() { return UnitTest::RunAllTests(); }
C
  g++ -O1 -c main.cc
}
link=(g++ main.o -lUnitTest++ -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
