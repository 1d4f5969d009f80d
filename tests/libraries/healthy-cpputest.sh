# CppUTest runs a test.
build() {
  cat >main.cc <<'C'
#include <CppUTest/CommandLineTestRunner.h>
#include <CppUTest/TestHarness.h>
TEST_GROUP(Sums) {};
TEST(Sums, adds) { CHECK(1 + 1 == 2); }
TEST(Sums, subtracts) { CHECK(1 - 1 == 0); }
int main(int n, char **v) { return CommandLineTestRunner::RunAllTests(n, v); }
C
  g++ -O1 -c main.cc
}
link=(g++ -static main.o -lCppUTestExt -lCppUTest -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
