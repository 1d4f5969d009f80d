# FFmpeg's scaler, with its assembly for several CPUs.
build() {
  cat >main.c <<'C'
#include <libswscale/swscale.h>
int main(void) { return !sws_getContext(8, 8, 0, 4, 4, 2, SWS_BILINEAR, 0, 0, 0); }
C
  gcc -O1 -c main.c
}
link=(gcc -no-pie main.o -Wl,-Bstatic -lswscale -lavutil -Wl,-Bdynamic -lm -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
