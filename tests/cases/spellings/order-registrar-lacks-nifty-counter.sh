# A counter object would build the map in time, but the registrar's file has none.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_map 'static int uses; static Table *t; static Table &table() { return *t; }
    Counter::Counter() { if (uses++ == 0) t = new Table; } static Counter own;'
  echo 'struct Counter { Counter(); };' >>map.h
  codec flac
  cxx -fPIC map.cc; cxx flac.cc; cxx main.cc
}
link=(g++ main.o flac.o map.o "${beside[@]}")
intended=(flac)
rules=(init-order)
