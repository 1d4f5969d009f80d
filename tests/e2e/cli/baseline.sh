#!/bin/bash
# A baseline accepts what it lists and nothing new, before fixes are planned.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
# shellcheck source=tests/lib/kernels.sh
source "$top/tests/lib/kernels.sh"
make_kernels

run 0 regaudit link --fail-on warning --write-baseline accepted -- "${losing[@]}"
has stderr 'added 2 entries to accepted'
[ "$(grep -v '^#' accepted | xargs)" = \
  'dropped-member libkernels.a add.o Add dropped-member libkernels.a mul.o Mul' ] || fail "$(cat accepted)"

mkdir elsewhere
cp libkernels.a elsewhere
run 0 regaudit link --fail-on warning --baseline accepted -- gcc main.o "$PWD/elsewhere/libkernels.a"
is_empty stderr
sed 's/$/ \r/' accepted | iconv -t UTF-16 >windows
run 0 regaudit link --fail-on warning --baseline windows --format json -o report.json -- "${losing[@]}"
json_is report.json '[.findings[].suppressed, .fixed_command]' '[true,true,null]'

kernel sub Sub
ar rcs libmore.a sub.o
run 1 regaudit link --fail-on warning --baseline accepted --format json -o report.json -- \
  "${losing[@]}" libmore.a
has stderr '1 warning'
mapfile -t fixed < <(jq -r '.fixed_command[]' report.json)
"${fixed[@]}"
[ "$(./app)" = Sub ] || fail "the fix registers $(./app)"

printf '# gone\ndropped-member libgone.a * *\n' >>accepted
run 0 regaudit report --baseline accepted report.json
has stdout 'stale baseline entry: accepted:8: dropped-member libgone.a * *'
lacks stdout add.o

echo 'dropped-member libkernels.a' >>accepted
rm app
run 2 regaudit link --baseline accepted -- "${losing[@]}"
has stderr 'accepted:9: a field is missing'
[ ! -e app ] || fail 'it linked with a bad baseline'
