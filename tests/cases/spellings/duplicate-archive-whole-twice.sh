# An archive of file-local registrars is linked whole twice.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_map; codec flac
  cxx -fPIC map.cc; cxx flac.cc; cxx main.cc
  ar rc libcodecs.a flac.o
}
link=(g++ main.o map.o -Wl,--whole-archive -lcodecs -lcodecs -Wl,--no-whole-archive "${beside[@]}")
intended=(flac)
rules=(duplicate-registration)
