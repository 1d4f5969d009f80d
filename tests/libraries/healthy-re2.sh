# RE2 matches a pattern.
build() {
  cat >main.cc <<'C'
#include <re2/re2.h>
int main() { return !RE2::FullMatch("aab", "a+b"); }
C
  g++ -O1 -c main.cc
}
link=(g++ -static main.o -lre2 -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
