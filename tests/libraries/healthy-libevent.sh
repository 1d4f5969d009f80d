# libevent picks one of its back ends, in a static program under gold.
build() {
  cat >main.c <<'C'
#include <event2/event.h>
int main(void) { return !event_base_new(); }
C
  gcc -O1 -c main.c
}
link=(gcc -static -fuse-ld=gold main.o -levent_core -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
