# A pointer to the map is still null.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_map 'static Table *t = new Table; static Table &table() { return *t; }'; codec flac
  cxx -fPIC map.cc; cxx flac.cc; cxx main.cc
}
link=(g++ main.o flac.o map.o "${beside[@]}")
intended=(flac)
rules=(init-order)
