#!/bin/bash
# What a function calls and which variables it uses is read from the code of AArch64, ARM and RISC-V,
# also where no relocation tells: behind a section anchor, within a section, and in a linked image.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
triples=(aarch64-linux-gnu arm-linux-gnueabihf riscv64-linux-gnu)
needs "${triples[@]/%/-gcc}"

cat >unit.c <<'C'
int puts(const char *);
static volatile int first, stored, unused, loaded, table[4];
int exported;
__attribute__((noipa)) static int helper(volatile int *at) { return *at; }
__attribute__((noipa)) static int callback(void) { return 3; }
__attribute__((noipa)) static int last(int (*function)(void)) { return function(); }
int other(void) { return first + unused; }
int root(void) { stored = loaded + exported; puts("text"); helper(table); return last(callback); }
int main(void) { return root() + other(); }
C

finds_all() {
  "$@" unit.c -o built
  run 0 "${REGAUDIT%/*}/tests/differential/mentions" built root
  for name in stored loaded table exported helper callback last puts; do
    grep -qx $name stdout || fail "$name is not found with $*"
  done
  lacks stdout unused
  lacks stdout other
}

for compiler in "${triples[@]/%/-gcc}" 'arm-linux-gnueabihf-gcc -marm'; do
  for flags in '-O2 -c' '-O2 -c -fno-pic' '-O2 -shared -fPIC' '-O0 -shared -fPIC' '-Os -fno-pic -no-pie'; do
    # shellcheck disable=SC2086
    finds_all $compiler $flags
  done
done
