# CppUnit finds a suite in its registry.
build() {
  cat >main.cc <<'C'
#include <cppunit/extensions/HelperMacros.h>
struct Sums : CppUnit::TestFixture { CPPUNIT_TEST_SUITE(Sums); CPPUNIT_TEST(adds); CPPUNIT_TEST_SUITE_END(); public: void adds() {} };
CPPUNIT_TEST_SUITE_REGISTRATION(Sums);
int main() { return CppUnit::TestFactoryRegistry::getRegistry().makeTest()->countTestCases() != 1; }
C
  g++ -O1 -c main.cc
}
link=(g++ -static main.o -lcppunit -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
