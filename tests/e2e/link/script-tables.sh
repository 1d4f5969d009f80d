#!/bin/bash
# However a script bounds a table, its lost entries are named, and the advice is in the script's words.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs gcc

cat >main.c <<'C'
#include <stdio.h>
struct driver { const char *name; int (*probe)(void); };
#ifdef MARKERS
__attribute__((used, section(".drivers.0"))) static const struct driver begin[0];
__attribute__((used, section(".drivers.z"))) static const struct driver finish[0];
#else
extern const struct driver begin[], finish[];
#endif
#ifdef COUNT
extern const char count[];
#define finish (begin + (unsigned long)count)
#endif
int main(void) {
  for (const struct driver *volatile at = begin; at < finish; at++) puts(at->name);
}
C
driver() {
  printf '%s\n' 'struct driver { const char *name; int (*probe)(void); }; static int probe(void) { return 1; }' \
    "__attribute__((used, section(\"$2\"))) static const struct driver entry = {\"$1\", probe};" |
    gcc -O1 -fno-pie -xc -c - -o "$1.o"
}
driver uart .drivers.uart
driver spi .drivers.spi
driver plain .drivers
driver beyond .drivers.zz
ar rcs libdrivers.a uart.o plain.o beyond.o
gcc -O1 -fno-pie -c main.c
gcc -O1 -fno-pie -DCOUNT -c main.c -o counts.o
gcc -O1 -fno-pie -DMARKERS -c main.c -o markers.o
audit() { run 0 regaudit link --format json --output report.json -- gcc -no-pie -T s.ld "$@" -o app; }
lost='[.findings[].names[]] | sort'

# loses MAIN SECTIONS NAMES: the audit names just what the program gains from the whole archive.
loses() {
  echo "SECTIONS { $2 } INSERT AFTER .text;" >s.ld
  audit "$1" spi.o libdrivers.a
  json_is report.json "$lost" "$3"
  audit "$1" spi.o -Wl,--whole-archive libdrivers.a -Wl,--no-whole-archive
  json_is report.json "$lost" '[]'
  ./app | grep -vx spi | jq -Rn '[inputs]' >gained.json
  json_is gained.json sort "$3"
}
both='["beyond","uart"]'
loses main.o '.t : { KEEP(*(.drivers.*)) } begin = ADDR(.t); finish = ADDR(.t) + SIZEOF(.t);' "$both"
loses main.o 'begin = first; finish = last; .t : ALIGN(16) { first = .; KEEP(*(.drivers.*)) last = ABSOLUTE(.); }' "$both"
loses counts.o '.t : { KEEP(*(.drivers.*)) } begin = ADDR(.t); count = SIZEOF(.t) / 16;' "$both"
loses counts.o '. = ALIGN(16); begin = .; .t : { KEEP(*(.drivers.*)) } count = (. - begin) >> 4;' "$both"
loses markers.o '.t : { KEEP(*(SORT(.drivers.*))) }' '["uart"]'
loses markers.o '.t : { KEEP(*(.drivers.0)) KEEP(*(.drivers)) KEEP(*(.drivers.z)) }' '["plain"]'

# A section that the script names only in an expression; and symbols that are no bounds.
echo 'begin = ADDR(.drivers); finish = begin + SIZEOF(.drivers);' \
  'SECTIONS { .unused : { *(.unused) } } INSERT AFTER .text;' >s.ld
driver first .drivers
audit main.o first.o libdrivers.a
json_is report.json "$lost" '["plain"]'
echo 'SECTIONS { .t : { begin = 0x1000; KEEP(*(.drivers.*)) finish = 0x1000; } } INSERT AFTER .text;' >s.ld
audit main.o libdrivers.a
json_is report.json "$lost" '[]'

# The section only happens to lie between the end of one range and the start of another.
echo 'SECTIONS { .a : { *(.a) begin = .; } .t : { KEEP(*(.drivers.*)) } .b : { finish = .; *(.b) } }' \
  'INSERT AFTER .text;' >s.ld
audit main.o libdrivers.a
json_is report.json "$lost" '[]'

# Bounds that serve to copy a section make no table of it, unless the script keeps it as one.
echo 'extern char image[]; char *source(void) { return image; }' | gcc -fno-pie -c -xc - -o copy.o
echo 'SECTIONS { .t : { begin = .; *(.drivers.*) finish = .; } image = LOADADDR(.t); } INSERT AFTER .text;' >s.ld
audit main.o copy.o libdrivers.a
json_is report.json "$lost" '[]'
audit main.o libdrivers.a
json_is report.json "$lost" "$both"
sed -i 's/\*(.drivers.\*)/KEEP(&)/' s.ld
audit main.o copy.o libdrivers.a
json_is report.json "$lost" "$both"

# Each finding quotes the pattern that takes its own section.
printf '%s\r\n' 'SECTIONS { .t : {' 'begin = .;' '*(.drivers.uart)' '*(SORT(.drivers.s*)' '  .drivers)' \
  'finish = .; } } INSERT AFTER .text;' >s.ld
run 0 regaudit link -- gcc -no-pie -T s.ld -Wl,--gc-sections main.o uart.o spi.o -o app
has stderr 'write KEEP(*(.drivers.uart)) in place of *(.drivers.uart) at s.ld:3'
has stderr 'write KEEP(*(SORT(.drivers.s*) .drivers)) in place of *(SORT(.drivers.s*) .drivers) at s.ld:4'

printf '%s\n' 'begin = 1;' 'finish = DEFINED(x) ? (1 + 2;' >s.ld
regaudit link --dry-run -- gcc -no-pie s.ld main.o -o app 2>stderr || true
has stderr "line 2: expected ')'"
