#!/bin/bash
# A constructor counts only if start-up code reaches it. QEMU's Cortex-M3 says whether it does.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs arm-none-eabi-gcc qemu-system-arm qemu-arm gcc
cp "$top"/samples/firmware/{driver.h,startup.c,flash.ld} .
cc=(arm-none-eabi-gcc -mcpu=cortex-m3 -mthumb -Os -ffunction-sections -fdata-sections)
cxx=(-fno-exceptions -fno-rtti -fno-use-cxa-atexit)

cat >command.h <<'C'
struct Command { Command(const char *name, int (*run)()); const char *name; int (*run)(); Command *next; };
C
cat >main.cc <<'C'
#include "command.h"
extern "C" int PRINT(const char *);
static Command *commands;
Command::Command(const char *name, int (*run)()) : name(name), run(run), next(commands) { commands = this; }
int main() {
  for (Command *command = commands; command; command = command->next)
    if (command->run()) PRINT(command->name);
}
C
printf '%s\n' '#include "command.h"' 'static int run() { return 1; }' 'static Command EARLY command("uptime", run);' >uptime.cc
"${cc[@]}" "${cxx[@]}" -DPRINT=console_print -c main.cc
"${cc[@]}" "${cxx[@]}" -DPRINT=puts -c main.cc -o hosted.o
"${cc[@]}" "${cxx[@]}" -DEARLY= -c uptime.cc
"${cc[@]}" "${cxx[@]}" -DEARLY='__attribute__((init_priority(200)))' -c uptime.cc -o early.o
"${cc[@]}" -ffreestanding -c startup.c

board=(qemu-system-arm -M lm3s6965evb -display none -nic none -semihosting -kernel app)
# runs LINK...; never_runs REASON LINK...
runs() {
  run 0 regaudit link --fail-on warning --expect uptime -- "$@" -o app
  lacks stderr regaudit
  timeout 60 "${board[@]}" >printed 2>&1
  has printed uptime
}
never_runs() {
  run 0 regaudit link --fail-on never --expect uptime -- "${@:2}" -o app
  has stderr "error: \"uptime\" is never registered, because $1"
  timeout 60 "${board[@]}" >printed 2>&1
  lacks printed uptime
}

bare=("${cc[@]}" -nostdlib main.o)
runs "${bare[@]}" -T flash.ld -Wl,--gc-sections startup.o uptime.o
runs "${bare[@]}" -T flash.ld startup.o early.o

grep -v SORT_BY_INIT flash.ld >unsorted.ld
never_runs 'the linker script leaves section .init_array.00200 outside' "${bare[@]}" -T unsorted.ld startup.o early.o
has stderr 'KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)))'

# newlib's own start file is linked and has the loop, but the reset handler goes straight to main.
grep -v 'entry' startup.c >direct.c
sed 's/^  main();/  void __libc_init_array(void); __libc_init_array(); main();/' direct.c >newlib.c
"${cc[@]}" -ffreestanding -c direct.c newlib.c
sed 's/^  .text : {/& KEEP(*(.vectors)) KEEP(*(.init)) KEEP(*(.fini))/; s/bss_end = ./__bss_start__ = .; __bss_end__ = .; &/' flash.ld >newlib.ld
newlib=("${cc[@]}" --specs=nano.specs --specs=nosys.specs main.o uptime.o)
for collection in --gc-sections --no-gc-sections; do
  never_runs 'no code that the entry point reaches walks' "${newlib[@]}" -T newlib.ld -Wl,$collection direct.o
  runs "${newlib[@]}" -T newlib.ld -Wl,$collection newlib.o
done
sed 's/__init_array_/__ctors_/' newlib.ld >renamed.ld
never_runs 'start-up walks from __init_array_start to __init_array_end, which the linker script does not define' \
  "${newlib[@]}" -T renamed.ld newlib.o
has stderr 'at renamed.ld:13'

# Each C library with its own start files and script.
runs "${cc[@]}" --specs=picolibc.specs --oslib=semihost --crt0=semihost -Wl,--defsym=__flash=0 hosted.o uptime.o
run 0 regaudit check --expect uptime app # that script puts the array and the strings in .text
board=(qemu-arm -cpu max app)
cc=("${cc[@]/cortex-m3/cortex-a7}")
"${cc[@]}" "${cxx[@]}" -DPRINT=puts -DEARLY= -c main.cc uptime.cc
runs "${cc[@]}" --specs=rdimon.specs main.o uptime.o

# Under glibc's loader too, a program's own entry point must walk the array.
board=(./app)
gcc -O1 -DPRINT=puts -DEARLY= -c main.cc uptime.cc
echo 'int main(void); void exit(int); __attribute__((force_align_arg_pointer)) void _start(void) { exit(main()); }' >start.c
never_runs 'no code that the entry point reaches walks' gcc -nostartfiles start.c main.o uptime.o
