#!/bin/bash
# Without the script, `scan`, `check` and `keep` still find its tables: in an archive and in the image.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs arm-none-eabi-gcc qemu-system-arm
cp "$top"/samples/firmware/* .
cc=(arm-none-eabi-gcc -mcpu=cortex-m3 -mthumb -Os -ffreestanding -ffunction-sections -fdata-sections)

# These look like entries, but are used by name.
cat >placed.c <<'C'
#include "driver.h"
static int probe(void) { return 0; }
__attribute__((section(".fast"))) static volatile struct driver own = {"own", probe};
__attribute__((section(".fast.shared"))) struct driver shared = {"shared", probe};
int use_own(void) { return own.probe(); }
C
echo 'extern int shared; int use_shared(void) { return shared; }' >user.c
"${cc[@]}" -c startup.c main.c spi.c uart.c placed.c user.c
arm-none-eabi-ar rcs libdrivers.a spi.o uart.o placed.o user.o startup.o
listed='[.registrations[] | [.registry, .names[]] | join(" ")] | sort'
run 0 regaudit scan --format json libdrivers.a
json_is stdout "$listed" '[".drivers spi",".drivers uart"]'

# lists SCRIPT REGISTRY INPUT...: the image probes both drivers, and all commands say so.
lists() {
  "${cc[@]}" -nostdlib -T "$1" startup.o "${@:3}" -o app
  timeout 60 qemu-system-arm -M lm3s6965evb -display none -nic none -semihosting -kernel app >printed 2>&1
  has printed 'spi is up'
  has printed 'uart is up'
  run 0 regaudit scan --format json app
  json_is stdout "$listed" "[\"$2 spi\",\"$2 uart\"]"
  run 0 regaudit check --expect spi --expect uart app
  run 1 regaudit check --expect i2c app
}
lists flash.ld drivers_start main.o spi.o uart.o

run 0 regaudit keep libdrivers.a -o libkept.a
lists flash.ld drivers_start main.o libkept.a

sed 's/drivers_start/table/g; s/drivers_end/limit/g' flash.ld >renamed.ld
"${cc[@]}" -Ddrivers_start=table -Ddrivers_end=limit -c main.c -o renamed.o
lists renamed.ld .drivers renamed.o spi.o uart.o

# From here on the table is a part of .text.
grep -v ^drivers_ flash.ld >base.ld
sed 's/\*(.rodata\*)/& . = ALIGN(4); drivers_start = .; *(SORT(.drivers.*)) drivers_end = .;/' base.ld >inside.ld
lists inside.ld drivers_start main.o spi.o uart.o

cat >markers.c <<'C'
#include "driver.h"
static int nothing(void) { return 0; }
__attribute__((section(".drivers.0"))) const struct driver drivers_start[] = {{0, nothing}};
__attribute__((section(".drivers.z"))) const struct driver drivers_end[] = {{0, nothing}};
C
"${cc[@]}" -c markers.c
sed 's/\*(.rodata\*)/& *(SORT(.drivers.*))/' base.ld >marked.ld
lists marked.ld drivers_start main.o markers.o spi.o uart.o

# Only a cross compiler reads these. No object here has a note on the stack, so the stand-in has none.
"${cc[@]}" -flto -c spi.c uart.c
arm-none-eabi-gcc-ar rcs liblto.a spi.o uart.o
run 0 regaudit scan --format json liblto.a
json_is stdout "$listed" '[".drivers spi",".drivers uart"]'
"${cc[@]}" -c spi.c uart.c
arm-none-eabi-ar rcs libbare.a spi.o uart.o
run 0 regaudit keep libbare.a -o libkept.a
lists flash.ld drivers_start main.o libkept.a -Wl,--fatal-warnings
