# An inline registrar is hidden in a library, so the loader cannot merge it with the one in the program.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_map
  cat >raw.cc <<'C'
#include "map.h"
inline Codec *make_raw() { return nullptr; }
inline Registrar raw("raw", make_raw);
C
  cxx -fPIC map.cc; cxx -fPIC -fvisibility=hidden raw.cc -o hidden.o; cxx raw.cc; cxx main.cc
  shared core map.o; shared extra hidden.o
}
link=(g++ main.o raw.o -Wl,--no-as-needed -lextra -lcore "${beside[@]}")
intended=(raw)
rules=(duplicate-registration)
fixable=no
