#!/bin/bash
# scan --cpu says whether prebuilt files load, and the oldest CPU that their start-up needs.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs clang

library() {
  echo "__attribute__((constructor)) static void $1(void) { __asm__ volatile(\"$2\"); }" >"$1.c"
  gcc -O2 -fPIC -c "$1.c"
  gcc -shared "$1.o" -o "lib/lib$1.so" -Llib -Wl,--no-as-needed "${@:3}"
}
mkdir lib
library plain nop
library wide 'vpaddd %ymm0, %ymm0, %ymm0; pmaxsd %xmm0, %xmm0'
library rounding 'pmaxsd %xmm0, %xmm0'
library user nop -lrounding
ar rcs lib/libboth.a plain.o wide.o

run 1 regaudit scan --cpu core2 --format json lib
json_is stdout '[.cpu[] | [.file, .loads, .level]]' \
  '[["lib/libboth.a",false,"x86-64-v3"],["lib/libplain.so",true,"x86-64"],["lib/librounding.so",false,"x86-64-v2"],["lib/libuser.so",false,"x86-64-v2"],["lib/libwide.so",false,"x86-64-v3"]]'
json_is stdout '[.findings[] | .member]' '["wide.o",null,null,null]'

run 1 regaudit scan --cpu "@$top/tests/cpu/descriptions/phenom-lscpu.txt" lib/libuser.so
has stdout 'which lacks SSE4.1'
has stdout 'it loads lib/librounding.so'
run 0 regaudit scan --cpu haswell lib/libwide.so
has stdout 'loads on haswell; start-up needs x86-64-v3 with AVX2; oldest CPU: haswell'
run 1 regaudit scan --cpu i686 lib/libplain.so
has stdout '32-bit CPU'

rm lib/librounding.so
run 0 regaudit scan --cpu core2 lib/libuser.so
has stdout 'cannot tell'
has stdout 'librounding.so, which it loads, was not found'

clang --target=aarch64-linux-gnu -c plain.c -o arm.o
run 0 regaudit scan --cpu core2 arm.o
has stdout 'not supported'

run 2 regaudit scan --cpu haswel lib
has stderr haswell
