# A static library is in the program and in a plugin, and the loader binds both to the first.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_map; codec flac
  cxx -fPIC map.cc; cxx -fPIC flac.cc; cxx main.cc
  ar rc libcore.a map.o; shared flac flac.o libcore.a
}
link=(g++ main.o libcore.a -Wl,--no-as-needed -lflac "${beside[@]}")
intended=(flac)
