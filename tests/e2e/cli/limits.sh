#!/bin/bash
# Past each limit regaudit names the file and the limit; below it, the audit is whole.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs python3 clang-19 ld.bfd ld.lld ld64.lld-19 lld-link llvm-ar llvm-objcopy

"$top/tests/limits/check" "$REGAUDIT"

# The link itself goes through.
echo '.globl _start; _start:' | as -o main.o
as -o empty.o </dev/null
printf 'empty.o %.0s' {0..100} >words
run 0 regaudit link -- ld.bfd main.o @words -o app
has stderr 'empty.o: warning: not audited: it is linked more than 100 times'
[ -x app ] || fail 'no output'
