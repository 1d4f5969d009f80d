#!/bin/bash
# An owners file names the target of a finding, and a bad one is refused before the link.
# shellcheck source=tests/lib/build_systems.sh
source "$(dirname "$0")/../../lib/build_systems.sh"
cd samples/plugins
mkdir lib
gcc -O2 -c main.c codec.c flac.c
ar rcs lib/libflac.a flac.o
ln -s lib alias
link=(gcc main.o codec.o -Llib -lflac -o app)

audit() {
  echo "$1" >owners.json
  run "${2:-0}" regaudit link --owners owners.json --format json --output report.json -- "${link[@]}"
}

for path in lib/libflac.a ./lib/../lib/libflac.a "$PWD/alias/libflac.a" lib libflac.a; do
  audit "{\"$path\": \"//codecs:flac\"}"
  json_is report.json '.findings[0].owner' '"//codecs:flac"'
done
json_is report.json '.findings[0].fix.build_edit | split("\n") | last' "\"buildozer 'set alwayslink True' //codecs:flac\""

audit '{"other/libflac.a": "//other"}'
json_is report.json '.findings[0].owner' null

audit '{"build_system": "scons", "files": {"libflac.a": "flac"}}'
json_is report.json '.findings[0] | [.owner, .fix.build_edit]' '["flac",null]'

# A label is text, whatever it holds.
audit '{"libflac.a": "//x:$(touch oops)\n;touch oops"}'
jq -r '.findings[0].fix.build_edit' report.json >edit
run 0 bash -ec 'buildozer() { echo "$#"; }; source edit'
has stdout 2
[ ! -e oops ] || fail "the label was run as a command"

# alwayslink would bring in a second main(), so only the member that registers is asked for.
echo 'int flac_version;' >>flac.c
cp main.c tool.c
gcc -O2 -c flac.c tool.c
ar rcs lib/libflac.a flac.o tool.o
audit '{"libflac.a": "//codecs:flac", "app": "//:app"}'
json_is report.json '.findings[0].fix.build_edit' "\"buildozer 'add linkopts -Wl,-u,flac_version' //:app\""

refused() {
  rm -f app
  audit "$1" 2
  has stderr owners.json
  has stderr "$2"
  [ ! -e app ] || fail "the link ran"
}
refused '{"a": ' 'not valid JSON'
refused '["libflac.a"]' 'maps files to targets'
refused '{"libflac.a": 3}' 'the value for "libflac.a"'
refused '{"files": []}' '"files" must be an object'
refused '{"schema": 2, "files": {}}' 'only schema 1'
refused '{"files": {}, "targets": {"t": {"deps": [1]}}}' 'target "t": "deps" must be a list of strings'
refused '{"files": {}, "files_from": ["absent.json"]}' 'absent.json: '

# Bazel 9 has no cc_import of its own.
ar d lib/libflac.a tool.o
audit '{"build_system": "bazel", "build_system_version": "9.0.0", "files": {"libflac.a": "//:k"},
  "targets": {"//:k": {"kind": "cc_library", "alwayslink": false, "prebuilt": {"lib/libflac.a": "libflac.a"}}}}'
has report.json "buildozer 'new_load @rules_cc//cc:cc_import.bzl cc_import' 'new cc_import flac_import' //:__pkg__"
