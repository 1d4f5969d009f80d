# Healthy: the AVX kernel takes the BMI2 kernel's copy of a helper, but a Core 2 runs neither, and
# the helper that baseline code shares with them comes from the baseline object.
build() {
  cat > fast.cc <<'C'
__attribute__((noinline)) inline unsigned shift(unsigned a, unsigned b) { return a >> b; }
__attribute__((noinline)) inline double half(double x) { return x / 2; }
double NAME(unsigned n) { return half(shift(n, n & 3) * 1.5); }
C
  cat > app.cc <<'C'
#include <cstdio>
__attribute__((noinline)) inline double half(double x) { return x / 2; }
double with_avx(unsigned), with_bmi2(unsigned);
int main(int argc, char **) {
  if (__builtin_cpu_supports("avx")) return with_avx(argc) + with_bmi2(argc) < 0;
  if (half(argc) == 0.5) std::puts("ok");
}
C
  g++ -O2 -mavx -mbmi2 -DNAME=with_bmi2 -c fast.cc -o bmi2.o
  g++ -O2 -mavx -DNAME=with_avx -c fast.cc -o avx.o
  g++ -O2 -c app.cc
}
link=(g++ app.o bmi2.o avx.o -o app)
flags=(--cpu core2)
intended=(ok)
needs=(qemu-x86_64)
observe() { ulimit -c 0; qemu-x86_64 -cpu core2duo ./app 2>/dev/null; }
