#!/bin/bash
# Keep-flags that do nothing or never end are reported, and sound uses are not.
# shellcheck source=tests/lib/fixing.sh
source "$(dirname "$0")/../../lib/fixing.sh"
needs ld.gold ld.lld

unit alpha 'PLUGIN(alpha) int alpha_anchor;'
unit plain 'int plain;'
ar rcs libalpha.a alpha.o
gcc -shared plain.o -o libplain.so
on=-Wl,--whole-archive off=-Wl,--no-whole-archive

warns() {
  audit -- gcc main.o registry.o "${@:2}" -o app
  json_is report.json "[.findings[] | select(.rule == \"ineffective-flag\") | .message | contains(\"$1\")]" '[true]'
}
silent() {
  audit -- gcc main.o registry.o "$@" -o app
  lacks report.json ineffective-flag
}

warns 'shared library' $on libplain.so $off
fixed_is 'gcc main.o registry.o libplain.so -o app'
warns 'shared library' -Wl,--push-state,--whole-archive libplain.so -Wl,--pop-state
fixed_is 'gcc main.o registry.o libplain.so -o app'
warns 'no archive stands between' $on $off libalpha.a
warns 'after the libraries' libalpha.a $on $off
warns 'after the libraries' libalpha.a $on $on $off
warns --start-lib -fuse-ld=lld $on -Wl,--start-lib alpha.o -Wl,--end-lib $off
silent -fuse-ld=gold $on -Wl,--start-lib alpha.o -Wl,--end-lib $off
silent $on libplain.so libalpha.a $off
silent $on alpha.o $off
silent $on -lnot-there $off
silent -u alpha_anchor libalpha.a
silent -u defined_nowhere

gcc -shared alpha.o -o libalpha.so
warns '-u alpha_anchor does not keep' -Wl,--as-needed -u alpha_anchor ./libalpha.so
mends alpha -- gcc main.o registry.o -Wl,--as-needed -u alpha_anchor ./libalpha.so -o app
silent -Wl,--no-as-needed -u alpha_anchor ./libalpha.so

warns 'never switched off' $on libalpha.a
mends alpha -- gcc main.o registry.o $on libalpha.a -o app
fixed_is "gcc main.o registry.o $on libalpha.a -o app $off"
mends alpha -- gcc main.o registry.o libalpha.a $on -o app
mends alpha -- gcc -fuse-ld=lld main.o registry.o libalpha.a $on -o app

# The explanation follows the linker's own errors.
run 1 regaudit link -- gcc main.o registry.o $on libalpha.a -o app
sed -n '/ld returned/,$p' stderr >after
has after 'that is why the link fails'
run 1 regaudit link -- gcc main.o registry.o libalpha.a $on -o app
has stderr '--push-state,--whole-archive libalpha.a'

ar rcs libregistry.a registry.o
run 1 regaudit link -- gcc libregistry.a $on $off main.o alpha.o -o app
has stderr 'for lack of libregistry.a(registry.o)'
mends alpha -- gcc libregistry.a $on $off main.o alpha.o -o app

# A link that fails for a reason of its own is not blamed on the flag.
run 1 regaudit link -- gcc main.o $on libplain.so $off -o app
lacks stderr ineffective-flag
