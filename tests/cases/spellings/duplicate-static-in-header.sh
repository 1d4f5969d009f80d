# A header defines a static registrar, and two files include it.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_slots; slot blur
  echo '#include "blur.cc"' | tee one.cc >two.cc
  cxx one.cc; cxx two.cc; cxx main.cc
}
link=(g++ main.o one.o two.o "${beside[@]}")
intended=(blur)
rules=(duplicate-registration)
fixable=no
