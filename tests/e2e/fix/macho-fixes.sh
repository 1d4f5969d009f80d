#!/bin/bash
# How fixes are spelled for Apple links, and which flags are ineffective there.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
# shellcheck source=tests/lib/macho.sh
source "$top/tests/lib/macho.sh"
needs "${apple_tools[@]}"

write_registry
plugin heic
compile *.c
mkdir -p Build/Products/Debug
archive Build/Products/Debug/libimage.a heic.o
dylib registry registry.o
dylib heic heic.o -lregistry
base=("${lld[@]}" -LBuild/Products/Debug main.o -lregistry -lSystem -o app)
path=Build/Products/Debug/libimage.a
flags() { jq -r '.findings[] | select(.rule == "ineffective-flag") | .message' report.json >flags; }

audit -- "${base[@]}" -limage
fix_is '[["-limage"],["-force_load","'$path'"]]'

audit -- "${base[@]}" "$PWD/$path"
has report.json 'OTHER_LDFLAGS = $(inherited) -force_load \"$(BUILT_PRODUCTS_DIR)/libimage.a\"'

audit -- "${base[@]}" -lheic -dead_strip_dylibs
fix_is '[["-lheic"],["-needed-lheic"]]'

# A file list cannot be edited, so the archive is named in front of it.
echo $path >inputs
audit -- "${base[@]}" -filelist inputs
json_is report.json '.fixed_command[-4:]' '["-force_load","'$path'","-filelist","inputs"]'

audit -- "${base[@]}" -force_load libheic.dylib -dead_strip_dylibs
flags && has flags 'does not keep a dynamic library'
fix_is '[["-force_load","libheic.dylib"],["-needed_library","libheic.dylib"]]'

audit -- "${base[@]}" -needed-limage
flags && has flags 'does not keep the members of a static archive'

# Only ld64 ignores the second mention of a dylib.
audit -- "${ld64[@]}" main.o -lregistry -lheic -needed-lheic -lSystem -dead_strip_dylibs
flags && has flags '-needed-lheic does nothing, because the earlier -lheic names the same path'
audit -- "${base[@]}" -lheic -needed-lheic -dead_strip_dylibs
json_is report.json .findings '[]'

audit -- "${base[@]}" -force_load $path -limage
json_is report.json .findings '[]'
