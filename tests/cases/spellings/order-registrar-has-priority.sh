# The objects are in the right order, but the registrar has a priority.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_map 'static Table t; static Table &table() { return t; }'; codec flac '__attribute__((init_priority(200)))'
  cxx -fPIC map.cc; cxx flac.cc; cxx main.cc
}
link=(g++ main.o map.o flac.o "${beside[@]}")
intended=(flac)
rules=(init-order)
fixable=no
