#!/bin/bash
# Every option that a linker's --help lists is known, and every spelling finds its argument.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs ld.bfd ld.gold ld.lld-{14,19,22} {aarch64-linux-gnu,arm-linux-gnueabihf,riscv64-linux-gnu}-ld ld64.lld-22 mold "$MOLD2" jq
predict() { "${REGAUDIT%/*}/tests/differential/predict" --units "$@" </dev/null >out.json; }

echo '.globl _start; _start:' | as -o main.o
echo '.globl f; f:' | as -o f.o
ar rcs libf.a f.o

# The word after each option is there for those that need an argument.
all_are_known() {
  local words
  mapfile -t words < <("$1" --help | sed '/^i386pep:/,$d; /--run /d' |
    sed -nE 's/^ {2,4}(-[^ ,]+( [A-Z]+)?, )?(--[A-Za-z][A-Za-z0-9_-]+)($|[ =,]|\[=).*/\3\nmain.o/p')
  [ ${#words[@]} -gt 200 ] || fail "$1 --help lists too few options"
  predict "$2" "$3" "${words[@]}"
  json_is out.json '[.problems[] | select(test("option is unknown"))]' '[]'
}
all_are_known ld.bfd bfd 2.40
all_are_known ld.gold gold 1.16
all_are_known ld.lld-14 lld 14.0
all_are_known ld.lld-19 lld 19.1
all_are_known ld.lld-22 lld 22.1
for target in aarch64-linux-gnu arm-linux-gnueabihf riscv64-linux-gnu; do
  all_are_known $target-ld bfd 2.40
done
all_are_known mold mold 1.10
all_are_known "$MOLD2" mold 2.40

pulls() {
  predict bfd 2.40 main.o "$@"
  json_is out.json '[.problems, .faults, [.units[] | select(.kept) | .member]]' '[[],[],[null,"f.o"]]'
}
pulls -uf -L. -lf
pulls -u f -l f -L .
pulls --undefined=f --library-path . --library=f
pulls -undefined f -Map map -soname f.o -rpath f.o -z now -export-dynamic libf.a
pulls --whole-arch libf.a
pulls -ef -Ttext 0x1000 -Y . -l:libf.a
mkdir -p root/lib
cp libf.a root/lib
pulls -u f --sysroot=root -L=/lib -lf
echo 'GROUP(/lib/libf.a)' >root/lib/libg.so
pulls -u f --sysroot=root -Lroot/lib -lg
echo 'SEARCH_DIR(root/lib) EXTERN(f)' >late.ld
pulls -lf -T late.ld

# A library for another machine is passed over, except by lld.
mkdir other
echo '.globl f; f:' | as --32 -o other/g.o
ar rcs other/libf.a other/g.o
pulls -u f -Lother -L. -lf
predict lld 19.1 main.o -u f -Lother -L. -lf
has out.json 'built for another machine than main.o'

# GNU ld and gold have folders of their own.
for linker in 'bfd 2.40' 'gold 1.16'; do
  predict "${linker% *}" "${linker#* }" main.o -lm
  json_is out.json '[.problems, any(.units[]; .file | endswith("/libm.so.6"))]' '[[],true]'
done
predict lld 19.1 main.o -lm
json_is out.json .problems '["-lm: cannot find it in any library folder"]'

# What another linker accepts is no riddle, but a reason for this one to stop.
predict bfd 2.40 main.o --icf all
json_is out.json '[.problems, .faults]' '[[],["refused --icf"]]'

predict bfd 2.40 main.o --dynconfig=xtensa_esp32.so --abi-call0 --pmem-wrap-around 8k
json_is out.json '[.problems, .faults]' '[[],[]]'
mapfile -t words < <(ld64.lld-22 --help-hidden | sed -nE 's/^  (--[A-Za-z_-]+=?).*/\1/p' | grep -v help)
[ ${#words[@]} -gt 50 ] || fail 'ld64.lld --help-hidden lists too few options'
predict ld64.lld 22.1 -arch arm64 -sdk_imports imports.json -sdk_imports_each_object "${words[@]}"
json_is out.json '[.problems[] | select(test("unknown|imports.json"))]' '[]'
