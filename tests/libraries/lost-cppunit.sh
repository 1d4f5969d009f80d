# CppUnit tests in an archive never run. Those in plain objects do, and are no duplicates.
source "${BASH_SOURCE%/*}/../lib/frameworks.sh"
build() {
  cat >main.cc <<'C'
#include <cppunit/Test.h>
#include <cppunit/extensions/TestFactoryRegistry.h>
int main() {
  CppUnit::Test *all = CppUnit::TestFactoryRegistry::getRegistry().makeTest();
  for (int i = 0; i < all->getChildTestCount(); i++) __builtin_puts(all->getChildTestAt(i)->getName().c_str());
}
C
  suites cppunit/extensions/HelperMacros.h 'struct NAME : CppUnit::TestFixture {
    CPPUNIT_TEST_SUITE(NAME); CPPUNIT_TEST(run); CPPUNIT_TEST_SUITE_END(); public: void run() {} };
    CPPUNIT_TEST_SUITE_REGISTRATION(NAME);'
}
link=(g++ main.o Alpha.o Beta.o libtests.a -lcppunit -o app)
