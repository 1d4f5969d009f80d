#!/bin/bash
# Written links and a few random links for each Apple linker agree with the simulation.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
# shellcheck source=tests/lib/macho.sh
source "$top/tests/lib/macho.sh"
needs "${apple_tools[@]}"

run 0 "$top/tests/differential/run" --predict "${REGAUDIT%/*}/tests/differential/predict" \
  --family darwin --rows --count 8
has stdout 'ld64: 16 links'
has stdout 'ld64.lld: 16 links'
