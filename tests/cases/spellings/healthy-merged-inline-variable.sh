# An inline registrar is in two objects and a library. The linker and the loader merge them.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_map
  cat >raw.cc <<'C'
#include "map.h"
inline Codec *make_raw() { return nullptr; }
inline Registrar raw("raw", make_raw);
template <int N> struct Auto { static Registrar self; static Codec *make() { return nullptr; } };
template <int N> Registrar Auto<N>::self("auto", make);
template struct Auto<1>;
C
  cxx -fPIC map.cc; cxx -fPIC raw.cc -o pic.o; cxx raw.cc; cxx main.cc; cp raw.o again.o
  shared core map.o; shared extra pic.o; shared more pic.o
}
link=(g++ main.o raw.o again.o -Wl,--no-as-needed -lextra -lmore -lcore "${beside[@]}")
intended=(raw auto)
