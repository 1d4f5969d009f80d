# shellcheck shell=bash disable=SC2034,SC2154
# Three links against one framework, for the cases of tests/libraries/first-try. A framework's file
# in first_try/ sets `compiler`, `options`, `libraries` and `loss` (archive or as-needed), and has:
#
#   plugin NAME NUMBER   prints a source that registers NAME, with code that prints NUMBER
#   lookup               prints the source of lookup(name), which runs that code if NAME is known

# trial FRAMEWORK lost|doubled|healthy
trial() {
  # shellcheck source=/dev/null
  source "$(dirname "${BASH_SOURCE[0]}")/first_try/$1.sh"
  needs=("$compiler")
  intended=(Alpha Beta)
  local beta=(libbeta.a) whole=('-Wl,--whole-archive' libbeta.a '-Wl,--no-whole-archive')
  if [ "$loss" = as-needed ]; then
    beta=('-Wl,--as-needed' ./libbeta.so) whole=('-Wl,--no-as-needed' ./libbeta.so)
  fi
  case $2 in
    healthy) beta=("${whole[@]}") ;;
    doubled)
      beta=(beta.o '-Wl,--no-as-needed' ./librival.so) answers='1 2 3'
      rules=(duplicate-registration) fixable=no
      ;;
  esac
  link=("$compiler" main.o alpha.o "${beta[@]}" "${libraries[@]}" -o app)
}

answers='1 2'

compile() {
  local language=c
  [[ $compiler != *++ ]] || language=c++
  "$compiler" -w -fPIC "${options[@]}" -x $language -c - -o "$1"
}

write_main() {
  lookup
  cat <<'C'
#include <stdio.h>
int main(void) {
  const char *names[] = {"Alpha", "Beta"};
  for (int i = 0; i < 2; i++) { printf("\n%s ", names[i]); lookup(names[i]); }
  puts("");
}
C
}

# answers_alone OBJECT LINE: with no rival, the plug-in is found.
answers_alone() {
  "$compiler" main.o "$1" "${libraries[@]}" -o control
  ./control | grep -x "$2" >/dev/null
}

build() {
  write_main | compile main.o
  plugin Alpha 1 | compile alpha.o
  plugin Beta 2 | compile beta.o
  answers_alone beta.o 'Beta 2'
  ar rcs libbeta.a beta.o
  "$compiler" -shared beta.o "${libraries[@]}" -o libbeta.so
  [ "$answers" = '1 2 3' ] || return 0
  plugin Beta 3 | compile rival.o
  answers_alone rival.o 'Beta 3'
  "$compiler" -shared rival.o "${libraries[@]}" -o librival.so
}

# A name counts if the program reaches every plug-in that was written under it.
observe() {
  ./app >printed 2>complaints
  if grep -qx 'Alpha 1' printed; then echo Alpha; fi
  if grep -q '^Beta .*2' printed && { [ "$answers" = '1 2' ] || grep -q '^Beta .*3' printed; }; then echo Beta; fi
}
