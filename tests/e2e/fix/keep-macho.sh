#!/bin/bash
# `keep` and --repair under Apple's linker and lld's.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
# shellcheck source=tests/lib/macho.sh
source "$top/tests/lib/macho.sh"
needs "${apple_tools[@]}"

write_registry
plugin add 'int add_api(void) { return 1; }'
plugin mul
echo 'int unused_member(void) { return 1; }' >ballast.c
compile registry.c main.c add.c mul.c ballast.c
archive libk.a add.o mul.o ballast.o registry.o
archive libbare.a add.o mul.o ballast.o

# gives NAMES COMMAND...
gives() {
  run 0 "${@:2}" -lSystem -o app
  [ "$(registered | sort | xargs)" = "$1" ] || fail "app registers $(registered | xargs), not $1"
  [ -z "$(symbols '\(_unused_member\)')" ] || fail 'the unused member is linked'
}

run 0 regaudit keep libk.a -o libkept.a
run 0 regaudit keep --name mul libk.a -o libsome.a
run 0 regaudit keep libbare.a -o libflagged.a
anchor=$(sed -n 's/.*-Wl,-u,//p' stdout)
archive libidle.a ballast.o
run 2 regaudit keep --anchor idle libidle.a -o libnone.a
has stderr 'none can define idle'
for linker in "${ld64[0]}" "${lld[0]}"; do
  link=("$linker" "${platform[@]}" main.o)
  gives 'add mul' "${link[@]}" -lkept -lkept -dead_strip
  gives mul "${link[@]}" libsome.a
  gives 'add mul' "${link[@]}" registry.o -u "$anchor" -lflagged
  gives 'add mul' regaudit link --repair --fail-on warning -- "${link[@]}" -lk
done
