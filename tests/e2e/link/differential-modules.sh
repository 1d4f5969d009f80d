#!/bin/bash
# On some random programs, modules load, start and bind as they do under the real loader.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs gcc ld.gold ld.lld

"$top/tests/differential/modules" --bindings "${REGAUDIT%/*}/tests/differential/bindings" --count 12
