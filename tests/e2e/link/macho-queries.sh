#!/bin/bash
# scan, why and --expect on Mach-O files, in each encoding of fixups.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
# shellcheck source=tests/lib/macho.sh
source "$top/tests/lib/macho.sh"
needs "${apple_tools[@]}"

write_registry
plugin heic
cat >text.m <<'C'
#include "registry.h"
static int create(void) { return 1; }
@interface NSString @end
@implementation NSString (Escaping) - (int)escapedLength { return 5; } @end
@interface Camera @end
@implementation Camera + (void)load { plugin_register("camera", create); } @end
C
wanted='["NSString(Escaping)","camera","escapedLength","heic"]'

scan_finds_all() {
  run 0 regaudit scan --format json "$@"
  json_is stdout '[.registrations[].names[]] | sort' "$wanted"
}

# Opcode streams and pointer tables for macOS 11; chains, offsets and relative method lists for 13.
# The images have no local symbols.
for target in x86_64:11.0 arm64:13.0; do
  arch=${target%:*} macos=${target#*:}
  system=(-arch "$arch" -platform_version macos "$macos" "$macos" -Z -L. -lSystem -x)
  compile -g *.c *.m
  "${lld[0]}" "${system[@]}" -dylib registry.o -o libregistry.dylib
  for linker in "${ld64[0]}" "${lld[0]}"; do
    "$linker" "${system[@]}" -dylib heic.o text.o -lregistry -o libmedia.dylib
    scan_finds_all libmedia.dylib libregistry.dylib
  done
  "${ld64[0]}" "${system[@]}" main.o heic.o text.o registry.o -o app
  scan_finds_all app
done

archive libmedia.a heic.o text.o registry.o
scan_finds_all libmedia.a
json_is stdout '.registrations[] | select(.names == ["heic"]) | .source.line' 2
link=("${lld[0]}" "${system[@]}" main.o libmedia.a -o app)

run 1 regaudit why escapedLength -- "${link[@]}"
has stdout 'text.o'
has stdout '-ObjC'
run 0 regaudit why camera -- "${link[@]}" -ObjC

audit --expect heic --expect avif -- "${link[@]}" -ObjC
json_is report.json '[.findings[] | select(.severity == "error") | .rule] | sort' \
  '["dropped-member","missing-registration"]'

# The linker rewrites arm64 loads from the GOT, which is how code reaches a weak definition.
cat >inline.cc <<'C'
struct Entry { const char *name; int (*run)(); };
inline Entry entries[8];
inline int count;
static int run() { return 1; }
static Entry *entry = &(entries[count++] = {"webm", run});
struct Probe { const char *name; int (*run)(); };
__attribute__((used, section("__DATA,__probes"))) static Probe probe = {"thermal", run};
C
compile inline.cc
"${ld64[0]}" "${system[@]}" -dylib inline.o -o libinline.dylib
wanted='["thermal","webm"]'
scan_finds_all libinline.dylib

# A scan says which slice of a universal file it reads.
arch=x86_64 compile heic.c -o intel.o
arch=arm64 compile heic.c -o arm.o
llvm-lipo-14 -create intel.o arm.o -output universal.o
run 0 regaudit scan --fail-on warning universal.o
has stdout heic
has stdout 'universal.o: note: not audited: its code for arm64, since only the x86_64 slice'
