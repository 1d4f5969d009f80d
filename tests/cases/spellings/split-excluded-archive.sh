# A library hides the static library that it holds, and the program links that too.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_map; codec flac
  cxx -fPIC map.cc; cxx -fPIC flac.cc; cxx main.cc
  ar rc libcore.a map.o; shared flac flac.o libcore.a -Wl,--exclude-libs,ALL
}
link=(g++ main.o libcore.a -Wl,--no-as-needed -lflac "${beside[@]}")
intended=(flac)
rules=(split-registry)
fixable=no
