# tcmalloc takes the place of the C library's allocator.
build() {
  cat >main.c <<'C'
#include <gperftools/tcmalloc.h>
#include <stdlib.h>
int main(void) { return tc_malloc_size(malloc(100)) < 100; }
C
  gcc -O1 -c main.c
}
link=(g++ main.o -Wl,-Bstatic -ltcmalloc_minimal -Wl,-Bdynamic -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
