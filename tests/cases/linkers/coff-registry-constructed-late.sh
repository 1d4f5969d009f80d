# MinGW walks .ctors backwards, so the order of objects that is right on Linux constructs the registry after its use.
build() {
  cat > font.h <<'C'
struct Fonts { Fonts(); void add(const char *name, int (*create)()); struct Entry { const char *name; int (*create)(); } *table; int count; };
extern Fonts fonts;
C
  unit() { printf '%s\n' '#include "font.h"' "${@:2}" > "$1.cc"; }
  unit registry 'Fonts fonts; Fonts::Fonts() : table(new Entry[16]), count(0) {}' \
    'void Fonts::add(const char *name, int (*create)()) { table[count++] = {name, create}; }'
  unit main 'extern "C" int puts(const char *); int main() { for (int i = 0; i < fonts.count; i++) puts(fonts.table[i].name); }'
  unit serif 'static int create() { return 1; } static struct Enrol { Enrol() { fonts.add("serif", create); } } enrol;'
  x86_64-w64-mingw32-g++ -O2 -c ./*.cc
}
link=(x86_64-w64-mingw32-g++ main.o registry.o serif.o -o app.exe "-Wl,-Map,app.map")
intended=(serif)
rules=(init-order)
needs=(x86_64-w64-mingw32-g++)
# The output cannot run here. The registrar works only if the registry's entry in .ctors comes later than its own.
observe() { awk '$1 == ".ctors" { last = $4 == "serif.o" || $4 == "registry.o" ? $4 : last } END { if (last == "registry.o") print "serif" }' app.map; }
