#!/bin/bash
# Every parser survives changed copies of valid inputs. `make fuzz` looks much further.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs clang-19 ld.lld ld64.lld-19 lld-link llvm-ar llvm-config llvm-nm llvm-objcopy

"$top/tests/fuzz/make-seeds" seeds
for folder in seeds/*; do
  run 0 "${REGAUDIT%/*}/tests/fuzz/mutate" "${folder##*/}" 150 "$folder"/*
  has stdout inputs
  is_empty stderr
done
