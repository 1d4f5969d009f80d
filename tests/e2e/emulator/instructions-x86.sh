#!/bin/bash
# Every x86 form agrees with the real processor on random operands. `make check-instructions` tries more.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs x86_64-linux-gnu-gcc clang-19

"$top/tests/differential/instructions" --emulate "${REGAUDIT%/*}/tests/differential/emulate" \
  --processor x86-64 --processor i386 --processor apx --processor avx512
