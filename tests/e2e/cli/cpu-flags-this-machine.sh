#!/bin/bash
# With no file the flags are for the CPU at hand, and agree with what compilers say of it.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs qemu-x86_64 clang

vector_macros() {
  gcc "$@" -dM -E -xc /dev/null | grep -E '__(S?SSE[0-9_A]*|AVX2?|AVX512F|FMA|BMI2?|AES)__' | sort
}
vector_macros -march=native >wanted
agrees() {
  read -ra flags < <(regaudit cpu-flags --probe gcc "$@")
  vector_macros "${flags[@]}" | diff wanted - || fail "${flags[*]}"
}
agrees
agrees /proc/cpuinfo
gcc -### -march=native -E -xc /dev/null 2>&1 | agrees -
gcc -march=native -Q --help=target | agrees -
clang -### -march=native -E -xc /dev/null 2>&1 | agrees -

# qemu cannot map the shadow memory of a sanitizer.
if ! grep -q __asan_init "$REGAUDIT"; then
  run 0 qemu-x86_64 -cpu core2duo "$REGAUDIT" cpu-flags
  has stdout -march=core2
  run 0 qemu-x86_64 -cpu Haswell "$REGAUDIT" cpu-flags
  has stdout '-march=haswell -maes'
fi
