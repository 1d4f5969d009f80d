# shellcheck shell=bash
# Helpers for the tests that drive a real build system. Source this in place of lib.sh.
# shellcheck source=tests/lib/base.sh
source "$(dirname "${BASH_SOURCE[0]}")/base.sh"

# The samples expect the integrations beside them.
cp -R "$top/samples" "$top/integrations" .
chmod -R u+w samples integrations

# printed FILE REGEX: the distinct parts of FILE that match, each to the end of its line.
printed() {
  grep -oE -- "($2).*" "$1" | awk '!seen[$0]++' | grep . || fail "no '$2' in $1:"$'\n'"$(cat "$1")"
}

# builds STATUS COMMAND...: like `run`, but both streams land in $log.
log=$scratch/log
builds() {
  local wanted=$1 status=0
  shift
  "$@" >"$log" 2>&1 || status=$?
  [ "$status" = "$wanted" ] || fail "exit $status, not $wanted: $*"$'\n'"$(cat "$log")"
}

# prints TEXT COMMAND...: the command's output holds TEXT on exactly one line.
prints() {
  local text=$1
  shift
  builds 0 "$@"
  [ "$(grep -cF -- "$text" "$log")" = 1 ] || fail "'$text' is not printed once:"$'\n'"$(cat "$log")"
}

# start_bazel: from here on, `bazel` keeps its files in the scratch folder and ends with the test.
# $BAZEL names another one, made by tests/tools/offline-bazel.
start_bazel() {
  needs "${BAZEL:=bazel}" buildozer g++
  workspace=$PWD
  trap stop_bazel EXIT
  bazel_version=$(bazel info release 2>/dev/null | grep -oE '[0-9]+' | head -n 1 || true)
  bazel_version=${bazel_version:-4} # Debian's does not say
}

bazel() {
  nice "$BAZEL" --output_base="$scratch/bazel" --host_jvm_args=-XX:TieredStopAtLevel=1 "$@"
}

# bazel_on_path: a program that runs `bazel` reaches the test's own server too.
bazel_on_path() {
  mkdir "$scratch/bin"
  BAZEL=$(type -P "$BAZEL")
  printf '#!/bin/bash\n%s\nbazel "$@"\n' "$(declare -p BAZEL scratch; declare -f bazel)" >"$scratch/bin/bazel"
  chmod +x "$scratch/bin/bazel"
  PATH=$scratch/bin:$PATH
}

stop_bazel() {
  (cd "$workspace" && bazel shutdown) || true
  chmod -R u+w "$scratch"
  rm -rf "$scratch"
}

# apply_buildozer: runs the buildozer commands in $log exactly as they are printed.
apply_buildozer() {
  printed "$log" "buildozer '" >"$scratch/edits"
  builds 0 bash -e "$scratch/edits"
}
