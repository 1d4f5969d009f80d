#!/bin/bash
# Help, the version, and what bad usage is told.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"

run 0 regaudit --version
has stdout 'regaudit 0.'
for command in build check link why scan diff keep report cpu-flags; do
  run 0 regaudit --help
  has stdout "  $command "
  run 0 regaudit "$command" --help
  has stdout "usage: regaudit $command "
  # Each option is also in the manual and in both completions.
  while read -r option; do
    has "$top/doc/reference/commands.md" "$option"
    has "$top/doc/man/regaudit.1" "${option//-/\\-}"
    has "$top/integrations/completion/_regaudit" "$option"
  done < <(grep -oE '^  (-., )?--[a-z-]+' stdout | grep -oE -e '--[a-z-]+')
done

needs mandoc
mandoc -T lint -W warning "$top"/doc/man/*

run 2 regaudit
run 2 regaudit lnik -- true
has stderr "did you mean 'link'?"
run 2 regaudit link --fail-no never -- touch ran
has stderr "unknown option '--fail-no'; did you mean '--fail-on'?"
run 2 regaudit link --linker lld -- touch ran
has stderr 'add --dry-run'
REGAUDIT_OPTIONS='--format "json' run 2 regaudit link -- touch ran
has stderr 'in REGAUDIT_OPTIONS: a quote is not closed'
[ ! -e ran ] || fail 'the command ran after bad usage'
run 2 regaudit link --
has stderr 'the link command is missing'
run 2 regaudit report
has stderr 'REPORT.json is missing'
run 2 regaudit -v link -- true
has stderr 'options go after the command'
run 2 regaudit why Add gcc main.o -L. -lkernels
has stderr 'the link command goes after --'
run 2 regaudit link --expect Add Mul -- gcc main.o
has stderr "'Mul' is one operand too many"
run 0 regaudit link echo -- word
has stdout '-- word'
touch lscpu.txt
run 2 regaudit link --cpu lscpu.txt -- gcc main.o
has stderr 'say --cpu @lscpu.txt'

# What is not audited must not look clean.
run 127 regaudit link --dry-run -- 'gcc main.o -o app'
has stderr 'give the command as separate words'
run 0 regaudit link --dry-run -v -- make app
has stderr 'this make command is not a link'
run 2 bash -c 'regaudit --help >/dev/full'
has stderr 'No space left'
