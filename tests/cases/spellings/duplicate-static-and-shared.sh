# A library is linked whole as an archive, and again as a shared library.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_map; codec flac; codec opus
  cxx -fPIC map.cc; cxx -fPIC flac.cc; cxx -fPIC opus.cc; cxx main.cc
  shared core map.o; shared codecs flac.o opus.o; ar rc libcodecs.a flac.o opus.o
}
link=(g++ main.o -Wl,--whole-archive libcodecs.a -Wl,--no-whole-archive -Wl,--no-as-needed -lcodecs -lcore "${beside[@]}")
intended=(flac opus)
rules=(duplicate-registration)
