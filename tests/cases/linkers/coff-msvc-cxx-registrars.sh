# C++ under Microsoft's ABI, from a UTF-16 response file: a static object, a member of a template and an inline
# variable register, one of them compiled without optimisation.
build() {
  cat > shape.h <<'C'
struct Shape { virtual int sides() const = 0; };
struct Shapes {
  static Shapes &get() { static Shapes shapes; return shapes; }
  void add(const char *name, Shape *(*create)());
  struct { const char *name; Shape *(*create)(); } table[16];
  int count;
};
template <class T> struct Registrar {
  explicit Registrar(const char *name) { Shapes::get().add(name, []() -> Shape * { static T shape; return &shape; }); }
};
template <class T> struct Enrolled { static inline Registrar<T> registrar{T::name}; };
#define SHAPE(T, n) struct T : Shape { static constexpr const char *name = "shape_" #T; int sides() const override { return n; } };
C
  unit() { printf '%s\n' '#include "shape.h"' "${@:2}" > "$1.cc"; }
  unit registry 'void Shapes::add(const char *name, Shape *(*create)()) { table[count].name = name; table[count++].create = create; }' \
    'extern "C" int _purecall() { return 0; }'
  unit main 'int line_width(); int main() { return Shapes::get().table[0].create()->sides() + line_width(); }'
  unit line 'SHAPE(line, 1) static Registrar<line> registrar(line::name); int line_width() { return 1; }'
  unit square 'SHAPE(square, 4) static Registrar<square> registrar(square::name);'
  unit triangle 'SHAPE(triangle, 3) template struct Enrolled<triangle>;'
  unit hexagon 'SHAPE(hexagon, 6) inline Registrar<hexagon> hexagon_registrar(hexagon::name);'
  cxx=(clang-19 --target=x86_64-pc-windows-msvc -std=c++17 -fno-rtti -fno-exceptions -fno-threadsafe-statics -c)
  "${cxx[@]}" -O2 registry.cc main.cc line.cc triangle.cc hexagon.cc
  "${cxx[@]}" -O0 square.cc
  mkdir 'lib files'
  llvm-lib '/out:lib files/shapes.lib' line.o square.o triangle.o hexagon.o registry.o
  printf '/Entry:main /SUBSYSTEM:console\r\n"-LibPath:lib files" main.o\r\nshapes.lib /OUT:app.exe\r\n' | iconv -t UTF-16 > link.rsp
}
link=(lld-link-19 @link.rsp)
intended=(shape_line shape_square shape_triangle shape_hexagon)
needs=(clang-19 llvm-lib lld-link-19)
# The output cannot run here. Under /OPT:REF a name survives only if its registrar does.
observe() { grep -ao 'shape_[a-z]*' app.exe; }
