# Two authors chose one name for different classes.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_map; codec flac; codec other
  sed -i 's/"other"/"flac"/; s/Impl/Faster/g' other.cc
  cxx -fPIC map.cc; cxx flac.cc; cxx other.cc; cxx main.cc
}
link=(g++ main.o map.o flac.o other.o "${beside[@]}")
intended=(flac)
rules=(duplicate-registration)
fixable=no
