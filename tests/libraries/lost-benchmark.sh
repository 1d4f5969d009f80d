# Google Benchmark tests in an archive never run. Those in plain objects do, and are no duplicates.
source "${BASH_SOURCE%/*}/../lib/frameworks.sh"
build() {
  cat >main.cc <<'C'
#include <benchmark/benchmark.h>
BENCHMARK_MAIN();
C
  suites benchmark/benchmark.h 'static void NAME(benchmark::State &s) { for (auto _ : s) {} }
    BENCHMARK(NAME)->Iterations(1); BENCHMARK(NAME)->Iterations(2);'
}
link=(g++ main.o Alpha.o Beta.o libtests.a -lbenchmark -o app)
