# Plug-in DLLs register with a core DLL. The program imports from only one of them, so Windows never loads the others,
# and --no-as-needed changes nothing. One of them is stripped.
build() {
  cat > filter.h <<'C'
void filter_register(const char *name, int (*apply)(int));
int filter_count(void);
#define FILTER(id) static int apply(int x) { return x + sizeof #id; } int id##_version(void) { return 1; } \
  __attribute__((constructor)) static void enrol(void) { filter_register(#id, apply); }
C
  unit() { printf '%s\n' '#include "filter.h"' "${@:2}" > "$1.c"; }
  unit core 'static struct { const char *name; int (*apply)(int); } table[16]; static int count;' \
    'void filter_register(const char *name, int (*apply)(int)) { table[count].name = name; table[count++].apply = apply; }' \
    'int filter_count(void) { int sum = 0; for (int i = 0; i < count; i++) sum += table[i].apply(*table[i].name); return sum; }'
  unit main 'int blur_version(void); int main(void) { return filter_count() + blur_version(); }'
  unit blur 'FILTER(blur)'
  unit sharpen 'FILTER(sharpen)'
  unit emboss 'FILTER(emboss)'
  unit unused 'int unused_helper(void) { return 1; }'
  mkdir bin lib
  dll() { x86_64-w64-mingw32-gcc -O2 -shared "$1.c" -o "bin/$1.dll" "-Wl,--out-implib,lib/lib$1.dll.a" -Llib "${@:2}"; }
  dll core
  dll unused
  dll blur -lcore
  dll sharpen -lcore
  dll emboss -lcore -s
  x86_64-w64-mingw32-gcc -O2 -c main.c
}
link=(x86_64-w64-mingw32-gcc main.o -Llib "-Wl,--no-as-needed" -lblur -lsharpen -lemboss -lunused -lcore -o app.exe)
intended=(blur sharpen emboss)
needs=(x86_64-w64-mingw32-gcc)
observe() { x86_64-w64-mingw32-objdump -p app.exe | sed -n 's/.*DLL Name: \(.*\)\.dll/\1/p'; }
