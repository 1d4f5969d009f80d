# A map from strings to factories under MinGW, with libstdc++ as a DLL. One member is a big object.
build() {
  cat > codec.h <<'C'
#include <functional>
#include <map>
#include <string>
struct Codec { virtual ~Codec() = default; };
inline std::map<std::string, std::function<Codec *()>> &codecs() { static std::map<std::string, std::function<Codec *()>> map; return map; }
struct Registrar { Registrar(const std::string &name, std::function<Codec *()> create); };
#define CODEC(id) struct id : Codec {}; static Registrar registrar("codec_" #id, [] { return new id; });
C
  unit() { printf '%s\n' '#include "codec.h"' "${@:2}" > "$1.cc"; }
  unit main 'Registrar::Registrar(const std::string &name, std::function<Codec *()> create) { codecs()[name] = create; }' \
    'int raw_level(); int main(int, char **argv) { return codecs().count(argv[1]) + raw_level(); }'
  unit raw 'CODEC(raw) int raw_level() { return 0; }'
  unit zstd 'CODEC(zstd)'
  unit brotli_with_a_long_name 'CODEC(brotli_with_a_long_name)'
  printf '#include <iostream>\nvoid greet() { std::cout << "hello"; }\n' > greet.cc
  x86_64-w64-mingw32-g++ -O2 -c main.cc raw.cc zstd.cc greet.cc
  x86_64-w64-mingw32-g++ -O0 -Wa,-mbig-obj -c brotli_with_a_long_name.cc
  x86_64-w64-mingw32-ar rcs libcodecs.a raw.o zstd.o brotli_with_a_long_name.o greet.o
}
link=(x86_64-w64-mingw32-g++ -s main.o -L. -lcodecs -o app.exe)
intended=(codec_raw codec_zstd codec_brotli_with_a_long_name)
needs=(x86_64-w64-mingw32-g++)
# The output cannot run here: each registrar leaves its name in it, or the first eight bytes of a short one in its code.
observe() {
  for name in "${intended[@]}"; do grep -qa "${name:0:8}" app.exe && echo "$name"; done
  true
}
