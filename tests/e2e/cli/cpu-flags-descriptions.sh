#!/bin/bash
# Every sample description gives its flags, however it was saved, quoted or wrapped.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"

gives() {
  run 0 regaudit cpu-flags -
  [ "$(cat stdout)" = "$flags" ] || fail "$file, $1: $(cat stdout), not $flags"
}

while IFS=$'\t' read -r file flags; do
  path=$top/tests/cpu/descriptions/$file
  gives plain <"$path"
  { printf '\xef\xbb\xbf'; sed 's/$/\r/' "$path"; } | gives 'CRLF and a BOM'
  iconv -f UTF-8 -t UTF-16 "$path" | gives UTF-16
  tr '[:lower:]' '[:upper:]' <"$path" | gives 'upper case'
  cat "$path" "$path" | gives twice
  fold -s -w 72 "$path" | sed 's/^/> > /' | gives 'quoted in mail'
  fold -w 57 "$path" | gives 'wrapped inside words'
  {
    echo 'Hi, it dies with -mavx2 and -march=haswell, so I think avx512f is missing...'
    echo 'me@old:~$ lscpu; gcc -### -march=native -E -'
    cat "$path"
    echo 'Needs AVX2'
    echo 'It was compiled to use: SSE4.1 SSE4.2 AVX AVX2 AVX512F FMA'
  } | gives 'a prompt and prose'
done < <(tail -n +2 "$top/tests/cpu/descriptions/expected.tsv")
