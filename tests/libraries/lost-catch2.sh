# Catch2 tests in an archive never run. Those in plain objects do, and are no duplicates.
source "${BASH_SOURCE%/*}/../lib/frameworks.sh"
build() {
  cat >main.cc <<'C'
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
C
  suites catch2/catch.hpp 'TEST_CASE("NAME adds up", "[sums]") { WARN(1); }'
}
link=(g++ main.o Alpha.o Beta.o libtests.a -o app)
