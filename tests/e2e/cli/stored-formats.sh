#!/bin/bash
# Files that version 1 wrote are read for ever, and newer ones are refused clearly.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"

cp "$top"/tests/compat/{report-1.json,baseline-1.txt} .

run 0 regaudit report --format json report-1.json
json_is stdout '.reports[0]' "$(jq -c . report-1.json)"

run 1 regaudit report --fail-on warning report-1.json
has stdout '"Mul"'
has stdout '-Wl,--push-state,--whole-archive -lkernels -Wl,--pop-state'
run 0 regaudit report --fail-on warning --baseline baseline-1.txt report-1.json
has stdout '1 report: no errors or warnings; 4 accepted by a baseline'
lacks stdout stale

# Stored by code scanning services.
run 0 regaudit report --format sarif report-1.json
json_is stdout '.runs[0].results[0].partialFingerprints.primaryLocationLineHash' '"df550fa0e9a2c495:1"'

# These are as release 0.1.0 wrote them. Every field must come through, though more may be added.
cp "$top"/tests/compat/0.1.0/* .
for name in link inputs failed scan merged; do
  run 0 regaudit report --fail-on never --format json $name.json
  python3 - $name.json stdout <<'EOF'
import json, sys
def holds(new, old):
    if isinstance(old, dict):
        return all(key in new and holds(new[key], old[key]) for key in old)
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old
old, new = (json.load(open(path)) for path in sys.argv[1:])
assert holds(new["reports"], old.get("reports", [old])), sys.argv[1]
EOF
done
run 1 regaudit report link.json
has stdout "\$'lib caf\\351.a'"
run 0 regaudit report --fail-on warning --baseline baseline.txt link.json inputs.json scan.json
has stdout '3 reports: no errors or warnings'
lacks stdout stale
run 0 regaudit report --write-baseline again.txt link.json inputs.json scan.json
cmp again.txt baseline.txt
run 1 regaudit report -v --format sarif link.json
jq -r '.runs[0].results[].partialFingerprints[]' stdout | cmp - fingerprints.txt

# A link replaces the report that an earlier release saved for it.
echo 'int main(void) {}' | gcc -c -x c - -o main.o
for output in od/a app deep/er/app deep/er/program-with-a-long-name-of-many-bytes.bin 'deep/x y.so'; do
  run 0 regaudit link --dry-run --output-dir od -- gcc main.o -o "$output"
done
for name in a-781adc25ac57 app-6d1652c1bad3 deep_er_app-3d5397ef75e2 deep_x_y.so-a09960b53c68 \
  deep_er_program-with-a-long-name-of-many-bytes.bin-733019326ee5; do
  [ -s "od/$name.json" ] || fail "no $name.json among: $(ls od)"
done

jq '.added_later = 1 | .findings[0].added_later = []' report-1.json >extended.json
run 0 regaudit report extended.json
jq '.schema = 2' report-1.json >report-2.json
run 2 regaudit report report-2.json
has stderr 'schema 2 needs a newer regaudit'
sed 's/version 1/version 3/' baseline-1.txt >baseline-3.txt
run 2 regaudit report --baseline baseline-3.txt report-1.json
has stderr 'baseline-3.txt:1: format version 3 needs a newer regaudit'
