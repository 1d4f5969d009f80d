#!/bin/bash
# link --repair links only the members that register, and what they need.
# shellcheck source=tests/lib/fixing.sh
source "$(dirname "$0")/../../lib/fixing.sh"
needs ld.gold ld.lld mold

unit alpha 'PLUGIN(alpha) int alpha_anchor;'
unit mute 'int help(void); PLUGIN(mute) __attribute__((used)) static int (*const helper)(void) = help;'
unit help 'int help(void) { return 1; }'
unit ballast 'const char ballast[] = "unused member";'
unit tool 'int main(void) { return 1; }'
ar rcs libk.a registry.o alpha.o mute.o help.o ballast.o tool.o
cksum libk.a main.o >inputs

for linker in bfd gold lld mold; do
  run 0 regaudit link --repair --fail-on warning -- gcc -fuse-ld=$linker main.o -L. -lk -lk -o app
  prints 'alpha mute'
  ! grep -q 'unused member' app || fail "$linker links the unused member"
  [ "$(wc -l <stderr)" = 1 ] || fail "$(cat stderr)"
  has stderr 'repaired app (alpha and mute)'
done
cksum libk.a main.o | cmp - inputs

# The same bytes each time, also where there is no cache to copy members to.
link=(gcc main.o -L. -lk -o app)
run 0 regaudit link --repair -- "${link[@]}"
mv app first
XDG_CACHE_HOME=/dev/null/cache run 0 regaudit link --repair -- "${link[@]}"
cmp app first

# A member that is compiled again is copied again.
unit mute 'PLUGIN(renamed)'
ar rcs libk.a mute.o
run 0 regaudit link --repair --format json --list-registrations -o report.json -- "${link[@]}"
prints 'alpha renamed'
json_is report.json '[.findings, .repair.names]' '[[],["alpha","renamed"]]'
json_is report.json '[.registrations[] | [.file, .member, .kept]]' '[["./libk.a","alpha.o",true],["./libk.a","mute.o",true]]'
run 0 regaudit report report.json
has stdout 'app was repaired'

rm app
run 0 regaudit link --repair --dry-run -- "${link[@]}"
has stderr 'would repair app'
[ ! -e app ] || fail 'a dry run linked'

run 0 regaudit link -- "${link[@]}"
prints ''
REGAUDIT_OPTIONS=--repair REGAUDIT_CC=gcc run 0 regaudit-cc "${link[@]:1}"
prints 'alpha renamed'

echo 'dropped-member libk.a mute.o *' >accepted
run 0 regaudit link --repair --fail-on warning --baseline accepted -- "${link[@]}"
prints alpha

run 0 regaudit link --repair -- gcc main.o alpha.o registry.o -o app
is_empty stderr

# What is not safe stays a finding, beside what is mended or alone.
unit needy 'int nowhere(void); PLUGIN(needy) int needy(void) { return nowhere(); }'
ar rcs libneedy.a needy.o
run 0 regaudit link --repair -- gcc main.o libneedy.a libk.a -o app
prints 'alpha renamed'
has stderr 'would leave nowhere undefined'
run 1 regaudit link --repair --fail-on warning -- gcc main.o registry.o libneedy.a -o app
lacks stderr repaired
has stderr '"needy"'

# A member may bring in a registry, whose own registrars then matter.
unit bus 'PLUGIN(bus) static int (*drivers[8])(void); static int count;' \
  'void bus_add(const char *name, int (*probe)(void)) { drivers[count++] = probe; plugin_register(name, drivers[0]); }'
unit disk 'void bus_add(const char *, int (*)(void)); static int probe(void) { return 2; }' \
  '__attribute__((constructor)) static void start(void) { bus_add("disk", probe); }'
ar rcs libbus.a bus.o
ar rcsT libdisk.a disk.o
echo 'libbus.a libdisk.a' >libraries
run 0 regaudit link --repair --fail-on warning -- gcc main.o registry.o @libraries -o app
prints 'bus disk'

# A driver brings in what it shares with others, which has to start before it.
cat >common.cc <<'C'
#include <string>
extern "C" void plugin_register(const char *, int (*)());
static std::string prefix = std::string("a long prefix, ").substr(0, 1) + "_";
extern "C" void common_add(const char *name, int (*probe)()) {
  plugin_register((new std::string(prefix + name))->c_str(), probe);
}
C
g++ -O1 -c common.cc
ar rcs libcommon.a common.o
unit card 'void common_add(const char *, int (*)(void)); int card_probe(void) { return 2; }' \
  '__attribute__((constructor)) static void start(void) { common_add("card", card_probe); }'
ar rcs libcard.a card.o
for linker in bfd gold lld mold; do
  for libraries in '-lcard -lcommon' '-lcommon -lcard'; do
    # shellcheck disable=SC2086
    run 0 regaudit link --repair --fail-on warning -- g++ -fuse-ld=$linker main.o registry.o -L. $libraries -o app
    prints a_card
  done
done

# The linker's own failure is passed on.
unit broken 'int nowhere(void); int broken(void) { return nowhere(); }'
run 1 regaudit link --repair -- gcc main.o broken.o libk.a -o app
has stderr 'undefined reference'
