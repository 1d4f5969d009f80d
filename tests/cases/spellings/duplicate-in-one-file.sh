# A line was copied and its name left as it was.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_map; codec flac
  cat >>flac.cc <<'C'
struct Wav : Codec { int run(int x) override { return x; } };
static Registrar second("flac", []() -> Codec * { return new Wav; });
C
  cxx -fPIC map.cc; cxx flac.cc; cxx main.cc
}
link=(g++ main.o map.o flac.o "${beside[@]}")
intended=(flac)
rules=(duplicate-registration)
fixable=no
