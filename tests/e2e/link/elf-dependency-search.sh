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
