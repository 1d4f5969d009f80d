# shellcheck shell=bash
# Helpers for the scripts in tests/e2e. A script sources this file, and then runs in an empty
# folder that is removed afterwards. $REGAUDIT names the program under test.
set -euo pipefail

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=tests/lib/tools.sh
source "$top/tests/lib/tools.sh"
REGAUDIT=$(realpath "${REGAUDIT:-$top/build/regaudit}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export PATH=${REGAUDIT%/*}:$PATH XDG_CACHE_HOME=$scratch/.cache
unset REGAUDIT_OPTIONS NO_COLOR

fail() {
  echo "FAILED at line ${BASH_LINENO[-2]}: $*" >&2
  exit 1
}

# A test passes only by reaching its end.
exit() {
  [ "${1:-0}" != 0 ] || fail "exit 0 would pass the checks that follow; skip with 77"
  builtin exit "$1"
}

# needs PROGRAM...: skips the test where one is missing. CI counts a skip as a failure.
needs() {
  for program; do
    command -v "$program" >/dev/null || { echo "needs $program"; exit 77; }
  done
}

# run STATUS COMMAND...: expects that exit status; the streams land in ./stdout and ./stderr.
run() {
  local wanted=$1 status=0
  shift
  "$@" >stdout 2>stderr || status=$?
  [ "$status" = "$wanted" ] || fail "exit $status, not $wanted: $*"$'\n'"$(cat stdout stderr)"
}

# has FILE TEXT, lacks FILE TEXT, is_empty FILE: each fails if there is no such file.
exists() { [[ -r $1 && ! -d $1 ]] || fail "there is no file $1"; }
has() { grep -qF -- "$2" "$1" || fail "no '$2' in $1:"$'\n'"$(cat "$1")"; }
lacks() { exists "$1"; ! grep -qF -- "$2" "$1" || fail "'$2' in $1:"$'\n'"$(cat "$1")"; }
is_empty() { exists "$1"; [ ! -s "$1" ] || fail "$1 is not empty:"$'\n'"$(cat "$1")"; }

# json_is FILE FILTER VALUE: what jq prints for FILTER, compactly, is VALUE.
json_is() {
  local got
  got=$(jq -c "$2" "$1")
  [ "$got" = "$3" ] || fail "$2 is $got, not $3"
}

# write_host: prints a program for samples/plugins, which opens its arguments and lists the codecs.
write_host() {
  cat <<'C'
#include <dlfcn.h>
#include <stdio.h>
void codec_list(void);
int main(int count, char **words) {
  for (int i = 1; i < count; i++)
    if (!dlopen(words[i], RTLD_NOW)) fprintf(stderr, "%s\n", dlerror());
  codec_list();
}
C
}
