# Boost.Test tests in an archive never run. Those in plain objects do, and are no duplicates.
source "${BASH_SOURCE%/*}/../lib/frameworks.sh"
build() {
  cat >main.cc <<'C'
#define BOOST_TEST_MODULE sums
#include <boost/test/unit_test.hpp>
C
  suites boost/test/unit_test.hpp 'BOOST_AUTO_TEST_CASE(NAME) { __builtin_puts(typeid(*this).name()); }'
}
link=(g++ main.o Alpha.o Beta.o libtests.a -l:libboost_unit_test_framework.a -o app)
