#!/bin/bash
# Ninja files written by hand: the language, the shell around a link, and bad input.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs ninja gcc

mkdir -p out/sub
cd out
gcc -O2 -c "$top"/samples/plugins/{main,codec,flac}.c
ar rcs 'lib k.a' codec.o flac.o
head -c 300 'lib k.a' >cut.a
printf '#!/bin/sh\ntouch "%s/ran"\n' "$scratch" >generate
chmod +x generate
cat >rules.ninja <<'N'
# A comment that ends in $
rule program
  command = cd sub && LANG=C ${cc} $flags $
      @../$rspfile -o ../$out >log 2>&1 ; true
  rspfile = $out.rsp
  rspfile_content = ../$in $libs
rule any
  command = $line
pool few
  depth = 1
N
cat >inner.ninja <<'N'
libs = -Wl,--whole-archive '../lib k.a' -Wl,--no-whole-archive
build healthy: program main.o
N
cat >build.ninja <<'N'
cc = gcc
archive = lib$ k.a
include rules.ninja
subninja inner.ninja
build lossy | lossy.map: program main.o | $archive || all
  # an indented comment
  libs = '../$archive'
  flags = -Wl,-rpath,\$$ORIGIN
build generated: any
  line = ./generate main.o -o generated
build all: phony
default lossy healthy
N
run 0 ninja
run 0 regaudit build --format json
json_is stdout '[.reports[] | [.output, .findings[].names[]]]' '[["healthy"],["lossy","flac"]]'
[ ! -e ../ran ] || fail 'a program that is no compiler was run'

# As an editor may save it.
mv stdout expected
sed -i 's/$/\r/; 1s/^/\xef\xbb\xbf/' ./*.ninja
run 0 regaudit build --format json
cmp stdout expected

# Damage is said for each link that has it, and for no other.
cat >build.ninja <<'N'
include rules.ninja
build a: any
  line = gcc main.o cut.a -o a
build b: any
  line = gcc main.o codec.o -o b
build c: any
  line = gcc main.o cut.a -o c
build d: any
  line = gcc main.o `pkg-config --libs k` -o d
rule circle
  command = $command
build e: circle
N
run 0 regaudit build -j1 --format json
json_is stdout '[.reports[] | select(any(.findings[]; .rule == "incomplete-audit")) | .output]' \
  '["a","c","d","e"]'
has stdout 'a shell has to expand its command'
has stdout 'the rule circle refers to itself'

# refuses TEXT MESSAGE
refuses() {
  printf '%b' "$1" >build.ninja
  run 2 regaudit build
  has stderr "$2"
  [ "$(wc -l <stderr)" = 1 ] || fail "more than one line: $(cat stderr)"
}
refuses 'a = 1\nwhat is this\n' 'build.ninja:2: this is not a line of a Ninja file'
refuses 'build x: absent\n' 'the rule absent is not defined'
refuses 'build x\n' 'names no rule'
refuses 'include build.ninja\n' 'it includes itself'
refuses 'subninja gone.ninja\n' 'gone.ninja: No such file'
refuses '\0177ELF\0\0\0\0' 'cannot read'
# shellcheck disable=SC2016
refuses "a = $(printf '%01000d' 0)\n$(printf 'a = $a$a$a$a$a$a$a$a$a$a$a$a$a$a$a$a$a$a$a$a\\n%.0s' {1..9})" \
  'longer than the limit'

: >build.ninja
run 0 regaudit build
has stderr 'links no program or shared library'
run 2 regaudit build sub/absent
has stderr 'is not a folder'
rm build.ninja
run 2 regaudit build
has stderr '. is no Ninja, CMake or Bazel build'
run 2 regaudit build --
has stderr 'the build command is missing'
