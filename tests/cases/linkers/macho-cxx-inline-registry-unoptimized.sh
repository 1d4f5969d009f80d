# An unoptimized build with a header-only registry, whose weak definitions ld64 merges. The objects
# come in a file list, as Xcode passes them.
# shellcheck source=tests/lib/macho.sh
source "${BASH_SOURCE[0]%/*}/../../lib/macho.sh"
build() {
  write_system
  cat > shape.h <<'C'
struct Shape { virtual ~Shape() {} virtual int sides() = 0; };
struct Factory {
  const char *name; Shape *(*make)(); Factory *next;
  static Factory *&first() { static Factory *head; return head; }
  Factory(const char *name, Shape *(*make)()) : name(name), make(make), next(first()) { first() = this; }
};
#define SHAPE(id, n) struct id : Shape { int sides() override { return n; } }; \
  static Shape *make_##id() { return new id; } static Factory factory(#id, make_##id);
C
  unit() { printf '%s\n' '#include "shape.h"' "${@:2}" > "$1.cc"; }
  unit main 'int main() { return Factory::first()->make()->sides(); }'
  unit Triangle 'SHAPE(Triangle, 3)'
  unit Square 'SHAPE(Square, 4)'
  unit Hexagon 'SHAPE(Hexagon, 6)'
  compile -O0 -g -fno-rtti -fno-exceptions *.cc
  archive libshapes.a Square.o Hexagon.o
  printf '%s\n' main.o Triangle.o libshapes.a > app.LinkFileList
}
link=(clang-19 --target=x86_64-apple-macos11 --ld-path="$(command -v "${ld64[0]}")" -filelist app.LinkFileList -L. -o app)
intended=(Triangle Square Hexagon)
observe() { symbols '__GLOBAL__sub_I_\(.*\)\.cc'; }
needs=("${apple_tools[@]}")
