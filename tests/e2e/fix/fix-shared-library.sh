#!/bin/bash
# A shared library is kept or added, with whatever it needs in order to load.
# shellcheck source=tests/lib/fixing.sh
source "$(dirname "$0")/../../lib/fixing.sh"
needs ld.gold ld.lld mold

unit helper 'int helper(void) { return 1; }'
unit alpha 'PLUGIN(alpha)'
unit beta 'int helper(void); PLUGIN(beta) int (*beta_hook)(void) = helper;'
gcc -shared registry.o -o libregistry.so
gcc -shared helper.o -o libhelper.so
gcc -shared alpha.o -L. -lregistry -o libalpha.so
gcc -shared beta.o -L. -lregistry -o libbeta.so # does not say that it needs libhelper.so

for linker in bfd gold lld mold; do
  line=(gcc "-fuse-ld=$linker" main.o -L. '-Wl,--as-needed,-rpath,.')
  mends alpha -- "${line[@]}" -lalpha -lregistry -o app
  fixed_is "${line[*]} -Wl,--push-state,--no-as-needed -lalpha -Wl,--pop-state -lregistry -o app"
  mends beta -- "${line[@]}" -lhelper -lbeta -lregistry -o app
  mends beta -- "${line[@]}" -lbeta -lhelper -lregistry -o app
  # Kept without its helper, it would stop the program from starting.
  audit -- "${line[@]}" -lbeta -lregistry -o app
  json_is report.json .fixed_command null
done

echo 'GROUP(libregistry.so AS_NEEDED(libalpha.so))' >libbundle.so
mends alpha -- gcc main.o -L. -Wl,--no-as-needed,-rpath,. -lbundle -o app

mends alpha --expect alpha -- gcc main.o -L. -Wl,-rpath,. -lregistry -o app
unit gamma 'PLUGIN(gamma)'
ar rcs libgamma.a gamma.o
mends gamma --expect gamma -- gcc main.o registry.o -L. -o app
fixed_is 'gcc main.o registry.o -L. -o app -Wl,--push-state,--whole-archive -lgamma -Wl,--pop-state'
