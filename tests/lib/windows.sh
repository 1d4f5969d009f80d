# shellcheck shell=bash
# Helpers for the tests of Windows links: a tiny registry, built for Microsoft's ABI. The outputs
# cannot run here, so a plug-in counts as registered if its name is in them.
# shellcheck source=tests/lib/base.sh
source "$(dirname "${BASH_SOURCE[0]}")/base.sh"
needs clang-19 lld-link-19 llvm-lib

target=x86_64-pc-windows-msvc
cat >plugin.h <<'C'
void plugin_register(const char *name, int (*create)(void));
int plugin_count(void);
#define PLUGIN(id) static int create_##id(void) { return sizeof #id; } \
  __attribute__((constructor)) static void register_##id(void) { plugin_register("plugin-" #id, create_##id); }
C

# unit NAME LINE...: writes NAME.c and compiles it for $target.
unit() {
  printf '%s\n' '#include "plugin.h"' "${@:2}" >"$1.c"
  clang-19 "--target=$target" -O1 -c "$1.c" -o "$1.obj"
}

unit registry 'struct { const char *name; int (*create)(void); } table[16]; int count;' \
  'void plugin_register(const char *name, int (*create)(void)) { table[count].name = name; table[count++].create = create; }' \
  'int plugin_count(void) { return count; }'
unit main 'int main(void) { return plugin_count(); }'

# audit [OPTION...] -- COMMAND...: a dry run into report.json.
audit() { run 0 regaudit link --dry-run --fail-on never --format json --output report.json "$@"; }

# loud_are JSON: the rule and the names of each error and warning in report.json.
loud_are() { json_is report.json '[.findings[] | select(.severity != "note") | [.rule] + .names] | sort' "$1"; }

# fix_gives NAMES WORDS: the fixed command ends in WORDS, audits clean, and links just NAMES.
fix_gives() {
  local fixed
  mapfile -d '' fixed < <(jq -j '.fixed_command[]? + "\u0000"' report.json)
  [[ "${fixed[*]}" == *"$2" ]] || fail "the fixed command is '${fixed[*]}'"
  run 0 regaudit link --fail-on warning -- "${fixed[@]}"
  [ "$(grep -ao 'plugin-[a-z]*' app.exe | cut -d- -f2 | sort | xargs)" = "$1" ] || fail "app.exe lacks some of $1"
}
