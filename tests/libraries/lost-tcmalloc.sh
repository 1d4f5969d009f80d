# tcmalloc's heap profiler, which HEAPPROFILE turns on, is lost in a static link.
build() {
  cat >main.c <<'C'
#include <stdlib.h>
int main(void) { void *volatile p = malloc(100); return !p; }
C
  gcc -O1 -c main.c
}
link=(g++ main.o -Wl,-Bstatic -ltcmalloc -Wl,-Bdynamic -lunwind -o app)
observe() { HEAPPROFILE=heap ./app 2>&1 | grep -q 'Starting tracking' && echo NewHook; }
intended=(NewHook)
