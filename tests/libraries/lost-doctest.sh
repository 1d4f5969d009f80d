# doctest tests in an archive never run. Those in plain objects do, and are no duplicates.
source "${BASH_SOURCE%/*}/../lib/frameworks.sh"
build() {
  cat >main.cc <<'C'
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>
C
  suites doctest/doctest.h 'TEST_CASE("NAME adds up") { MESSAGE(1); }'
}
link=(g++ main.o Alpha.o Beta.o libtests.a -o app)
