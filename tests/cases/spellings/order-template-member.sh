# The map is a static member of a template, constructed by the object that uses it.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_map 'template <class T> struct Of { static T t; }; template <class T> T Of<T>::t; static Table &table() { return Of<Table>::t; }'; codec flac
  cxx -fPIC map.cc; cxx flac.cc; cxx main.cc
}
link=(g++ main.o flac.o map.o "${beside[@]}")
intended=(flac)
rules=(init-order)
