# A constructor with a size runs after the registrar and wipes its entry, with no crash.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_map; codec flac
  cat >map.cc <<'C'
#include "map.h"
#include <vector>
extern "C" int puts(const char *);
struct Entry { const char *name; Codec *(*make)(); };
struct Table { std::vector<Entry> all; Table() { all.reserve(8); } } table;
Registrar::Registrar(const char *name, Codec *(*make)()) { table.all.push_back({name, make}); }
void print_codecs() { for (auto &entry : table.all) puts(entry.name); }
C
  cxx map.cc; cxx flac.cc; cxx main.cc
}
link=(g++ main.o flac.o map.o "${beside[@]}")
intended=(flac)
rules=(init-order)
