#!/bin/bash
# Past each limit regaudit names the file and the limit; below it, the audit is whole.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
needs python3 clang-19 ld.bfd ld.lld ld64.lld-19 lld-link llvm-ar llvm-objcopy

"$top/tests/limits/check" "$REGAUDIT"
