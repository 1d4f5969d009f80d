#!/bin/bash
# On each processor, a program prints in the emulator what it prints under qemu, whatever
# the code model, the model of thread-local storage, the calling convention or the object format.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs clang-19 qemu-{x86_64,aarch64,arm,riscv64} {aarch64-linux-gnu,arm-linux-gnueabihf,riscv64-linux-gnu}-gcc
sources=$top/tests/differential/linkage

agrees() {
  run 0 "${REGAUDIT%/*}/tests/differential/emulate" "$@"
  diff -u expected stdout || fail "it differs for $built"
}

objects_agree() {
  built=$*
  "$@" -c "$sources/main.c" "$sources/other.c"
  agrees main.o other.o
}

# The same as a program with a stripped library, and as a static program.
images_agree() {
  local triple=$1 compiler=("$1-gcc" -O2 "${@:2}")
  built="images of $*"
  "${compiler[@]}" -shared -fPIC -s "$sources/other.c" -o libother.so
  "${compiler[@]}" "$sources/main.c" ./libother.so -lm -o program
  "qemu-${triple%%-*}" -L "/usr/$triple" ./program >expected
  agrees program libother.so
  "${compiler[@]}" -static -fPIC "$sources/main.c" "$sources/other.c" -lm -o program
  agrees program
}

images_agree x86_64-linux-gnu -mtls-dialect=gnu2

gcc=aarch64-linux-gnu-gcc
images_agree aarch64-linux-gnu
images_agree aarch64-linux-gnu -mtls-dialect=trad
has expected '42 3 but this'
objects_agree $gcc -O3 -fPIC
objects_agree $gcc -O0 -fpic -mtls-dialect=trad
objects_agree $gcc -O2 -fno-pic -mcmodel=large
objects_agree $gcc -O2 -fPIC -mcmodel=tiny
objects_agree $gcc -O0 -fno-pic -mcmodel=tiny
objects_agree clang-19 -O2 --target=aarch64-linux-gnu -fPIC -mcmodel=tiny
objects_agree clang-19 -O2 --target=aarch64-linux-gnu -fno-pic -mcmodel=large -ftls-model=local-exec
objects_agree clang-19 -O2 --target=arm64-apple-macos13
objects_agree clang-19 -O2 --target=aarch64-pc-windows-msvc
objects_agree clang-19 -O0 --target=aarch64-w64-windows-gnu

gcc=arm-linux-gnueabihf-gcc
images_agree arm-linux-gnueabihf
images_agree arm-linux-gnueabihf -marm -mtls-dialect=gnu2
objects_agree $gcc -O3 -fPIC -mfpu=neon
objects_agree $gcc -O0 -fPIC -mtls-dialect=gnu2
objects_agree $gcc -O2 -fPIC -marm -mtls-dialect=gnu2
objects_agree $gcc -O2 -fno-pic -marm -mlong-calls
objects_agree $gcc -O2 -fno-pic -mfloat-abi=soft -march=armv4t -mthumb
objects_agree $gcc -O2 -fno-pic -mfloat-abi=softfp -mcpu=cortex-m4 -ffunction-sections -fdata-sections
objects_agree clang-19 -O3 --target=armv7a-linux-gnueabihf -fPIC -mfpu=neon
objects_agree clang-19 -Oz --target=thumbv6m-none-eabi -mexecute-only -femulated-tls
objects_agree clang-19 -O2 --target=thumbv8m.main-none-eabihf

gcc=riscv64-linux-gnu-gcc
images_agree riscv64-linux-gnu
objects_agree $gcc -O2 -fPIC
objects_agree $gcc -O0 -fno-pic -mcmodel=medany
objects_agree $gcc -O2 -fno-pic -march=rv32imc -mabi=ilp32
objects_agree $gcc -O2 -fPIC -march=rv32imafc -mabi=ilp32f
objects_agree clang-19 -O2 --target=riscv64-linux-gnu -fPIC -mtls-dialect=desc -march=rv64gc_zba_zbb_zbs_zcb_zicond
objects_agree clang-19 -Oz --target=riscv32-none-elf -march=rv32gc -mabi=ilp32d
