#!/bin/bash
# What cannot be read in an Apple link is an incomplete-audit that says why.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
# shellcheck source=tests/lib/macho.sh
source "$top/tests/lib/macho.sh"
needs "${apple_tools[@]}"

write_registry
plugin heic
compile *.c
dylib registry registry.o
archive libimage.a heic.o

# complains TEXT WORD...: the audit of a link with these further words says TEXT.
complains() {
  audit -- "${ld64[@]}" main.o -lSystem "${@:2}"
  jq -r '.findings[] | select(.rule == "incomplete-audit") | .message' report.json >complaints
  has complaints "$1"
}

# changed FILE OFFSET BYTES: a copy of FILE, named bad, with those bytes written over it.
changed() {
  cp "$1" bad
  printf '%b' "$3" | dd of=bad bs=1 seek="$2" conv=notrunc status=none
}

arch=arm64 compile heic.c -o arm.o
archive arm.a arm.o
llvm-lipo-14 -create arm.a -output universal.a
complains 'universal file has no x86_64 slice (it has arm64)' universal.a
complains 'it is not built for x86_64' arm.o
arch=i386 compile heic.c -o old.o
complains '32-bit and big-endian Mach-O files are not supported' old.o

changed libregistry.dylib 32 '\x7f\x00\x00\x80'
complains 'unknown load command 0x8000007f' bad
changed heic.o 36 '\x04\x00\x00\x00'
complains 'load command 0 has an impossible size' bad
relocations=$(llvm-objdump --macho --private-headers heic.o | awk '$1 == "reloff" { print $2; exit }')
changed heic.o $((relocations + 7)) '\xfd'
archive libbad.a bad
complains 'relocation 0 of __TEXT,__text has the unknown type 15' registry.o -lbad
head -c 300 heic.o >short.o
complains 'the load commands run past the end of the file' short.o

# No program can hold a class whose symbol has no name, so nothing is lost with its category.
printf '%s\n' '@interface NSString @end' '@implementation NSString (More) - (void)more {} @end' >more.m
compile more.m
changed more.o "$(grep -obUaF '_OBJC_CLASS_$_NSString' more.o | cut -d : -f 1)" '\0'
archive libmore.a bad
audit -- "${ld64[@]}" main.o registry.o -lmore -lSystem
json_is report.json .findings '[]'

llvm-ar --format=gnu rcs libgnu.a heic.o
complains 'ld64 ignores GNU and thin archives' -lgnu
head -n 7 libSystem.tbd >libcut.tbd
complains 'the .tbd stub ends inside a list' -lcut
sed 's/x86_64-macos, //' libSystem.tbd >libarm.tbd
complains 'the .tbd stub has no target for x86_64' -larm
complains 'framework not found' -framework Absent
complains 'unknown linker option' -frobnicate

audit -- clang-19 --target=x86_64-apple-macos11 -fuse-ld=lld -arch x86_64 -arch arm64 main.o registry.o -L. -o app
has report.json 'only its x86_64 slice is audited'
json_is report.json .output '"app"'
