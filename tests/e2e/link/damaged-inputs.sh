#!/bin/bash
# A file of any format that is cut short, damaged or for another machine is named, and never passes
# as clean.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs clang-19 ld.lld ld64.lld-19 lld-link llvm-ar llvm-config llvm-nm llvm-objcopy python3

"$top/tests/fuzz/make-seeds" seeds

# Eight bytes are a whole, empty archive, and the last few may be padding or a line end.
mkdir cut
python3 - seeds/{archive,elf,lto,macho,tbd,coff}/* <<'END'
import pathlib, sys
for path in map(pathlib.Path, sys.argv[1:]):
    data = path.read_bytes()
    for size in {0, 3, *range(9, len(data) - 16, len(data) // 40 | 1)}:
        pathlib.Path(f"cut/{path.parent.name}-{path.name}-{size}").write_bytes(data[:size])
END
run 1 regaudit scan --fail-on warning --format json cut/*
jq -r '.findings[] | select(.rule == "incomplete-audit" and .severity == "warning") | .file' stdout >named
printf '%s\n' cut/* | grep -vFxf named >unnamed || true
is_empty unnamed

echo 'const char *names[4]; int count; void add(const char *name) { names[count++] = name; }
  int main(void) { return *names[0]; }' >main.c
echo 'void add(const char *); int version; __attribute__((constructor)) static void f(void) { add("Plugin"); }' >plugin.c

# names FILE WORD...: with those words after it, the link in $line has a warning about FILE.
names() {
  run 1 regaudit link --dry-run --fail-on warning --format json --output report.json -- "${line[@]}" "${@:2}"
  json_is report.json "any(.findings[]; .rule == \"incomplete-audit\" and .severity == \"warning\" and
    (.member // .file) == \"$1\")" true
}

# family TARGET OTHER_TARGET ARCHIVE_FORMAT COUNT_AT LINKER...: COUNT_AT is the place of the header's
# count of sections or load commands.
family() {
  line=("${@:5}" main.o)
  clang-19 --target="$1" -c main.c plugin.c
  clang-19 --target="$2" -c plugin.c -o other.o
  rm -f ./*.a
  llvm-ar --format="$3" rcs good.a plugin.o
  llvm-ar --format="$3" rcs other.a other.o
  names other.o other.o
  # It is lost, and to keep it would fail the link.
  run 1 regaudit link --dry-run --fail-on warning --format json --output report.json -- "${line[@]}" other.a
  json_is report.json '[(.findings[] | select(.severity != "note").member), .fixed_command]' '["other.o",null]'
  head -c $(($(wc -c <plugin.o) / 2)) plugin.o >short.o
  names short.o short.o
  head -c -100 good.a >short.a
  names short.a short.a
  # The index is intact, and nothing extracts the member.
  python3 - "$4" <<'END'
import sys
archive = bytearray(open("good.a", "rb").read())
at = archive.index(open("plugin.o", "rb").read()) + int(sys.argv[1])
archive[at:at + 2] = b"\xff\x7f"
open("bad.a", "wb").write(archive)
END
  names plugin.o bad.a
}

family x86_64-linux aarch64-linux gnu 60 ld.bfd -e main
family aarch64-linux x86_64-linux gnu 60 ld.lld -e main
family x86_64-apple-macos12 arm64-apple-macos12 darwin 16 ld64.lld-19 -arch x86_64 -platform_version macos 12 12
family x86_64-windows-msvc aarch64-windows-msvc gnu 2 lld-link /entry:main
