#!/bin/bash
# `regaudit check`: linked programs, their modules, and bad input. The program is the referee.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs gcc aarch64-linux-gnu-gcc

write_host >host.c
gcc -O2 -fPIC -c host.c "$top"/samples/plugins/{codec,flac}.c
gcc -s host.o codec.o flac.o -o whole
run 0 regaudit check --expect flac whole
is_empty stderr
run 1 regaudit check --expect flak whole
has stderr 'nothing in this program registers "flak"'
has stderr 'nearest in this program: "flac"'
run 0 regaudit check --from-build whole
has stderr 'whole is audited without its link, as it is in no Ninja, CMake or Bazel build folder'

# verdict RULE SYMPTOM HOST MODULE...: both the audit and the program agree. RULE may be "".
verdict() {
  local rule=$1 symptom=$2 host=$3
  shift 3
  "./$host" "$@" >symptom 2>&1
  has symptom "$symptom"
  run 0 regaudit check --format json "$host" "${@/#/--load=}"
  json_is stdout '[.findings[] | select(.severity != "note") | .rule] | unique | join(" ")' "\"$rule\""
}
gcc -s host.o codec.o -o closed
gcc -s -rdynamic host.o codec.o -o open
gcc -s -shared flac.o -o bare.so
gcc -s -shared flac.o codec.o -o full.so
gcc -s -shared flac.o codec.o -Wl,-Bsymbolic-functions -o symbolic.so
verdict '' 'flac: lossless' open ./bare.so
verdict '' 'flac: lossless' open ./full.so
verdict unloadable-module 'undefined symbol: codec_register' closed ./bare.so
verdict split-registry '0 codecs' closed ./full.so
verdict split-registry '0 codecs' open ./symbolic.so
verdict duplicate-registration '2 codecs' open ./bare.so ./full.so

# One library a soname: the host's old one serves the module too, and lacks its version.
for age in old new; do
  mkdir $age
  echo "$age { global: *; };" >$age/versions
  gcc -shared codec.o -Wl,-soname,libcore.so,--version-script=$age/versions -o $age/libcore.so
done
gcc host.o old/libcore.so -Wl,-rpath,"$PWD/old" -o aged
gcc -shared flac.o new/libcore.so -Wl,-rpath,"$PWD/new" -o young.so
verdict unloadable-module "version \`new' not found" aged ./young.so
has stdout 'libcore.so lacks the version new'
has stdout 'old/libcore.so, which is loaded already'
gcc -shared flac.o new/libcore.so -o astray.so
verdict unloadable-module 'libcore.so: cannot open' open ./astray.so
has stdout 'the loader cannot find libcore.so'

# refuses MESSAGE WORD...
refuses() {
  run 2 regaudit check "${@:2}"
  has stderr "$1"
  [ "$(wc -l <stderr)" = 1 ] || fail "more than one line: $(cat stderr)"
}
aarch64-linux-gnu-gcc host.c "$top"/samples/plugins/{codec,flac}.c -o foreign
aarch64-linux-gnu-gcc -shared -fPIC "$top"/samples/plugins/flac.c -o foreign.so
head -c 2000 whole >truncated
refuses 'cannot audit absent' absent
refuses 'it is not linked yet' host.o
refuses 'it is not a linked program' host.c
refuses 'cannot audit truncated' truncated
refuses 'built for another machine' foreign
refuses 'cannot load absent.so' open --load absent.so
refuses 'it is not an ELF shared library' open --load flac.o
refuses 'another machine than the program' open --load foreign.so
run 0 regaudit check --sysroot /usr/aarch64-linux-gnu --expect flac --fail-on warning foreign

# The stripped host's copy of the registry is found by its code, on AArch64 too.
aarch64-linux-gnu-gcc -O2 -fPIC -c host.c "$top"/samples/plugins/{codec,flac}.c
aarch64-linux-gnu-gcc -s host.o codec.o -o foreign
aarch64-linux-gnu-gcc -s -shared flac.o codec.o -o foreign.so
run 0 regaudit check --sysroot /usr/aarch64-linux-gnu foreign --load foreign.so
has stderr split-registry
