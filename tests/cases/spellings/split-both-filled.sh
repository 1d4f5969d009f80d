# The program has entries of its own, so only those of the hidden copy are missing.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_slots; slot blur; slot crop
  cxx -fPIC -fvisibility=hidden blur.cc; cxx crop.cc; cxx main.cc
  shared blur blur.o
}
link=(g++ main.o crop.o -Wl,--no-as-needed -lblur "${beside[@]}")
intended=(blur crop)
rules=(split-registry)
fixable=no
