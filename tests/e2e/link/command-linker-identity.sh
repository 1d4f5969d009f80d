#!/bin/bash
# A linker is asked again whenever its answer could have changed, and --linker predicts for another.
# shellcheck source=tests/lib/fixing.sh
source "$(dirname "$0")/../../lib/fixing.sh"
needs ld.lld ld.gold

version_is() {
  audit -- "$1" -shared registry.o -o libout.so
  json_is report.json '.linker | [.name, .version]' "$2"
}
lld=$(ld.lld --version | grep -o '[0-9][0-9.]*' | head -1)

version_is ld.lld "[\"lld\",\"$lld\"]"
grep -rqF "$lld" "$XDG_CACHE_HOME/regaudit/linkers" || fail 'not cached'
version_is ld.lld "[\"lld\",\"$lld\"]"

# The script stays the same while the linker behind it changes.
printf '#!/bin/sh\nexec ./real "$@"\n' >ld && chmod +x ld
printf '#!/bin/sh\necho "mold 2.99.1 (compatible with GNU ld)"\n' >real && chmod +x real
version_is ./ld '["mold","2.99.1"]'
json_is report.json '.linker | [.model, .exact]' '["mold 2.40",false]'
ln -sf "$(command -v ld.gold)" real
version_is ./ld '["gold","1.16"]'

# Which linker gcc runs is remembered, until its search could end elsewhere.
# through_gcc NAME WORD...: asked twice, it is that one.
through_gcc() {
  for _ in first second; do
    audit -- gcc "${@:2}" -shared registry.o -o libout.so
    json_is report.json .linker.name "\"$1\""
  done
}
mkdir early tools
PATH=$PWD/early:$PATH
through_gcc lld -B tools/ -fuse-ld=lld
tail -qn 1 "$XDG_CACHE_HOME"/regaudit/linkers/choice-* >choices
has choices ld.lld
through_gcc bfd -B tools/
ln -s "$(command -v ld.gold)" early/ld.lld
through_gcc gold -B tools/ -fuse-ld=lld
ln -sf "$(command -v ld.bfd)" early/ld.lld
through_gcc bfd -B tools/ -fuse-ld=lld
ln -s "$(command -v ld.gold)" tools/real-ld
through_gcc gold -B tools/ -fuse-ld=lld
rm early/ld.lld
through_gcc lld -fuse-ld=lld

# GNU ld takes the later of two definers, and lld the earlier.
unit caller 'int sum(void); int call(void) { return sum(); }'
unit early 'PLUGIN(early) __attribute__((weak)) int sum(void) { return 0; }'
unit late 'PLUGIN(late) __attribute__((weak)) int sum(void) { return 0; }'
for name in caller early late; do ar rcs lib$name.a $name.o; done
line=(gcc -u call main.o registry.o -L. -learly -lcaller -llate -o app)
audit -- "${line[@]}"
json_is report.json '[.findings[].member]' '["early.o"]'
audit --linker lld -- "${line[@]}"
json_is report.json '[.linker.version, .findings[].member]' "[\"$lld\",\"late.o\"]"
