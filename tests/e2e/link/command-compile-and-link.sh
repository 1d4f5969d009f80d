#!/bin/bash
# A command that compiles and links is audited without touching any of its files.
# shellcheck source=tests/lib/fixing.sh
source "$(dirname "$0")/../../lib/fixing.sh"
needs clang

unit alpha 'PLUGIN(alpha)'
unit twice 'PLUGIN(alpha)'
ar rcs libp.a alpha.o
mkdir temporary
export TMPDIR=$PWD/temporary
cp main.c 'my main.txt'

mends alpha -- gcc main.c registry.c libp.a -o app
mends alpha -- clang -Werror -L. -x c 'my main.txt' -x none registry.o -lp -o app

audit --list-inputs -- gcc main.c registry.c alpha.c twice.c -o app
json_is report.json '[.inputs[].file | select(endswith(".c"))] | sort' '["alpha.c","main.c","registry.c","twice.c"]'
loud_rules_are '["duplicate-registration"]'
lacks report.json temporary

rm app
before=$(ls)
for compiler in gcc clang; do
  DEPENDENCIES_OUTPUT=env.d audit -- $compiler -MD -MF main.d -Wp,-MMD,other.d -save-temps --coverage \
    -g -gsplit-dwarf -fstack-usage main.c registry.o libp.a -o app
  loud_rules_are '["dropped-member"]'
done
[ "$(ls)" = "$before" ] || fail "files were written: $(ls)"

echo 'not C' >bad.c
audit -- gcc bad.c main.c -o app
json_is report.json '[.findings[] | [.rule, .file]]' '[["incomplete-audit","bad.c"]]'

# The real compiler gets all of its standard input.
run 0 regaudit link -- gcc -x c - -x none registry.o alpha.o -o app <main.c
has stderr incomplete-audit
prints alpha

[ -z "$(ls temporary)" ] || fail "left behind: $(ls temporary)"
