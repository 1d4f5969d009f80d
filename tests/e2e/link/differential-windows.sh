#!/bin/bash
# Written links and a few random ones for each Windows linker agree with the simulation.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs lld-link-{14,19,22} llvm-mc llvm-dlltool x86_64-w64-mingw32-ld

run 0 "$top/tests/differential/run" --predict "${REGAUDIT%/*}/tests/differential/predict" \
  --family msvc --family mingw --rows --count 5
has stdout 'lld-link-22: 12 links'
has stdout 'mingw-bfd: 21 links'
