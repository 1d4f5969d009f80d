#!/bin/bash
# The reports of a build become one that says each thing once, in any format.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
# shellcheck source=tests/lib/kernels.sh
source "$top/tests/lib/kernels.sh"
make_kernels

mkdir tools
regaudit link --output-dir audits -- "${losing[@]}" 2>/dev/null
regaudit link --output-dir audits -- "${losing[@]}" 2>/dev/null
(cd tools && regaudit link --output-dir ../audits -- gcc ../main.o ../libkernels.a -o app 2>/dev/null)
regaudit link --dry-run --output-dir audits -- gcc main.o add.o -o good

run 0 regaudit report audits/*.json
[ "$(grep -c '"Mul"' stdout)" = 1 ] || fail "$(cat stdout)"
has stdout '3 reports: 2 warnings in 2 of them'
has stdout 'tools_app'
run 1 regaudit report --fail-on warning audits

run 0 regaudit report --format json --output all.json audits
json_is all.json '[.schema, (.reports[] | [.output, [.registrations[].kept]])]' \
  '[1,["app",[false,false]],["app",[false,false]],["good",[true]]]'
run 0 regaudit report --format json - <all.json
cmp stdout all.json

run 0 regaudit report --format html audits
has stdout '<td class="lost">lost<td class="lost">lost'
has stdout 'prefers-color-scheme: dark'
lacks stdout http

head -c 300 all.json >cut.json
run 2 regaudit report all.json cut.json
has stderr 'cannot read cut.json: it is not JSON'
is_empty stdout
