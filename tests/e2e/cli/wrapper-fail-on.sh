#!/bin/bash
# Findings at --fail-on give exit 1 and take the output away, as a failing linker does.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
# shellcheck source=tests/lib/kernels.sh
source "$top/tests/lib/kernels.sh"
make_kernels

run 0 regaudit link -- "${losing[@]}"
is_empty stdout
has stderr 'libkernels.a: warning: 2 registrations never run, because'
[ -x app ] || fail 'a warning removed the output'

run 1 regaudit link --dry-run --fail-on warning -- "${losing[@]}"
[ -x app ] || fail 'a dry run removed the output'

REGAUDIT_OPTIONS="--fail-on=warning --name x --output 'my report'" run 1 regaudit link -- "${losing[@]}"
has stderr '; removed app'
[ ! -e app ] || fail 'the output is still there'
has 'my report' '[dropped-member]'
has stderr '2 warnings, reported in my report; removed app'
REGAUDIT_OPTIONS='--fail-on warning' run 0 regaudit link --fail-on never -- "${losing[@]}"

ln -s /dev/null sink
run 1 regaudit link --fail-on warning -- gcc main.o -L. -lkernels -o sink
[ -c sink ] || fail 'a device was removed'

printf '\xef\xbb\xbf# kernels\r\n  Add  # sums\r\n\r\n"Mul"\r\n' >expected
run 0 regaudit link --expect-file expected -- "${healthy[@]}"
run 1 regaudit link --expect-file expected --format json -o report.json -- "${losing[@]}"
json_is report.json '[.findings[] | .severity + " " + .names[]]' '["error Add","error Mul"]'
run 2 regaudit link --expect-file absent -- "${healthy[@]}"
has stderr 'cannot read absent'

run 0 regaudit link --color always -- "${losing[@]}"
has stderr $'\e[1;35mwarning:'
