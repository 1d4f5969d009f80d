#!/bin/bash
# 64 links at once share one baseline and one folder of reports, and none is lost.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
# shellcheck source=tests/lib/kernels.sh
source "$top/tests/lib/kernels.sh"
make_kernels

jobs=()
for i in $(seq 64); do
  cp libkernels.a "lib$i.a"
  regaudit link --write-baseline accepted --output-dir audits -- \
    ld --unresolved-symbols=ignore-all -e main main.o "lib$i.a" -o "app$i" 2>/dev/null &
  jobs+=($!)
done
for job in "${jobs[@]}"; do wait "$job"; done

grep '^dropped' accepted >entries
[ "$(wc -l <entries)" = 128 ] || fail "$(wc -l <entries) entries"
LC_ALL=C sort -c entries
[ -z "$(find . -name '.regaudit-*')" ] || fail "drafts are left: $(find . -name '.regaudit-*')"
run 0 regaudit report --format json audits
json_is stdout '.reports | length' 64
