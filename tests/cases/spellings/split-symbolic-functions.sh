# Only functions bind locally, but the registry is a static variable of theirs.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_map; codec flac
  cxx -fPIC map.cc; cxx -fPIC flac.cc; cxx main.cc
  shared flac flac.o map.o -Wl,-Bsymbolic-functions
}
link=(g++ main.o map.o -Wl,--no-as-needed -lflac "${beside[@]}")
intended=(flac)
rules=(split-registry)
fixable=no
