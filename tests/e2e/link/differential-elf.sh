#!/bin/bash
# The simulation agrees with seven real ELF linkers on every written row and on some random links,
# also under whole linker scripts.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"

"$top/tests/differential/run" --predict "${REGAUDIT%/*}/tests/differential/predict" --family elf \
  --rows --count 25
"$top/tests/differential/run" --predict "${REGAUDIT%/*}/tests/differential/predict" \
  --family elf_script --count 30
