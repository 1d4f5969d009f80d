#!/bin/bash
# A large library runs only when an answer depends on it. Its trace is then cached, and never stale.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
# shellcheck source=tests/lib/registries.sh
source "$top/tests/lib/registries.sh"
needs gcc jq

write_list
driver alpha
sed 's/id \* 7/id * 9/' alpha.c >rival.c
echo 'const char padding[17 << 20] = {1};' >padding.c
gcc -O2 -fPIC -c main.c list.c alpha.c rival.c padding.c
gcc -shared list.o alpha.o padding.o -o libbig.so
sleep 3 # a file that has just been written is not cached

traces() { find .cache -path '*/startup/*' -type f ! -name trimmed -printf '%i\n' 2>/dev/null; }
# audit REPORT OBJECT...
audit() { regaudit link --dry-run --format json -o "$1" -- gcc main.o "${@:2}" -L. -lbig -o app; }
doubled_are() { json_is "$1" '[.findings[] | select(.rule == "duplicate-registration") | .names[]]' "$2"; }

mkdir .cache
audit caller.json
json_is caller.json .findings '[]'
[ -z "$(traces)" ] || fail "a program that only calls the library paid for its start-up"

XDG_CACHE_HOME=/dev/null audit uncached.json rival.o
doubled_are uncached.json '["alpha"]'

for i in 1 2 3 4; do audit "parallel-$i.json" rival.o & done
wait
for i in 1 2 3 4; do cmp uncached.json "parallel-$i.json"; done
first=$(traces)
[ "$(wc -w <<<"$first")" = 2 ] || fail "not one trace and its outline in the cache: $first"
audit cached.json rival.o
cmp uncached.json cached.json
[ "$(traces)" = "$first" ] || fail "the trace was made anew"

sed -i s/alpha/omega/ .cache/regaudit/startup/*
audit damaged.json rival.o
cmp uncached.json damaged.json
truncate -s -1 .cache/regaudit/startup/[0-9a-f]*
audit cut.json rival.o
cmp uncached.json cut.json

# Rewritten in place, with the same size and time of modification, and back again at once.
rename_entry() {
  touch -r libbig.so stamp
  printf %s "$2" | dd of=libbig.so bs=1 conv=notrunc status=none \
    seek="$(grep -aboP "$1\\0" libbig.so | head -1 | cut -d: -f1)"
  touch -r stamp libbig.so
}
rename_entry alpha gamma
audit renamed.json rival.o
doubled_are renamed.json '[]'
rename_entry gamma alpha
audit restored.json rival.o
doubled_are restored.json '["alpha"]'
