# shellcheck shell=bash
# Helpers for the tests of commands and fixes: a tiny registry, and a check that runs a fixed command.
# shellcheck source=tests/lib/base.sh
source "$(dirname "${BASH_SOURCE[0]}")/base.sh"

cat >plugin.h <<'C'
void plugin_register(const char *name, int (*create)(void));
void plugin_list(void);
#define PLUGIN(id) static int create_##id(void) { return sizeof #id; } \
  __attribute__((constructor)) static void register_##id(void) { plugin_register(#id, create_##id); }
C

# unit NAME LINE...: writes NAME.c and compiles it.
unit() {
  printf '%s\n' '#include "plugin.h"' "${@:2}" >"$1.c"
  gcc -O1 -fPIC -I. -c "$1.c" -o "$1.o"
}

unit registry 'int puts(const char *);' \
  'static struct { const char *name; int (*create)(void); } table[256]; static int count;' \
  'void plugin_register(const char *name, int (*create)(void)) { table[count].name = name; table[count++].create = create; }' \
  'void plugin_list(void) { for (int i = 0; i < count; i++) if (table[i].create()) puts(table[i].name); }'
unit main 'int main(void) { plugin_list(); }'

# audit [OPTION...] -- COMMAND...: a dry run into report.json.
audit() {
  rm -f report.json
  run 0 regaudit link --dry-run --fail-on never --format json --output report.json "$@"
}

# loud_rules_are JSON: the rules of report.json's errors and warnings, each once.
loud_rules_are() { json_is report.json '[.findings[] | select(.severity != "note") | .rule] | unique' "$1"; }

# fixed_is WORDS: the fixed command of report.json, joined by spaces.
fixed_is() { json_is report.json '.fixed_command | join(" ")' "$(jq -n --arg words "$1" '$words')"; }

# prints NAMES: ./app prints just these, in any order.
prints() {
  local got
  got=$(LD_LIBRARY_PATH=. ./app | sort | xargs)
  [ "$got" = "$1" ] || fail "the program registers '$got', not '$1'"
}

# mends NAMES [OPTION...] -- COMMAND...: the fixed command really links, audits clean, and gives a
# program that registers NAMES. report.json is that of the first command.
mends() {
  local names=$1 fixed options=()
  shift
  audit "$@"
  while [ "$1" != -- ]; do options+=("$1") && shift; done
  json_is report.json '.fixed_command | type' '"array"'
  mapfile -d '' fixed < <(jq -j '.fixed_command[] + "\u0000"' report.json)
  rm -f app
  run 0 regaudit link --fail-on warning "${options[@]}" -- "${fixed[@]}"
  prints "$names"
}
