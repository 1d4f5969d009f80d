# CppUTest tests in an archive never run. Those in plain objects do, and are no duplicates.
source "${BASH_SOURCE%/*}/../lib/frameworks.sh"
build() {
  cat >main.cc <<'C'
#include <CppUTest/CommandLineTestRunner.h>
int main() { const char *words[] = {"app", "-v"}; return CommandLineTestRunner::RunAllTests(2, words); }
C
  suites CppUTest/TestHarness.h 'TEST_GROUP(NAME) {}; TEST(NAME, works) {}'
}
link=(g++ main.o Alpha.o Beta.o libtests.a -lCppUTest -o app)
