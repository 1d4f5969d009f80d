# A global map is constructed in time.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_map 'static Table t; static Table &table() { return t; }'; codec flac
  cxx -fPIC map.cc; cxx flac.cc; cxx main.cc
}
link=(g++ main.o map.o flac.o "${beside[@]}")
intended=(flac)
