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
has report.json 'give it a global symbol'
has report.json 'needy.o alone would leave nowhere undefined'

ar rcs libhopeless.a mute.o tool.o
audit -- gcc main.o registry.o libhopeless.a -o app
json_is report.json .fixed_command null
has report.json 'would define main twice'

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
