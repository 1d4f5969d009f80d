# The registrar stands above the map in one file.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_map 'static Table t; static Table &table() { return t; }'; codec flac
  sed 1d map.cc >>flac.cc
  cxx flac.cc; cxx main.cc
}
link=(g++ main.o flac.o "${beside[@]}")
intended=(flac)
rules=(init-order)
fixable=no
