# A factory class has an exported constructor and methods, which only its registrar uses.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_map
  cat >flac.cc <<'C'
#include "map.h"
struct Flac : Codec { Flac(); ~Flac() override; int run(int) override; int level() const; void set_level(int); int l; };
Flac::Flac() : l(5) {}
Flac::~Flac() {}
int Flac::level() const { return l; }
void Flac::set_level(int n) { l = n; }
int Flac::run(int x) { return x * level(); }
template <class T> Codec *make() { return new T; }
static Registrar registrar("flac", make<Flac>);
C
  cxx -fPIC map.cc; cxx flac.cc; cxx main.cc; ar rc libcodecs.a map.o flac.o
}
link=(g++ main.o -lcodecs "${beside[@]}")
intended=(flac)
