# MinGW members that hold only GCC's IR, with classes whose type information is a COMDAT.
build() {
  cat > tool.h <<'C'
struct Tool { virtual int use() = 0; };
struct Registrar { Registrar(const char *name, Tool *(*create)()); const char *name; Tool *(*create)(); Registrar *next; };
#define TOOL(T) struct T : Tool { int use() override { return sizeof #T; } }; \
  static Registrar registrar("tool_" #T, []() -> Tool * { return new T; });
C
  unit() { printf '%s\n' '#include "tool.h"' "${@:2}" > "$1.cc"; }
  unit main 'extern "C" int puts(const char *); int saw_teeth(); static Registrar *tools;' \
    'Registrar::Registrar(const char *name, Tool *(*create)()) : name(name), create(create), next(tools) { tools = this; }' \
    'int main() { for (Registrar *r = tools; r; r = r->next) if (r->create()->use()) puts(r->name); return saw_teeth(); }'
  unit saw 'TOOL(saw) int saw_teeth() { return 0; }'
  unit drill 'TOOL(drill)'
  x86_64-w64-mingw32-g++ -O2 -c main.cc
  x86_64-w64-mingw32-g++ -O2 -flto -c saw.cc drill.cc
  x86_64-w64-mingw32-gcc-ar rcs libtools.a saw.o drill.o
}
link=(x86_64-w64-mingw32-g++ -s -O2 -flto main.o -L. -ltools -o app.exe)
intended=(tool_saw tool_drill)
needs=(x86_64-w64-mingw32-g++)
observe() { grep -ao 'tool_[a-z]*' app.exe; }
