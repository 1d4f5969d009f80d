# FFTW plans a transform with its hundreds of codelets, in a static PIE.
build() {
  cat >main.c <<'C'
#include <fftw3.h>
int main(void) { static fftw_complex a[8]; return !fftw_plan_dft_1d(8, a, a, -1, FFTW_ESTIMATE); }
C
  gcc -O1 -c main.c
}
link=(gcc -static-pie main.o -lfftw3 -lm -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
