# The program's only use of one plug-in DLL is in a function that /OPT:REF removes, and the import goes with it.
build() {
  cat > driver.h <<'C'
#ifndef CORE
#define CORE __declspec(dllimport)
#endif
CORE void driver_register(const char *name, int (*open)(void));
CORE int driver_count(void);
#define DRIVER(id) static int open_##id(void) { return sizeof #id; } __declspec(dllexport) int id##_version(void) { return 1; } \
  struct Registrar { Registrar() { driver_register(#id, open_##id); } } registrar;
C
  unit() { printf '%s\n' "${@:2}" > "$1.cc"; }
  unit core '#define CORE __declspec(dllexport)' '#include "driver.h"' 'static struct { const char *name; int (*open)(void); } table[16]; static int count;' \
    'void driver_register(const char *name, int (*open)(void)) { table[count].name = name; table[count++].open = open; }' \
    'int driver_count(void) { int sum = 0; for (int i = 0; i < count; i++) sum += table[i].open() + *table[i].name; return sum; }'
  unit main '#include "driver.h"' 'int sqlite_version(); __declspec(dllimport) int postgres_version();' \
    'int never_called() { return postgres_version(); }' 'int main() { return driver_count() + sqlite_version(); }'
  unit sqlite '#include "driver.h"' 'DRIVER(sqlite)'
  unit postgres '#include "driver.h"' 'DRIVER(postgres)'
  clang-19 --target=x86_64-pc-windows-msvc -O2 -ffunction-sections -c ./*.cc
  lld-link-19 /dll /noentry core.o
  lld-link-19 /dll /noentry sqlite.o core.lib
  lld-link-19 /dll /noentry postgres.o core.lib
}
link=(lld-link-19 /entry:main /subsystem:console /out:app.exe main.o sqlite.lib postgres.lib core.lib)
intended=(sqlite postgres)
needs=(clang-19 lld-link-19)
observe() { objdump -p app.exe | sed -n 's/.*DLL Name: \(.*\)\.dll/\1/p'; }
