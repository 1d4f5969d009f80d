#!/bin/bash
# When one archive loses entries of several registries, the text shows which belongs to which.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"

# losing NAME:REGISTRY...: the text of a report in which libk.a loses those.
losing() {
  jq -n '{schema: 1, output: "app", findings: [$ARGS.positional[] | split(":") | {
    rule: "dropped-member", severity: "warning", file: "libk.a", member: "k.o", names: [.[0]],
    registry: .[1], message: "lost", cause: "nothing references their members"}]}' --args "$@" >report.json
  run 0 regaudit report report.json
}

losing Add:ops png:codecs
has stdout '"Add"  k.o  registry: ops'
has stdout '"png"  k.o  registry: codecs'

losing Add:ops Mul:ops png:codecs
[ "$(sed -n '2,6p' stdout | xargs)" = 'registry: ops Add k.o Mul k.o registry: codecs png k.o' ] ||
  fail "$(cat stdout)"
