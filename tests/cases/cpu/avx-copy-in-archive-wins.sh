# The archive of AVX kernels comes first, so its copy of a constructor is kept.
build() {
  cat > box.cc <<'C'
struct Box { double side; __attribute__((noinline)) Box(double s) : side(s * s) {} };
double NAME(double s) { return Box(s).side; }
C
  cat > app.cc <<'C'
#include <cstdio>
double area_avx(double), area_plain(double);
int main() { if ((__builtin_cpu_supports("avx") ? area_avx : area_plain)(3) == 9) std::puts("ok"); }
C
  g++ -O2 -mavx -DNAME=area_avx -c box.cc -o avx.o
  g++ -O2 -DNAME=area_plain -c box.cc -o plain.o
  g++ -O2 -c app.cc
  ar rcs libavx.a avx.o
  ar rcs libplain.a plain.o
}
link=(g++ app.o libavx.a libplain.a -o app)
flags=(--cpu core2)
intended=(ok)
rules=(cpu-unsupported)
needs=(qemu-x86_64)
observe() { ulimit -c 0; qemu-x86_64 -cpu core2duo ./app 2>/dev/null; }
