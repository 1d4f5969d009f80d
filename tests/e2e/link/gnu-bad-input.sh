#!/bin/bash
# An option, script or input that cannot be understood is named, with the cause.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs ld.bfd

echo '.globl _start; _start:' | as -o main.o

# names TEXT WORD...: the audit of that line is incomplete, and says TEXT.
names() {
  run 1 regaudit link --dry-run --fail-on warning -- ld.bfd main.o "${@:2}"
  has stderr '[incomplete-audit]'
  has stderr "$1"
}
script() {
  printf '%s\n' "$2" >bad.ld
  names "$1" bad.ld
  has stderr bad.ld
}

names 'option is unknown' --no-such-option
names 'is not modelled' --just-symbols=main.o
names 'lacks its argument' -L
names 'is not SYMBOL=VALUE' --defsym x
names 'cannot find it in any library folder' -lnowhere
names 'cannot find this script' -T nowhere.ld
names 'missing.o' missing.o
head -c 100 main.o >cut.o
names 'cut.o' cut.o

script "line 2: unknown command 'WHAT'" $'INPUT()\nWHAT(x)'
script 'a comment is not closed' '/* open'
script 'a string is not closed' 'INPUT("open'
script "expected ')' before the end" 'GROUP('
script "expected '{'" 'SECTIONS { .text : }'
script 'names itself' 'INPUT(bad.ld)'
script 'cannot find this input of bad.ld' 'INPUT(nowhere.o)'
for i in {1..40}; do echo "INCLUDE $((i + 1)).ld" >"$i.ld"; done
names 'nested more than 32 deep' 1.ld

as -o empty.o </dev/null
ld.bfd -shared empty.o -o libgone.so
ld.bfd -shared empty.o libgone.so -o libneedy.so
rm libgone.so
names 'cannot find libgone.so, which it needs' libneedy.so

# Scripts as they really are: GNU ld's own, and one saved with a byte order mark and CR LF.
ld.bfd --verbose | sed '1,/^=====/d; /^=====/,$d' >default.ld
printf '\xef\xbb\xbfINPUT(empty.o)\r\nEXTERN(f)\r\n' >windows.ld
run 0 regaudit link --dry-run --fail-on warning -- ld.bfd main.o windows.ld -T default.ld
is_empty stderr
