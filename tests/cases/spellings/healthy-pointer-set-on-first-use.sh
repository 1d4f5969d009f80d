# A global pointer is set by whoever comes first, also by its own object.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_map 'static Table *t; static Table &table() { if (!t) t = new Table; return *t; } static Table &early = table();'; codec flac
  cxx -fPIC map.cc; cxx flac.cc; cxx main.cc
}
link=(g++ main.o flac.o map.o "${beside[@]}")
intended=(flac)
