# ICU collates two words.
build() {
  cat >main.cc <<'C'
#include <unicode/coll.h>
int main() { UErrorCode e = U_ZERO_ERROR; return !icu::Collator::createInstance("de", e)->greater("b", "a"); }
C
  g++ -O1 -c main.cc
}
link=(g++ -static main.o -licuio -licui18n -licuuc -licudata -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
