# Two shared libraries export the same template instance. The loader binds both to the first, which
# was built for AVX. Swapping the libraries mends it.
build() {
  cat > scale.cc <<'C'
template <class T> __attribute__((noinline)) T scale(T x) { return x * 3 + 1; }
double NAME(double x) { return scale(x) + 1; }
C
  cat > app.cc <<'C'
#include <cstdio>
double plain(double), wide(double);
int main() { std::puts((__builtin_cpu_supports("avx") ? wide(1) : plain(1)) == 5 ? "ok" : "bad"); }
C
  g++ -O2 -fPIC -shared -mavx -DNAME=wide scale.cc -o libwide.so
  g++ -O2 -fPIC -shared -DNAME=plain scale.cc -o libplain.so
  g++ -O2 -c app.cc
}
link=(g++ app.o -L. -lwide -lplain '-Wl,-rpath,$ORIGIN' -o app)
flags=(--cpu nehalem)
intended=(ok)
rules=(cpu-unsupported)
needs=(qemu-x86_64)
observe() { ulimit -c 0; qemu-x86_64 -cpu Nehalem ./app 2>/dev/null; }
