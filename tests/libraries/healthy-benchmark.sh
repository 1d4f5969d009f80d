# Google Benchmark runs one benchmark in two forms. Debian ships only its main as an archive.
build() {
  cat >main.cc <<'C'
#include <benchmark/benchmark.h>
static void Spin(benchmark::State &state) { for (auto _ : state) {} }
BENCHMARK(Spin)->Iterations(1);
BENCHMARK(Spin)->Iterations(2);
C
  g++ -O1 -c main.cc
}
link=(g++ main.o -lbenchmark_main -lbenchmark -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
