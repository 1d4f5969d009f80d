#!/bin/bash
# `keep` and --repair under lld-link and MinGW's linker.
# shellcheck source=tests/lib/windows.sh
source "$(dirname "$0")/../../lib/windows.sh"
needs x86_64-w64-mingw32-gcc

# gives NAMES COMMAND...
gives() {
  run 0 "${@:2}"
  local got
  got=$(grep -ao 'plugin-[a-z]*' app.exe | cut -d- -f2 | sort | xargs)
  [ "$got" = "$1" ] || fail "app.exe has '$got', not '$1'"
}

unit add 'PLUGIN(add) int add_api(void) { return 1; }'
unit mul 'PLUGIN(mul)'
unit ballast 'const char ballast[] = "plugin-unused";'
llvm-lib /out:k.lib add.obj mul.obj ballast.obj registry.obj
llvm-lib /out:bare.lib add.obj mul.obj ballast.obj
link=(lld-link-19 /entry:main /subsystem:console /nodefaultlib /out:app.exe main.obj)

run 0 regaudit keep k.lib -o kept.lib
gives 'add mul' "${link[@]}" kept.lib kept.lib
run 0 regaudit keep --name plugin-mul k.lib -o some.lib
gives mul "${link[@]}" some.lib
run 0 regaudit keep bare.lib -o flagged.lib
gives 'add mul' "${link[@]}" registry.obj flagged.lib "$(grep -o '/INCLUDE:[a-z0-9_]*' stdout)"
gives 'add mul' regaudit link --repair --fail-on warning -- "${link[@]}" k.lib

x86_64-w64-mingw32-gcc -O1 -c main.c add.c mul.c ballast.c registry.c
x86_64-w64-mingw32-ar rcs libk.a add.o mul.o ballast.o registry.o
link=(x86_64-w64-mingw32-gcc -s -o app.exe main.o -L.)
run 0 regaudit keep libk.a -o libkept.a
gives 'add mul' "${link[@]}" -lkept -lkept
gives 'add mul' regaudit link --repair --fail-on warning -- "${link[@]}" -lk
