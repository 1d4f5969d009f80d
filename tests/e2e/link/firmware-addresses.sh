#!/bin/bash
# An image registers the same names wherever its chip has flash and RAM.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs arm-none-eabi-gcc riscv64-linux-gnu-gcc

cat >board.c <<'C'
struct command { const char *name; int (*run)(void); int stack_size; struct command *next; };
static struct command *commands;
__attribute__((noipa)) void add(struct command *command, const char *name, int (*run)(void), int size) {
  *command = (struct command){name, run, size, commands};
  commands = command;
}
#define COMMAND(name, size) \
  static int name(void) { return size; } \
  __attribute__((constructor)) static void add_##name(void) { static struct command own; add(&own, #name, name, size); }
COMMAND(uptime, 64) COMMAND(reboot, 256) COMMAND(ping, 1024)
extern void (*__init_array_start[])(void), (*__init_array_end[])(void);
void _start(void) {
  for (void (**each)(void) = __init_array_start; each < __init_array_end; each++) (*each)();
  for (struct command *command = commands; command; command = command->next) command->run();
}
C

# lists FLASH RAM COMPILER...
lists() {
  cat >board.ld <<LD
SECTIONS {
  .text $1 : { *(.text*) *(.rodata* .srodata*) . = ALIGN(8);
               __init_array_start = .; KEEP(*(.init_array)) __init_array_end = .; }
  .data $2 : { *(.data* .sdata* .sbss* .bss*) }
}
LD
  "${@:3}" -Os -fno-pie -static -nostdlib -Wl,--build-id=none -T board.ld board.c -o app
  run 0 regaudit scan --format json app
  json_is stdout "[\"$1\", ([.registrations[].names[]] | sort)]" "[\"$1\",[\"ping\",\"reboot\",\"uptime\"]]"
  run 0 regaudit check --fail-on warning --expect reboot app
}
arm=(arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb)
lists 0 0x20000000 "${arm[@]}"          # nRF52
lists 0x08000000 0x20000000 "${arm[@]}" # STM32
lists 0x10000000 0x20000000 "${arm[@]}" # RP2040
lists 0x60000000 0x20200000 "${arm[@]}" # i.MX RT
lists 0x90000000 0x24000000 "${arm[@]}" # STM32H7, from external flash
rv32=(riscv64-linux-gnu-gcc -march=rv32imac -mabi=ilp32)
lists 0x42000000 0x3fc80000 "${rv32[@]}" # ESP32-C3
lists 0x20010000 0x80000000 "${rv32[@]}" # FE310
lists 0x80000000 0x80100000 riscv64-linux-gnu-gcc -mcmodel=medany
