# A library registers with a global map of the program, which starts after it.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_map 'static Table t; static Table &table() { return t; }'; codec flac
  cxx -fPIC map.cc; cxx -fPIC flac.cc; cxx main.cc
  shared flac flac.o
}
link=(g++ main.o map.o -Wl,--no-as-needed -lflac "${beside[@]}")
intended=(flac)
rules=(init-order)
fixable=no
