# UnitTest++ tests in an archive never run. Those in plain objects do, and are no duplicates.
source "${BASH_SOURCE%/*}/../lib/frameworks.sh"
build() {
  cat >main.cc <<'C'
#include <UnitTest++/UnitTest++.h>
int main() { return UnitTest::RunAllTests(); }
C
  suites UnitTest++/UnitTest++.h 'TEST(NAME) { __builtin_puts(m_details.testName); }'
}
link=(g++ main.o Alpha.o Beta.o libtests.a -lUnitTest++ -o app)
