# A registry in a header has default visibility, so the loader merges its copies.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_slots; slot blur; slot crop
  cxx -fPIC blur.cc; cxx crop.cc; cxx main.cc
  shared blur blur.o
}
link=(g++ main.o crop.o -Wl,--no-as-needed -lblur "${beside[@]}")
intended=(blur crop)
