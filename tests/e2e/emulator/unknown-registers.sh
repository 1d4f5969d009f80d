#!/bin/bash
# An unknown value that is saved and restored beside known ones spoils none of them, and is still
# unknown afterwards. Nor does an ARM instruction whose condition fails make it known.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs aarch64-linux-gnu-gcc arm-linux-gnueabihf-gcc

# ends_with STATUS TRIPLE BODY: the status is main's, or 125 if the run is unresolved.
ends_with() {
  echo ".globl main; .type main, %function; $3" | "$2-gcc" -c -x assembler - -o main.o
  run "$1" "${REGAUDIT%/*}/tests/differential/emulate" main.o
}

arm='arm-linux-gnueabihf'
saved='main: push {lr}; bl absent; mov r4, r0; mov r5, #7; push {r4, r5}; mov r4, #0; pop {r4, r5}'
ends_with 7 $arm "$saved; mov r0, r5; cmp r5, #7; bne .; pop {pc}"
ends_with 125 $arm "$saved; ldr r0, [r4]; pop {pc}"
has stderr 'the result of absent'
ends_with 125 $arm "$saved; cmp r5, #7; movne r4, sp; ldr r0, [r4]; pop {pc}"
has stderr 'the result of absent'
ends_with 7 $arm "$saved; cmp r5, #7; moveq r4, sp; ldr r0, [r4]; mov r0, r5; pop {pc}"

saved='main: mov x20, x30; bl absent; stp x0, x20, [sp, #-16]!; mov x0, #7; ldp x19, x30, [sp], #16'
ends_with 7 aarch64-linux-gnu "$saved; ret"
ends_with 125 aarch64-linux-gnu "$saved; ldr x0, [x19]; ret"
has stderr 'the result of absent'
