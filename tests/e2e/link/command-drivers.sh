#!/bin/bash
# The true linker is found behind any name, launcher or script.
# shellcheck source=tests/lib/fixing.sh
source "$(dirname "$0")/../../lib/fixing.sh"
needs clang ccache ld.gold ld.lld mold

unit alpha 'PLUGIN(alpha)'
ar rcs libp.a alpha.o
export CCACHE_DIR=$PWD/ccache

# uses LINKER COMMAND...
uses() {
  mends alpha -- "${@:2}" main.o registry.o libp.a -o app
  json_is report.json .linker.name "\"$1\""
}
script() { printf '#!/bin/sh\n%s\n' "$2" >"$1" && chmod +x "$1"; }

uses bfd cc
uses gold ccache gcc -fuse-ld=gold
uses lld env -u UNUSED A=b clang -fuse-ld=lld
uses mold mold -run gcc
script toolchain.sh 'exec gcc -fuse-ld=gold -Wl,-z,now "$@" -lm'
uses gold ./toolchain.sh
uses gold sh toolchain.sh
ln -s "$(command -v gcc)" ld-wrapper
uses bfd ./ld-wrapper

# A library that only the script names is given a mention of the user's own.
script with-plugins 'exec gcc "$@" libp.a'
mends alpha -- ./with-plugins main.o registry.o -o app

# Linkers called directly, under names that say nothing or mislead.
for linker in bfd gold lld mold; do
  script cc "exec ld.$linker \"\$@\""
  cp cc tool
  for name in "ld.$linker" ./tool ./cc; do
    audit -- "$name" -shared registry.o libp.a -o libout.so
    json_is report.json .linker.name "\"$linker\""
    fixed_is "$name -shared registry.o --push-state --whole-archive libp.a --pop-state -o libout.so"
  done
done

echo 'gcc main.o registry.o libp.a -o app' >command.txt
mends alpha -- @command.txt

mkdir -p tree/inner && cp main.o tree && cp registry.o tree/inner
audit --list-inputs -- gcc tree libp.a -o app
json_is report.json '[.inputs[].file | select(startswith("tree"))] | sort' '["tree/inner/registry.o","tree/main.o"]'

# Longer than a command line may be.
mkdir "$(printf 'long%.0s' {1..50})" && cp libp.a long*/
{ echo main.o registry.o && for _ in {1..12000}; do echo long*/libp.a; done; } >long.rsp
audit -- gcc @long.rsp -o app
loud_rules_are '["dropped-member"]'

# What cannot be asked is never passed as clean, and still links.
script opaque 'case $1 in -*) exit 1 ;; esac; exec gcc "$@"'
cp opaque opaque-gcc
for command in ./opaque ./opaque-gcc; do
  run 0 regaudit link -- $command main.o registry.o -o app
  has stderr incomplete-audit
done
run 0 regaudit link -- sh -c 'gcc main.o registry.o -o app'
has stderr 'inside a shell command'
echo @loop.rsp >loop.rsp
audit -- gcc main.o @loop.rsp -o app
has report.json 'names itself'
