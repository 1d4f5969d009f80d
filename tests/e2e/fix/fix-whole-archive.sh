#!/bin/bash
# An archive is made whole where it stands, however it is named, under each linker.
# shellcheck source=tests/lib/fixing.sh
source "$(dirname "$0")/../../lib/fixing.sh"
needs ld.gold ld.lld mold "$MOLD2"

unit alpha 'PLUGIN(alpha)'
unit beta 'PLUGIN(beta)'
ar rcs libp.a alpha.o beta.o
whole='-Wl,--push-state,--whole-archive'
mkdir mold2 && ln -s "$MOLD2" mold2/ld

for linker in -fuse-ld={bfd,gold,lld,mold} -Bmold2; do
  mends 'alpha beta' -- gcc "$linker" main.o registry.o -L. -lp -o app
  fixed_is "gcc $linker main.o registry.o -L. $whole -lp -Wl,--pop-state -o app"
  mends 'alpha beta' -- gcc "$linker" main.o -L. -lp registry.o libp.a -o app
  mends 'alpha beta' -- gcc "$linker" main.o registry.o -L. -Wl,-Bstatic -l p -Wl,-Bdynamic -o app
done
json_is report.json '[.findings[].fix.replace] | unique' '[["-l","p"]]'

# mold ignores the second mention, so the first one goes.
mends 'alpha beta' -- gcc -fuse-ld=mold main.o registry.o -L. -lp -Wl,--whole-archive -lp -Wl,--no-whole-archive -o app
fixed_is 'gcc -fuse-ld=mold main.o registry.o -L. -Wl,--whole-archive -lp -Wl,--no-whole-archive -o app'

mends 'alpha beta' -- gcc main.o registry.o -Wl,-z,now,--start-group,libp.a,--end-group -o app
fixed_is 'gcc main.o registry.o -Wl,-z,now,--start-group,--push-state,--whole-archive,libp.a,--pop-state,--end-group -o app'
mends 'alpha beta' -- gcc main.o registry.o -Xlinker libp.a -o app
fixed_is "gcc main.o registry.o $whole -Xlinker libp.a -Wl,--pop-state -o app"

# Of a script's archives, only the one with registrars is made whole.
unit clash 'int main(void) { return 1; }'
ar rcs libclash.a clash.o
echo 'GROUP(libclash.a libp.a)' >libboth.so
mends 'alpha beta' -- gcc main.o registry.o -L. -lboth -o app

for linker in gold lld mold; do
  mends 'alpha beta' -- gcc -fuse-ld=$linker main.o -Wl,--start-lib alpha.o beta.o -Wl,--end-lib \
    -Wl,--start-lib registry.o -Wl,--end-lib -o app
  fixed_is "gcc -fuse-ld=$linker main.o alpha.o beta.o -Wl,--start-lib registry.o -Wl,--end-lib -o app"
done

# A row of archives gets one pair of flags, and one fix.
for name in a b c d; do unit $name "PLUGIN(plugin_$name)" && ar rcs lib$name.a $name.o; done
mends 'plugin_a plugin_b plugin_c plugin_d' -- gcc main.o registry.o lib{a,b,c,d}.a -o app
fixed_is "gcc main.o registry.o $whole liba.a libb.a libc.a libd.a -Wl,--pop-state -o app"
json_is report.json '[.findings[].fix.replace] | unique' '[["liba.a","libb.a","libc.a","libd.a"]]'
