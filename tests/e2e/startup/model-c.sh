#!/bin/bash
# The model of the C library answers as the real one does, under each calling convention and with
# each kind of instrumentation.
# shellcheck source=tests/lib/emulator.sh
source "$(dirname "$0")/../../lib/emulator.sh"
needs clang clang-19 {aarch64-linux-gnu,arm-linux-gnueabihf,riscv64-linux-gnu}-gcc

compilers=(gcc 'gcc -O2 -D_FORTIFY_SOURCE=2 -fPIC -fstack-protector-all --coverage'
  'clang -fsanitize=address,undefined' 'clang -fsanitize=memory' 'clang -fsanitize=thread'
  {aarch64-linux-gnu,arm-linux-gnueabihf,riscv64-linux-gnu}-gcc)
for program in text.c process.c; do
  referee $program
  agrees native
  agrees static
  for compiler in "${compilers[@]}"; do
    $compiler -w -fno-builtin -c "$programs/$program" -o "${compiler// /}.o"
    agrees "${compiler// /}.o"
  done
done

# A linked program holds its sanitizer's runtime.
clang -w -fsanitize=address "$programs/process.c" -lm -o sanitized
agrees sanitized

# What a program asks of the system stays in the emulator.
cat >outside.c <<'C'
#include <stdio.h>
#include <stdlib.h>
int main(void) { return remove("victim") + !!fopen("made", "w") + system("touch made"); }
C
gcc -c outside.c
touch victim
run 125 emulate outside.o
has stderr 'starts a process'
[[ -e victim && ! -e made ]] || fail 'the program has reached a file'

referee freestanding.cc
for target in {x86_64,arm64}-apple-macos11 {x86_64,aarch64}-{pc-windows-msvc,w64-mingw32} \
  i686-linux-gnu thumbv7m-none-eabi riscv64-linux-gnu 'x86_64-pc-windows-msvc -Xclang -cfguard'; do
  # shellcheck disable=SC2086
  clang-19 --target=$target -fstack-protector-all -c "$programs/freestanding.cc" -o "${target// /}.o"
  agrees "${target// /}.o"
done
