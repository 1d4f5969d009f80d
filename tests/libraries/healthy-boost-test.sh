# Boost.Test runs two tests.
build() {
  cat >main.cc <<'C'
#define BOOST_TEST_MODULE sums
#include <boost/test/unit_test.hpp>
BOOST_AUTO_TEST_CASE(adds) { BOOST_CHECK(1 + 1 == 2); }
BOOST_AUTO_TEST_CASE(subtracts) { BOOST_CHECK(1 - 1 == 0); }
C
  g++ -O1 -c main.cc
}
link=(g++ -static main.o -lboost_unit_test_framework -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
