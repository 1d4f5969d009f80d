#!/bin/bash
# Of a member with very many common symbols, the one that is a real variable pulls it.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs jq

seq -f '.comm c%g,4,4' "${COUNT:-50000}" >commons.s
echo '.globl _start; _start: .comm last,4,4' | cat commons.s - | as -o main.o
as commons.s -o common.o
echo '.globl last; .data; last: .long 1' | cat commons.s - | as -o variable.o
ar --target=elf64-x86-64 rcs libx.a common.o variable.o

for linker in 'bfd 2.40' 'lld 14.0'; do
  "${REGAUDIT%/*}/tests/differential/predict" --units "${linker% *}" "${linker#* }" main.o \
    <<<libx.a >out.json
  json_is out.json '[.units[] | select(.kept) | .member]' '[null,"variable.o"]'
done
