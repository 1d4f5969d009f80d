# HDF5's C++ API, whose type constants are globals, under gold.
build() {
  cat >main.cc <<'C'
#include <H5Cpp.h>
int main() { H5::H5File f("x.h5", H5F_ACC_TRUNC); return H5::PredType::NATIVE_INT.getSize() != 4; }
C
  g++ -O1 -I/usr/include/hdf5/serial -c main.cc
}
link=(g++ -fuse-ld=gold main.o -Wl,-Bstatic -lhdf5_serial_cpp -lhdf5_serial -Wl,-Bdynamic -lcrypto -lcurl -lsz -lz -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
