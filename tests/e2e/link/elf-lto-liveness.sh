#!/bin/bash
# lld and mold leave out a library whose only caller is deleted by LTO; GNU ld keeps it. lld also
# links the libraries that an object names.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs gcc clang ld.lld mold readelf jq

echo 'int dead(void) { return 0; }' | gcc -xc -shared -fPIC - -o libdead.so
echo 'int live(void) { return 0; }' | gcc -xc -shared -fPIC - -o liblive.so
echo 'int dead(void), live(void); int a(void) { return dead(); } int b(void) { return live(); }' >x.c
echo 'int a(void), b(void); int unused(void) { return a(); } int main(void) { return b(); }' >main.c

# keeps LIBRARIES COMMAND...: the linker and the audit both keep just those.
keeps() {
  run 0 regaudit link --fail-on never --format json --list-inputs --output r.json -- "${@:2}" -o app
  [ "$(readelf -d app | grep -oE 'lib(dead|live).so' | xargs)" = "$1" ] || fail "the linker: $*"
  json_is r.json '[.inputs[] | select(.kept) | .file | scan("lib(?:dead|live).so")] | join(" ")' "\"$1\""
}
line=(-O2 -flto main.o x.o '-Wl,--as-needed' -L. -ldead -llive)
gcc -O2 -flto -c main.c x.c
keeps 'libdead.so liblive.so' gcc -fuse-ld=bfd "${line[@]}"
keeps liblive.so gcc -fuse-ld=mold "${line[@]}"
clang -O2 -flto -c main.c x.c
keeps liblive.so clang -fuse-ld=lld "${line[@]}"

printf '#pragma comment(lib, "live")\nint live(void); int main(void) { return live(); }' >named.c
clang -c named.c
keeps liblive.so clang -fuse-ld=lld named.o -L.
