#!/bin/bash
# The command runs as it would alone: its words, streams, environment, status and output.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
# shellcheck source=tests/lib/kernels.sh
source "$top/tests/lib/kernels.sh"
make_kernels

run 0 regaudit link --format json --output report.json -- gcc -c main.c -o again.o
is_empty stderr
cmp main.o again.o
[ ! -e report.json ] || fail 'a compile was reported on'
run 0 regaudit link -- gcc -E -P -x c - <<<'int from_stdin;'
has stdout from_stdin

"${healthy[@]}"
mv app bare
run 0 regaudit link --fail-on warning -- "${healthy[@]}"
is_empty stdout
is_empty stderr
cmp app bare

# shellcheck disable=SC2016
fake_driver spy : 'echo "$TMPDIR|$(cat)|$(grep -E "^Sig(Blk|Ign)" /proc/self/status)"; exit 3'
TMPDIR=$PWD run 3 spy/gcc main.o <<<input
mv stdout alone
TMPDIR=$PWD run 3 regaudit link -- spy/gcc main.o <<<input
cmp stdout alone

run 1 gcc add.o -L. -lkernels -o app
mv stderr alone
run 1 regaudit link --format json --output report.json -- gcc add.o -L. -lkernels -o app
cmp stderr alone
json_is report.json '[.link_failed, .findings]' '[true,[]]'

run 1 regaudit link -- gcc main.o -Wl,--whole-archive libkernels.a -o app
sed -n '/ld returned 1/,$p' stderr >after-errors
has after-errors '[ineffective-flag]'

run 127 regaudit link -- no-such-gcc main.o -o app
has stderr 'cannot run no-such-gcc'
run 126 regaudit link -- ./main.c main.o -o app

printf '%s\n' "${losing[@]}" >command.txt
run 0 regaudit link -- @command.txt
has stderr '"Mul"'
./app
