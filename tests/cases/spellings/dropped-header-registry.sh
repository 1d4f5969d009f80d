# Members and an unused library fill a registry that lives in a header.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_slots; slot blur; slot crop
  cxx -fPIC blur.cc; cxx crop.cc; cxx main.cc
  shared blur blur.o; ar rc libcrop.a crop.o
}
link=(g++ main.o -Wl,--as-needed -lblur -lcrop "${beside[@]}")
intended=(blur crop)
