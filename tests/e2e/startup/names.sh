#!/bin/bash
# The names reported as lost are exactly those that the program prints once nothing is lost, for
# registries of many shapes. REGAUDIT_ALL_SHAPES=1 tries more compilers and options.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs g++ clang++ aarch64-linux-gnu-g++

compilers=("g++ -O2" "clang++ -O0" "aarch64-linux-gnu-g++ -Os")
[ -z "${REGAUDIT_ALL_SHAPES:-}" ] || compilers+=("g++ -O0" "g++ -Os" "g++ -O3 -march=haswell -fPIC"
  "clang++ -O2" "clang++-19 -Os" "aarch64-linux-gnu-g++ -O0" "aarch64-linux-gnu-g++ -O2"
  "clang++-19 --target=aarch64-linux-gnu -O2")

for compiler in "${compilers[@]}"; do
  read -ra cxx <<<"$compiler"
  "${cxx[@]}" -std=c++17 -c "$top"/tests/shapes/{registries,registrars}.cc
  if [ ! -e registered ]; then
    "${cxx[@]}" registries.o registrars.o -o whole
    ./whole 2>/dev/null | sort >registered
    [ "$(wc -l <registered)" = 30 ] || fail "the program registers $(xargs <registered)"
  fi
  rm -f libshapes.a
  ar rcs libshapes.a registrars.o
  run 0 regaudit link --dry-run --format json -- "${cxx[@]}" registries.o libshapes.a -o app
  jq -r '.findings[] | select(.severity == "warning") | .names[]' stderr | sort >lost
  diff registered lost || fail "with $compiler"
done
