#!/bin/bash
# Flags are spelled so that each tool passes them on whole.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
samples=$top/tests/cpu/descriptions
prints() { [ "$(cat stdout)" = "$1" ] || fail "printed $(cat stdout), not $1"; }

run 0 regaudit cpu-flags --for bazel "$samples/westmere-sysctl.txt"
prints '--copt=-march=westmere --copt=-maes'
is_empty stderr

run 0 regaudit cpu-flags --for bazel --tune "$samples/core2-bazel-broken-copts.txt"
has stdout '--copt=-march=core2 --copt=--param=l1-cache-size=32 --copt=--param=l1-cache-line-size=64'
has stderr 'Bazel takes NAME=VALUE for a target'

run 0 regaudit cpu-flags --for cmake --tune "$samples/icelake-lscpu-french.txt"
prints '-march=icelake-server --param=l1-cache-size=48 --param=l2-cache-size=1280'

run 0 regaudit cpu-flags --for clang --tune "$samples/core2-gcc-native.txt"
prints -march=core2

run 0 regaudit cpu-flags "$samples/zen4-lscpu-chinese.txt"
has stderr -march=znver4

echo 'build --copt=-msse4.2 --copt=-mpopcnt --copt=-maes --copt=-mcx16 --copt=-msahf' >bazelrc
run 0 regaudit cpu-flags bazelrc
prints '-march=nehalem -maes'

echo 'CFLAGS="-O2 -mavx -march=core2 -mtune=haswell"' >make.conf
run 0 regaudit cpu-flags make.conf
prints '-march=core2 -mavx -mtune=haswell'
