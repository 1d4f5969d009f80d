#!/bin/bash
# A report does not depend on the locale, which the linker still gets.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
# shellcheck source=tests/lib/kernels.sh
source "$top/tests/lib/kernels.sh"
needs localedef
make_kernels
kernel accent 'Größe_I'
ar rcs libkernels.a accent.o

# Turkish has another case for "I", and translations of binutils.
mkdir locales
localedef -i tr_TR -f ISO-8859-9 locales/turkish
turkish=(env LOCPATH="$PWD/locales" LC_ALL=turkish LANGUAGE=tr)

for format in text json html; do
  rm -rf .cache
  run 0 "${turkish[@]}" regaudit link --format $format --output abroad -- "${losing[@]}"
  run 0 env LC_ALL=C regaudit link --format $format --output at-home -- "${losing[@]}"
  cmp abroad at-home
  has abroad 'Größe_I'
done

run 1 "${turkish[@]}" gcc absent.o
mv stderr bare
run 1 "${turkish[@]}" regaudit link -- gcc absent.o
cmp stderr bare
