# jemalloc takes the place of the C library's allocator, with GCC's LTO.
build() {
  cat >main.cc <<'C'
#include <jemalloc/jemalloc.h>
int main() { int *volatile p = new int; return sallocx(p, 0) < 4; }
C
  g++ -O1 -flto -c main.cc
}
link=(g++ -flto main.o -Wl,-Bstatic -ljemalloc_pic -Wl,-Bdynamic -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
