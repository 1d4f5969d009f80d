#!/bin/bash
# A few generated registrars for each processor. `make check-registrars` runs many.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"

"$top/tests/differential/registrars" 1-6
for target in aarch64 arm riscv64; do "$top/tests/differential/registrars" --target $target 1-2; done
# A list's node that looks like an array, and a hash of 32 bits that looks like text.
"$top/tests/differential/registrars" --target arm 5058 5082
