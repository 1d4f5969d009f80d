# C++ registrar objects for arm64, linked through clang: one member is called, two are not.
arch=arm64 macos=13.0
# shellcheck source=tests/lib/macho.sh
source "${BASH_SOURCE[0]%/*}/../../lib/macho.sh"
build() {
  write_system
  cat > op.h <<'C'
struct Op { virtual ~Op() {} virtual int run() = 0; };
struct Registry {
  struct Entry { const char *name; Op *(*create)(); } entries[16];
  int count;
  static Registry &get();
  void add(const char *name, Op *(*create)());
};
template <class T> struct Registrar {
  Registrar(const char *name) { Registry::get().add(name, []() -> Op * { return new T; }); }
};
#define OP(id) namespace { struct id##Op : Op { int run() override { return sizeof #id; } }; } \
  static Registrar<id##Op> registrar(#id);
C
  unit() { printf '%s\n' '#include "op.h"' "${@:2}" > "$1.cc"; }
  unit registry 'Registry &Registry::get() { static Registry registry; return registry; }' \
    'void Registry::add(const char *name, Op *(*create)()) { entries[count++] = {name, create}; }'
  unit main 'int relu_limit(); int main() { return Registry::get().entries[relu_limit()].create()->run(); }'
  unit Relu 'OP(Relu) int relu_limit() { return 0; }'
  unit Softmax 'OP(Softmax)'
  unit Conv 'OP(Conv)'
  compile -fno-rtti -fno-exceptions *.cc
  archive libops.a Conv.o Relu.o Softmax.o registry.o
}
link=(clang-19 --target=arm64-apple-macos13 -fuse-ld=lld main.o -L. -lops -dead_strip -o app)
intended=(Conv Relu Softmax)
observe() { symbols '__GLOBAL__sub_I_\(.*\)\.cc'; }
needs=("${apple_tools[@]}")
