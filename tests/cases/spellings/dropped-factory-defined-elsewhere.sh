# One member only lists factories that other members define.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_map
  printf '#include "map.h"\nCodec *make_flac() { return nullptr; }\nCodec *make_opus() { return nullptr; }\n' >impl.cc
  printf '#include "map.h"\nCodec *make_flac(), *make_opus();\nstatic Registrar all[] = {{"flac", make_flac}, {"opus", make_opus}};\n' >all.cc
  cxx -fPIC map.cc; cxx impl.cc; cxx all.cc; cxx main.cc; ar rc libcodecs.a map.o impl.o all.o
}
link=(g++ main.o -lcodecs "${beside[@]}")
intended=(flac opus)
