# A static library holds the registry, and is linked into both a DLL and the program. Nothing is interposed on Windows,
# so the DLL's registrar fills a copy that the program never reads.
build() {
  cat > theme.h <<'C'
void theme_register(const char *name, int (*create)(void));
void theme_list(void);
C
  unit() { printf '%s\n' '#include "theme.h"' "${@:2}" > "$1.c"; }
  unit registry 'int puts(const char *); static struct { const char *name; int (*create)(void); } table[16]; static int count;' \
    'void theme_register(const char *name, int (*create)(void)) { table[count].name = name; table[count++].create = create; }' \
    'void theme_list(void) { for (int i = 0; i < count; i++) if (table[i].create()) puts(table[i].name); }'
  unit main 'int dark_version(void); int main(void) { theme_list(); return dark_version(); }'
  unit dark 'static int create(void) { return 1; } __declspec(dllexport) int dark_version(void) { return 0; }' \
    '__attribute__((constructor)) static void enrol(void) { theme_register("dark", create); }'
  x86_64-w64-mingw32-gcc -O2 -c ./*.c
  x86_64-w64-mingw32-ar rcs libregistry.a registry.o
  x86_64-w64-mingw32-gcc -shared dark.o libregistry.a -o dark.dll "-Wl,--out-implib,libdark.dll.a"
}
link=(x86_64-w64-mingw32-gcc main.o -L. -ldark -lregistry -o app.exe)
intended=(dark)
rules=(split-registry)
fixable=no
needs=(x86_64-w64-mingw32-gcc)
# The output cannot run here. The name reaches the program's table only if the DLL imports the function that fills it.
observe() { x86_64-w64-mingw32-objdump -p dark.dll | sed -n 's/.* theme_register$/dark/p'; }
