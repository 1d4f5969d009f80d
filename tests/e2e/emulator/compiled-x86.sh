#!/bin/bash
# One program prints the same in the emulator as it really does, whichever instruction set, code
# model, hardening and object format it is compiled for.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs cc x86_64-linux-gnu-gcc clang-19 x86_64-w64-mingw32-gcc

kernels=$top/tests/differential/kernels.c
cc "$kernels" -o real
./real >expected

agrees() {
  "$@" -c "$kernels" -o kernels.o
  run 0 "${REGAUDIT%/*}/tests/differential/emulate" kernels.o
  diff expected stdout || fail "with $*"
}
with_gcc() { agrees x86_64-linux-gnu-gcc "$@"; }
with_clang() { agrees clang-19 "--target=$1" "${@:2}"; }

with_gcc -O3 -march=haswell -mcmodel=large -fPIC
with_gcc -O3 -march=sapphirerapids -mprefer-vector-width=512 -mcmodel=medium -mlarge-data-threshold=64 \
  -fPIC -mtls-dialect=gnu2
with_gcc -Os -mindirect-branch=thunk -mfunction-return=thunk -fcf-protection=none -fno-plt -fstack-protector-all
with_gcc -O2 -march=bdver2 -mno-xop -ftree-vectorize -fno-pic -mcmodel=large -pg
with_clang x86_64-linux -O1 -mretpoline -mspeculative-load-hardening -fbasic-block-sections=all
with_clang x86_64-linux -O2 -mapxf -march=x86-64-v4 -fPIC
with_gcc -m32 -O1 -fPIC -fstack-protector-all
with_gcc -m32 -O2 -march=haswell -mfpmath=sse -fPIC -mtls-dialect=gnu2 -fno-plt
with_clang i386-linux -O1 -fno-pic
with_clang x86_64-apple-macos12 -O1
with_clang x86_64-windows-msvc -O0 -fstack-protector-all -Xclang -cfguard
with_clang i686-windows-msvc -Oz -fstack-protector-all -Xclang -cfguard
with_clang i686-windows-gnu -O1
agrees x86_64-w64-mingw32-gcc -O1
