# HDF5 filters that register themselves under a number.
build() {
  cat >main.c <<'C'
#include <hdf5.h>
int main(void) {
  if (H5Zfilter_avail(305)) puts("Alpha");
  if (H5Zfilter_avail(304)) puts("Beta");
}
C
  for name in Alpha Beta; do
    cat >$name.c <<C
#include <hdf5.h>
static size_t run(unsigned f, size_t n, const unsigned *v, size_t size, size_t *room, void **data) { return size; }
static const H5Z_class2_t filter = {H5Z_CLASS_T_VERS, 300 + ${#name}, 1, 1, "$name", 0, 0, run};
__attribute__((constructor)) static void start(void) { H5Zregister(&filter); }
C
  done
  gcc -O1 -I/usr/include/hdf5/serial -c main.c Alpha.c Beta.c
  ar rcs libmine.a Beta.o
}
link=(gcc main.o Alpha.o libmine.a -lhdf5_serial -o app)
intended=(Alpha Beta)
