#!/bin/bash
# What `keep` writes gives each registration once, however and wherever a consumer links it.
# shellcheck source=tests/lib/fixing.sh
source "$(dirname "$0")/../../lib/fixing.sh"
needs ld.gold ld.lld mold llvm-strip clang

unit add 'PLUGIN(add) int add_api(void) { return 1; }'
unit mul 'int help(void); PLUGIN(mul) __attribute__((used)) static int (*const helper)(void) = help;'
unit pair 'PLUGIN(min) PLUGIN(max)'
unit help 'int help(void) { return 1; }'
unit ballast 'const char ballast[] = "unused member";'
unit caller 'int add_api(void); extern const char ballast[]; int call(void) { return add_api() + ballast[1]; }'
ar rcs libk.a add.o mul.o pair.o help.o ballast.o registry.o
ar rcs libbare.a add.o mul.o pair.o help.o ballast.o
all='add max min mul'

# gives NAMES WORD...: under each linker, the line gives just those, and no unused member.
gives() {
  for linker in ${linkers:-bfd gold lld mold}; do
    run 0 gcc "-fuse-ld=$linker" -Wl,--fatal-warnings main.o "${@:2}" -o app
    prints "$1"
    ! grep -q 'unused member' app || fail "$linker links the unused member"
  done
}

mkdir made
run 0 regaudit keep libk.a -o made/libk.a
has stdout 'keeps 3 members, for add, max, min and mul'
run 0 regaudit keep libbare.a -o made/libbare.a
has stdout 'libbare.a.members.a beside it'
run 0 regaudit keep libk.a -o again.a
cmp again.a made/libk.a
mv made 'in stalled'

gives "$all" 'in stalled/libk.a'
gives "$all" -L'in stalled' -lk -lk -Wl,--gc-sections
gives "$all" 'in stalled/libk.a' "$PWD/in stalled/libk.a"
run 0 regaudit link --fail-on warning -- gcc main.o caller.o 'in stalled/libk.a' -o app
prints "$all"

for strip in strip llvm-strip; do
  $strip --strip-unneeded 'in stalled/libk.a' -o libstripped.a
  gives "$all" libstripped.a
done

# Objects of 32 bits, of the other byte order, and with more sections than their header can count.
for target in i386 armv7 aarch64_be mips64el; do
  for name in add registry main; do clang --target=$target-linux-gnu -O1 -c $name.c -o $name.$target; done
  ar rcs lib$target.a {add,registry}.$target
  run 0 regaudit keep --name add lib$target.a -o foreign.a
  llvm-strip --strip-unneeded foreign.a
  ld.lld -r main.$target foreign.a -o foreign.o
  nm foreign.o >symbols
  has symbols add_api
done
{ gcc -O1 -fPIC -S registry.c -o - && seq -f '.section .text.%.0f,"ax"' 65280; } | as -o crowded.o
ar rcs libcrowded.a add.o crowded.o
run 0 regaudit keep libcrowded.a -o libsome.a
linkers='bfd lld' gives add libsome.a

# The registry is the consumer's own. mold 1 does not look beside a script.
gives "$all" registry.o -L'in stalled' -lbare -lbare
linkers='bfd gold lld' gives "$all" registry.o 'in stalled/libbare.a' 'in stalled/libbare.a'
run 0 regaudit link --fail-on warning -- gcc main.o registry.o -L'in stalled' -lbare -o app
readelf -lW app | grep -q 'GNU_STACK.* RW ' || fail 'the stack is executable'
run 0 regaudit keep --anchor bare_kernels libbare.a -o libanchored.a
has stdout -Wl,-u,bare_kernels
gives "$all" registry.o -Wl,-u,bare_kernels libanchored.a libanchored.a
run 0 regaudit diff libbare.a 'in stalled/libbare.a'
has stdout 'No registration is added or removed'
run 0 regaudit scan 'in stalled/libk.a' 'in stalled/libbare.a'
lacks stdout 'lost unless'

# A selective build, and several archives as one.
ar rcs libregistry.a registry.o
run 0 regaudit keep --name 'mu*' --name add libbare.a libregistry.a -o libsome.a
gives 'add mul' libsome.a
printf '\xef\xbb\xbf# the model\r\nmul\r\nmin\r\n' >model.ops
run 0 regaudit keep --expect-file model.ops libk.a -o libsome.a
has stdout 'The same members also register max'
gives 'max min mul' libsome.a

gcc -O1 -flto -c add.c -o add-lto.o
gcc-ar rcs liblto.a registry.o add-lto.o
run 0 regaudit keep liblto.a -o libsome.a
gives add -flto libsome.a

# refuses STATUS MESSAGE WORD...: OUT stays as it was.
refuses() {
  run "$1" regaudit keep "${@:3}" -o libsome.a
  has stderr "$2"
  cmp libsome.a before.a
}
cp libsome.a before.a
refuses 1 'no member registers div' --name add --name div libk.a
unit twin 'PLUGIN(twin) int add_api(void) { return 2; }'
ar rcs libclash.a registry.o add.o twin.o
refuses 1 'define add_api twice' libclash.a
unit copy 'PLUGIN(add)'
ar rcs libdouble.a registry.o add.o copy.o
refuses 1 duplicate-registration libdouble.a
head -c 3000 libk.a >libcut.a
refuses 2 'cannot read all of libcut.a' libcut.a
refuses 2 'cannot read absent.a' absent.a
refuses 2 'not an archive' add.o
refuses 2 'is a stand-in already' again.a
refuses 2 'would overwrite' libsome.a
refuses 2 'names nothing to keep' --expect-file /dev/null libk.a
run 2 regaudit keep libk.a
has stderr 'needs -o'
run 2 regaudit keep libk.a -o .
has stderr 'is a folder'
