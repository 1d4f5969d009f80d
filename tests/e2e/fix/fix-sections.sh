#!/bin/bash
# Lost table entries and initializers are mended by an option or by another linker.
# shellcheck source=tests/lib/fixing.sh
source "$(dirname "$0")/../../lib/fixing.sh"
needs ld.lld clang

entry='struct entry { const char *name; int (*run)(void); };'
table() {
  unit "$1" "$entry static int run(void) { return 1; }" \
    "__attribute__((used, section(\"$2\"), aligned(8))) static const struct entry entry = {\"$1\", run};"
}
walk() {
  unit walk "$entry int puts(const char *);" "extern const struct entry $1[] __attribute__((weak)), $2[] __attribute__((weak));" \
    "int main(void) { for (const struct entry *e = $1; e != $2; e++) if (e->run()) puts(e->name); }"
}

table reboot commands
walk __start_commands __stop_commands
mends reboot -- gcc -fuse-ld=lld walk.o reboot.o -Wl,--gc-sections -o app
fixed_is 'gcc -fuse-ld=lld walk.o reboot.o -Wl,--gc-sections -o app -Wl,-z,nostart-stop-gc'
mends reboot -- gcc walk.o reboot.o -Wl,--gc-sections,-z,start-stop-gc -o app
fixed_is 'gcc walk.o reboot.o -Wl,--gc-sections,-z,nostart-stop-gc -o app'

# Once the member is in, its entry turns out to be collected.
ar rcs libcommands.a reboot.o
mends reboot -- gcc -fuse-ld=lld walk.o libcommands.a -Wl,--gc-sections -o app

table uart .probe
walk first last
echo 'SECTIONS { .probes : ALIGN(8) { first = .; *(.probe) last = .; } } INSERT AFTER .data;' >probes.ld
mends uart -- gcc walk.o uart.o -T probes.ld -Wl,--gc-sections -o app
fixed_is 'gcc walk.o uart.o -T probes.ld -Wl,--no-gc-sections -o app'
has report.json 'KEEP(*(.probe))'

unit legacy 'PLUGIN(legacy)'
clang -fPIC -fno-use-init-array -c legacy.c
mends legacy -- gcc -fuse-ld=lld main.o registry.o legacy.o -o app
fixed_is 'gcc -fuse-ld=bfd main.o registry.o legacy.o -o app'
mends legacy -- mold -run gcc main.o registry.o legacy.o -o app
fixed_is 'gcc main.o registry.o legacy.o -o app -fuse-ld=bfd'
