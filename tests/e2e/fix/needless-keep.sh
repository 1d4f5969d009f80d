#!/bin/bash
# A library that is linked whole for nothing gets a note and a checked edit. Any use keeps it.
# shellcheck source=tests/lib/fixing.sh
source "$(dirname "$0")/../../lib/fixing.sh"
needs ld.lld

unit add 'PLUGIN(add)'
unit ballast 'const char ballast[4096] = "unused member";'
ar rcs libk.a add.o
ar rcs libutil.a registry.o ballast.o
whole() { echo "-Wl,--whole-archive $* -Wl,--no-whole-archive"; }

# needless_are JSON WORD...: the files of the notes, for a link of main.o and the words.
needless_are() {
  local words
  read -ra words <<<"${*:2}"
  audit -- gcc main.o "${words[@]}" -o app
  json_is report.json '[.findings[] | select(.rule == "needless-keep") | .file]' "$1"
}

needless_are '["libutil.a"]' "$(whole libk.a)" "$(whole libutil.a)"
json_is report.json '[.linked_whole[].bytes]' "[0,$(wc -c <ballast.o)]"
json_is report.json '.findings[0] | [.severity, .fix.with]' '["note",["libutil.a"]]'
json_is report.json .fixed_command null
run 0 regaudit link --fail-on warning -- gcc main.o add.o -Wl,--whole-archive libutil.a -Wl,--no-whole-archive -o app
is_empty stderr

# It shares its flags with a library that needs them.
needless_are '["libutil.a"]' "$(whole libk.a libutil.a)"
json_is report.json .findings[0].fix.replace '["libutil.a"]'
mapfile -t with < <(jq -r '.findings[0].fix.with[]' report.json)
gcc main.o -Wl,--whole-archive libk.a "${with[@]}" -Wl,--no-whole-archive -o app
prints add
! grep -q 'unused member' app || fail 'the edit leaves the member in'

needless_are '[]' -rdynamic "$(whole libutil.a)"
needless_are '[]' -shared "$(whole libutil.a)"
unit handler 'int signal(int, long); __attribute__((constructor)) static void start(void) { signal(13, 1); }'
unit farewell 'int puts(const char *); __attribute__((destructor)) static void stop(void) { puts("bye"); }'
unit marked '__attribute__((used, section("notes"))) static const int mark = 1;'
unit allocator 'void *valloc(unsigned long size) { return (void *)size; }'
for member in handler farewell marked allocator; do
  ar rcs lib$member.a $member.o
  needless_are '[]' registry.o "$(whole lib$member.a)"
done

# A library that only the flag lets a later one use.
unit user 'extern const char ballast[]; int use(void) { return ballast[1]; }'
needless_are '[]' "$(whole libutil.a)" user.o

# Bazel passes the objects of a target with alwayslink bare.
cat >owners.json <<'JSON'
{"schema": 1, "build_system": "bazel", "files": {"ballast.o": "//util", "add.o": "//kernels"},
 "targets": {"//util": {"alwayslink": true}, "//kernels": {"alwayslink": true}}}
JSON
audit --owners owners.json -- gcc -fuse-ld=lld main.o registry.o add.o ballast.o -o app
json_is report.json '[.findings[].owner]' '["//util"]'
has report.json "buildozer 'remove alwayslink' //util"

# One program that needs the flag is enough to keep it on a library.
for program in one two; do
  audit --output-dir audits -- gcc main.o -Wl,--whole-archive libutil.a -Wl,--no-whole-archive -o $program
done
audit --output-dir audits -- gcc -rdynamic main.o -Wl,--whole-archive libutil.a -Wl,--no-whole-archive -o host
run 0 regaudit report --format json audits
json_is stdout '.needless_keeps | map([.library, .links, .needless])' '[["libutil.a",3,2]]'
run 0 regaudit report --fail-on warning audits
has stdout '2 of 3'
