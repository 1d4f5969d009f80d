#!/bin/bash
# newlib's heap starts at a symbol that only the linker defines, so its allocator is modelled, also
# where newlib's own code calls it, and in each variant of the library.
# shellcheck source=tests/lib/emulator.sh
source "$(dirname "$0")/../../lib/emulator.sh"
needs arm-none-eabi-gcc

cat >main.c <<'C'
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(void) {
  char *name = _realloc_r(_REENT, _strdup_r(_REENT, "uart"), 64), *number = _calloc_r(_REENT, 2, 8);
  sprintf(number, "%ld", strtol("0x10", NULL, 0) / (long)strlen(name));
  puts(strcat(name, number));
  _free_r(_REENT, number);
  return 0;
}
C
echo uart4 >wanted
cc=(arm-none-eabi-gcc -mcpu=cortex-m0)
"${cc[@]}" -c main.c
for library in libc.a libc_nano.a libg.a libg_nano.a; do
  agrees main.o "$("${cc[@]}" -print-file-name=$library)" "$("${cc[@]}" -print-libgcc-file-name)"
done
