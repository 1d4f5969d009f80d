# A version script makes the library keep its own copy of a registry that lives in a header.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_slots; slot blur
  echo 'extern "C" int filter_version() { return 1; }' >>blur.cc
  echo '{ global: filter_*; local: *; };' >exports
  cxx -fPIC blur.cc; cxx main.cc
  shared blur blur.o -Wl,--version-script=exports
}
link=(g++ main.o -Wl,--no-as-needed -lblur "${beside[@]}")
intended=(blur)
rules=(split-registry)
fixable=no
