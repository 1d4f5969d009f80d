# Each file has a counter object, and the first of them to run builds the map.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_map 'static int uses; static Table *t; static Table &table() { return *t; }
    Counter::Counter() { if (uses++ == 0) t = new Table; } static Counter own;'
  echo 'struct Counter { Counter(); };' >>map.h
  codec flac
  sed -i '1a static Counter counter;' flac.cc
  cxx -fPIC map.cc; cxx flac.cc; cxx main.cc
}
link=(g++ main.o flac.o map.o "${beside[@]}")
intended=(flac)
