#!/bin/bash
# The cache keeps a summary of a large archive. It changes no report, is never stale, and survives
# parallel links and damage.
source "$(dirname "$0")/../../lib/base.sh"
source "$top/tests/lib/registries.sh"
needs gcc jq

write_list
driver alpha
driver bravo
echo 'const char padding[300 << 10] = {1};' >padding.c
echo 'int hook(void) { return 1; }' >hooks.c
echo '__attribute__((weak)) int hook(void) { return 0; }' >default.c
gcc -O2 -c main.c list.c alpha.c bravo.c padding.c hooks.c default.c
ar rc libbig.a list.o alpha.o bravo.o padding.o hooks.o
sleep 3 # a file that has just been written is not cached

summaries() { find .cache -path '*/archives/*' -type f ! -name trimmed -printf '%i\n'; }
audit() { regaudit link --dry-run --format json -o "$1" -- gcc main.o default.o libbig.a -o app; }
lost_are() { json_is "$1" '[.findings[].names[]] | sort' "$2"; }

XDG_CACHE_HOME=/dev/null audit uncached.json
lost_are uncached.json '["alpha","bravo","hook"]'
XDG_CACHE_HOME=/dev/null regaudit scan libbig.a >uncached.txt

for i in 1 2 3 4; do audit "parallel-$i.json" & done
wait
for i in 1 2 3 4; do cmp uncached.json "parallel-$i.json"; done
first=$(summaries)
[ "$(wc -w <<<"$first")" = 1 ] || fail "not one summary in the cache: $first"
audit cached.json
cmp uncached.json cached.json
regaudit scan libbig.a | cmp uncached.txt -
[ "$(summaries)" = "$first" ] || fail "the summary was made anew"

sed -i s/alpha.o/omega.o/ .cache/regaudit/archives/*
audit damaged.json
cmp uncached.json damaged.json
[ "$(summaries)" != "$first" ] || fail "the damaged summary was kept"

# Rewritten in place, with the same size and time of modification, and back again at once.
rename_symbol() {
  touch -r libbig.a stamp
  grep -aboP "$1\\0" libbig.a | cut -d: -f1 | while read -r at; do
    printf %s "$2" | dd of=libbig.a bs=1 conv=notrunc status=none seek="$at"
  done
  touch -r stamp libbig.a
}
rename_symbol hook hood
audit renamed.json
lost_are renamed.json '["alpha","bravo"]'
rename_symbol hood hook
audit restored.json
cmp uncached.json restored.json
