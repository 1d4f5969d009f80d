#!/bin/bash
# SARIF has what code scanning needs, and fingerprints that survive a move.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
# shellcheck source=tests/lib/kernels.sh
source "$top/tests/lib/kernels.sh"
make_kernels

mkdir .git 'my lib' build
strip -g mul.o
ar rcs 'my lib/libkernels.a' add.o mul.o
cd build
run 0 regaudit link --dry-run --format sarif -o ../first.sarif -- gcc ../main.o '../my lib/libkernels.a'
cd ..
json_is first.sarif '[.version, .runs[0].tool.driver.name]' '["2.1.0","regaudit"]'
json_is first.sarif '[.runs[0].tool.driver.rules[] |
  select(.shortDescription.text and .fullDescription.text and .help.text)] | length' 12
# shellcheck disable=SC2016
json_is first.sarif '.runs[0] | .tool.driver.rules as $rules |
  [.results[] | $rules[.ruleIndex].id == .ruleId and (.message.text | contains("whole-archive"))]' '[true,true]'
json_is first.sarif '[.runs[0].results[].locations[0].physicalLocation |
  [.artifactLocation.uri, .region.startLine]]' '[["add.c",2],["my%20lib/libkernels.a",1]]'

run 0 regaudit link --dry-run --format sarif -o second.sarif -- "${losing[@]}"
prints='[.runs[0].results[].partialFingerprints.primaryLocationLineHash] | unique'
json_is second.sarif "$prints" "$(jq -c "$prints" first.sarif)"
json_is second.sarif "$prints | length" 2

echo 'dropped-member * * Add' >accepted
run 0 regaudit link --dry-run --baseline accepted --format sarif -o - -- "${losing[@]}"
json_is stdout '.runs[0].results | length' 1
