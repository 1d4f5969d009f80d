# The registry comes last on the line, but has a priority.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_map 'static Table t __attribute__((init_priority(200))); static Table &table() { return t; }'; codec flac
  cxx -fPIC map.cc; cxx flac.cc; cxx main.cc
}
link=(g++ main.o flac.o map.o "${beside[@]}")
intended=(flac)
