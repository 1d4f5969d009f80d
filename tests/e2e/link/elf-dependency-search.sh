#!/bin/bash
# A library's dependency is found wherever GNU ld finds it. One that is found nowhere is reported.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs jq
unset LD_LIBRARY_PATH LD_RUN_PATH

mkdir -p lib deep root/etc/conf.d root/opt
echo '.globl f; .type f,@object; .size f,1; .data; f: .byte 0' | as -o deep.o
echo '.data; .quad f' | as -o user.o
echo '.globl _start; _start:' | as -o main.o
ld.bfd -shared deep.o -soname libdeep.so -o deep/libdeep.so
library() { ld.bfd -shared user.o deep/libdeep.so -o "lib/$1" "${@:2}"; }
library plain.so
library runpath.so --enable-new-dtags -rpath "\$ORIGIN/../deep"
library rpath.so --disable-new-dtags -rpath "$PWD/deep"

predict() { "${REGAUDIT%/*}/tests/differential/predict" bfd 2.40 main.o "$@" >out.json; }

# finds FILE WORD...: the link succeeds, and the simulation loads that file.
finds() {
  run 0 ld.bfd main.o "${@:2}"
  predict "${@:2}"
  json_is out.json '.faults + .problems' '[]'
  local found
  found=$(jq -r '.units[] | select(.kind == "dependency" and .loaded) | .file' out.json)
  [ "$found" -ef "$1" ] || fail "found '$found', not $1"
}

finds deep/libdeep.so lib/runpath.so
finds deep/libdeep.so lib/rpath.so
finds deep/libdeep.so lib/plain.so -rpath-link nowhere:deep
finds deep/libdeep.so lib/plain.so -rpath "$PWD/deep"
LD_LIBRARY_PATH=deep finds deep/libdeep.so lib/plain.so
LD_RUN_PATH=deep finds deep/libdeep.so lib/plain.so

cp deep/libdeep.so root/opt
finds root/opt/libdeep.so lib/plain.so --sysroot="$PWD/root" -rpath /opt
echo 'include conf.d/*.conf' >root/etc/ld.so.conf
echo '/opt # a comment' >root/etc/conf.d/opt.conf
finds root/opt/libdeep.so lib/plain.so --sysroot="$PWD/root"

run 1 ld.bfd main.o lib/plain.so
predict lib/plain.so
json_is out.json .faults '["undefined f"]'
has out.json 'cannot find libdeep.so'

# A DT_RPATH also serves the libraries below its own, which a DT_RUNPATH does not.
echo 'int main(void) { return 0; }' | gcc -c -xc - -o program.o
mkdir top
ld.bfd -shared user.o deep/libdeep.so -soname libmiddle.so -o lib/libmiddle.so
for tags in disable enable; do
  ld.bfd -shared lib/libmiddle.so -o top/$tags.so --$tags-new-dtags -rpath "\$ORIGIN/../lib:\$ORIGIN/../deep"
done
for dropped in '' -Wl,--as-needed,lib/libmiddle.so; do
  link=(gcc -fuse-ld=gold program.o ${dropped:+"$dropped"} '-Wl,--no-as-needed,--allow-shlib-undefined' -o app)
  run 0 regaudit link --fail-on warning -- "${link[@]}" top/disable.so
  run 0 ./app
  run 0 regaudit link -- "${link[@]}" top/enable.so
  has stderr 'cannot find libdeep.so'
  run 127 ./app
done
run 0 regaudit scan --cpu x86-64 top/disable.so
lacks stdout libdeep.so
lacks stderr libdeep.so
