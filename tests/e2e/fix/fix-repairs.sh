#!/bin/bash
# What a fix brings in may need libraries that the linker has passed, or displace a member.
# shellcheck source=tests/lib/fixing.sh
source "$(dirname "$0")/../../lib/fixing.sh"
needs ld.gold ld.lld

unit low 'int low(void) { return 1; }'
unit middle 'int low(void); int middle(void) { return low(); }'
unit alpha 'int middle(void); PLUGIN(alpha) int alpha(void) { return middle(); }'
for name in low middle alpha; do ar rcs lib$name.a $name.o; done
whole='-Wl,--push-state,--whole-archive'

for linker in bfd gold; do
  mends alpha -- gcc -fuse-ld=$linker main.o registry.o -L. -lmiddle -lalpha -llow -o app
  fixed_is "gcc -fuse-ld=$linker main.o registry.o -L. -lmiddle $whole -lalpha -Wl,--pop-state -lmiddle -llow -o app"
  mends alpha -- gcc -fuse-ld=$linker main.o registry.o -L. -llow -lmiddle -lalpha -o app
  has report.json --start-group
  mends alpha -- gcc -fuse-ld=$linker main.o registry.o -L. -llow -lmiddle -Wl,--start-group -lalpha -Wl,--end-group -o app
done

# GNU ld has already dropped the shared library that the member needs.
gcc -shared middle.o low.o -o libshared.so
mends alpha -- gcc main.o registry.o -L. -Wl,--as-needed -lshared -lalpha -o app

# A shared output would link without them, and fail only when it is loaded.
audit -- gcc -shared registry.o -L. -lmiddle -llow -lalpha -o libout.so
has report.json 'again after it'

# The whole archive supplies the symbol that used to bring in another registrar.
unit caller 'int sum(void); int call(void) { return sum(); }'
unit early 'PLUGIN(early) __attribute__((weak)) int sum(void) { return 0; }'
unit late 'PLUGIN(late) __attribute__((weak)) int sum(void) { return 0; }'
for name in caller early late; do ar rcs lib$name.a $name.o; done
for linker in bfd lld; do
  mends 'early late' -- gcc -fuse-ld=$linker -u call main.o registry.o -L. -learly -lcaller -llate -o app
done

# An archive whose other member would quietly replace a function is not linked whole.
unit spare 'int low(void) { return 2; }'
unit beta 'PLUGIN(beta) int beta_anchor;'
ar rcs libbeta.a beta.o spare.o
mends beta -- gcc main.o registry.o -L. -lbeta middle.o -llow -o app
fixed_is 'gcc main.o registry.o -L. -Wl,-u,beta_anchor -lbeta middle.o -llow -o app'
