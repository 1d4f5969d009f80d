# shellcheck shell=bash
# Helpers for the tests that run a program in the emulator.
# shellcheck source=tests/lib/base.sh
source "$(dirname "${BASH_SOURCE[0]}")/base.sh"
programs=$top/tests/differential/runtime

emulate() { "${REGAUDIT%/*}/tests/differential/emulate" "$@"; }

# referee PROGRAM.c|PROGRAM.cc: runs it natively, into ./wanted. Leaves ./native and ./static.
referee() {
  g++ -w -x "$([[ $1 = *.c ]] && echo c || echo c++)" -c "$programs/$1" -o native.o
  g++ native.o -o native
  g++ native.o -static -o static
  ./native >wanted
}

# agrees FILE...: in the emulator they print the same.
agrees() {
  run 0 emulate "$@"
  diff -a wanted stdout >difference || fail "$* prints something else:"$'\n'"$(head difference)"
}

# for_apple ARCH PROGRAM.cc FLAG...: compiles it with libc++ into apple.o. There is no SDK, so the
# headers are read as for Linux, and only the code is generated for macOS.
for_apple() {
  clang++-19 -nostdinc++ -isystem "$LIBCXX_PREFIX/include/c++/v1" -fPIC -O1 "${@:3}" -S -emit-llvm \
    "$programs/$2" -o linux.ll
  sed -E '/^\$.* = comdat/d; /^target /d; s/,? comdat(\([^)]*\))?//; s/ section "[^"]*"//
    s/"(target|tune)-(cpu|features)"="[^"]*"//g' linux.ll >apple.ll
  clang-19 -w "--target=$1-apple-macos11" -O1 -c apple.ll -o apple.o
}
