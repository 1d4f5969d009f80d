#!/bin/bash
# Files that version 1 wrote are read for ever, and newer ones are refused clearly.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"

cp "$top"/tests/formats/{report-1.json,baseline-1.txt} .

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

jq '.added_later = 1 | .findings[0].added_later = []' report-1.json >extended.json
run 0 regaudit report extended.json
jq '.schema = 2' report-1.json >report-2.json
run 2 regaudit report report-2.json
has stderr 'schema 2 needs a newer regaudit'
sed 's/version 1/version 2/' baseline-1.txt >baseline-2.txt
run 2 regaudit report --baseline baseline-2.txt report-1.json
has stderr 'baseline-2.txt:1: format version 2 needs a newer regaudit'
