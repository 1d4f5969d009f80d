#!/bin/bash
# Members are asked for by symbol where the whole archive is unsafe, unwanted or much larger.
# shellcheck source=tests/lib/fixing.sh
source "$(dirname "$0")/../../lib/fixing.sh"

unit alpha 'PLUGIN(alpha) int alpha_anchor;'
unit mute 'PLUGIN(mute)'
unit tool 'int main(void) { return 1; }'
unit broken 'int nowhere(void); int broken(void) { return nowhere(); }'
unit needy 'int nowhere(void); PLUGIN(needy) int needy(void) { return nowhere(); }'
unit other 'PLUGIN(other)'
ar rcs libother.a other.o

for spoiler in tool broken; do
  ar rcs lib$spoiler.a alpha.o $spoiler.o
  mends 'alpha other' -- gcc main.o registry.o lib$spoiler.a libother.a -o app
  fixed_is "gcc main.o registry.o -Wl,-u,alpha_anchor lib$spoiler.a -Wl,--push-state,--whole-archive libother.a -Wl,--pop-state -o app"
done
has report.json 'would leave nowhere undefined'

# What can be mended is; the others get advice.
ar rcs libmixed.a alpha.o mute.o needy.o
audit -- gcc main.o registry.o libmixed.a -o app
fixed_is 'gcc main.o registry.o -Wl,-u,alpha_anchor libmixed.a -o app'
json_is report.json '[.findings[] | select(.fix) | .member]' '["alpha.o"]'
has report.json 'give it a strong symbol'
has report.json 'needy.o alone would leave nowhere undefined'
run 0 regaudit report report.json
has stdout '"alpha" is never registered'
has stdout '2 registrations never run'

ar rcs libhopeless.a mute.o tool.o
audit -- gcc main.o registry.o libhopeless.a -o app
json_is report.json .fixed_command null
has report.json 'would define main twice'

# The next build may lack a weak symbol, or one of the standard library's, or find it elsewhere.
unit frail 'PLUGIN(frail) __attribute__((weak)) int maybe(void) { return 1; }' \
  'void _ZNSt14_Function_baseD2Ev(void) {}'
ar rcs libfrail.a frail.o tool.o
audit -- gcc main.o registry.o libfrail.a -o app
json_is report.json '[.fixed_command, .findings[].fix]' '[null,null]'

# The compiler's thunks are strong symbols, of which any other object may have a copy.
unit thunk 'PLUGIN(thunk) __attribute__((used)) static int call(int (*f)(void)) { return f() + 1; }'
gcc -O1 -mindirect-branch=thunk -fcf-protection=none -c thunk.c
ar rcs libthunk.a thunk.o tool.o
audit -- gcc main.o registry.o libthunk.a -o app
json_is report.json '[.fixed_command, .findings[].fix]' '[null,null]'

# An edit that restores only one of a member's two names is no fix.
unit half 'PLUGIN(early) static void late(void) { plugin_register("late", create_early); }' \
  '__attribute__((used, section(".ctors"))) static void (*const slot)(void) = late;'
ar rcs libhalf.a half.o
echo 'SECTIONS { /DISCARD/ : { *(.ctors) } } INSERT BEFORE .init_array;' >discard.ld
audit -- gcc -T discard.ld main.o registry.o libhalf.a -o app
json_is report.json '[.findings[] | [(.names | sort), .fix]]' '[[["early","late"],null]]'
has report.json 'is not enough; also take .ctors out of /DISCARD/'

# A second copy of a registrar must not be brought in.
unit again 'PLUGIN(other)'
ar rcs libagain.a alpha.o again.o
audit -- gcc main.o registry.o other.o libagain.a -o app
fixed_is 'gcc main.o registry.o other.o -Wl,-u,alpha_anchor libagain.a -o app'

unit ballast 'const char ballast[1 << 20] = {1};'
ar rcs libheavy.a alpha.o ballast.o
mends alpha -- gcc main.o registry.o libheavy.a -o app
run 0 regaudit link -- gcc main.o registry.o libheavy.a -o app
has stderr --whole-archive
has stderr -Wl,-u,alpha_anchor

# A member that the baseline lets go is not brought in with its neighbour.
ar rcs libsome.a mute.o
audit --write-baseline accepted -- gcc main.o registry.o libsome.a -o app
audit --baseline accepted -- gcc main.o registry.o libsome.a -o app
json_is report.json .fixed_command null
ar rcs libsome.a alpha.o
mends alpha --baseline accepted -- gcc main.o registry.o libsome.a -o app
