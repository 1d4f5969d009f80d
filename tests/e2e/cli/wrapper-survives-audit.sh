#!/bin/bash
# An audit that dies or hangs is a warning, and the link stands.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
# shellcheck source=tests/lib/kernels.sh
source "$top/tests/lib/kernels.sh"
make_kernels

mkdir tmp
export TMPDIR=$PWD/tmp

# The driver's parent is the audit. SIGBUS is what it gets when a mapped input shrinks.
for signal in KILL BUS; do
  fake_driver dying "touch \$TMPDIR/litter; kill -$signal \$PPID" :
  rm -f app
  ASAN_OPTIONS=handle_sigbus=0 run 0 regaudit link -- dying/gcc main.o add.o -o app
  has stderr '[incomplete-audit]'
  [ "$(./app)" = Add ] || fail 'the link was lost'
done
has stderr 'an input shrank'

ASAN_OPTIONS=handle_sigbus=0 run 1 regaudit link --fail-on warning -- dying/gcc main.o add.o -o app
[ ! -e app ] || fail 'the output is still there'

fake_driver hanging 'echo $$ >asked.pid; exec sleep 100' :
run 0 regaudit link --timeout 1 --format json -o report.json -- hanging/gcc main.o add.o -o app
json_is report.json '[.findings[].rule]' '["incomplete-audit"]'
has report.json 'did not finish within 1 s'
[ ! -e asked.pid ] || await has_ended "$(cat asked.pid)"
[ -z "$(ls tmp)" ] || fail "temporary files are left: $(ls tmp)"
