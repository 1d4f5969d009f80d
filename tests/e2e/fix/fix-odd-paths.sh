#!/bin/bash
# Fixes keep odd file names intact, and never rewrite a response file.
# shellcheck source=tests/lib/fixing.sh
source "$(dirname "$0")/../../lib/fixing.sh"
needs clang

unit alpha 'PLUGIN(alpha)'
# shellcheck disable=SC2016 # the dollar sign is part of the name
for name in 'a b' "it's" 'say "hi"' 'a,b' 'größe' '$HOME' 'back\slash' $'two\nlines'; do
  mkdir "$name"
  ar rcs "$name/libp.a" alpha.o
  mends alpha -- gcc main.o registry.o "$name/libp.a" -o app
  printf '%s' "$name/libp.a" | sed -z 's/[^a-z.]/\\&/g' >inner.rsp
  mends alpha -- gcc main.o registry.o -Wl,@inner.rsp -o app
done
mends alpha -- clang main.o registry.o '-Lsay "hi"' -lp -o app

echo main.o >objects.rsp
echo '@objects.rsp registry.o "a b/libp.a"' >inputs.rsp
echo '-o app' >output.rsp
cp inputs.rsp before
mends alpha -- gcc @inputs.rsp @output.rsp
fixed_is 'gcc @objects.rsp registry.o -Wl,--push-state,--whole-archive a b/libp.a -Wl,--pop-state @output.rsp'
json_is report.json '.findings[0].fix.replace' '["a b/libp.a"]'
cmp inputs.rsp before

# Bytes that are no UTF-8 cannot be in JSON, but the text report's words can be pasted.
latin=$'caf\xe9.a'
ar rcs "$latin" alpha.o
run 0 regaudit link -- gcc main.o registry.o "$latin" -o app
with=$(sed -n 's/^ *with  *//p' stderr)
eval "gcc main.o registry.o $with -o app"
prints alpha
