# shellcheck shell=bash
# For the cases in tests/libraries that leave tests in an archive.
source "${BASH_SOURCE%/*}/registries.sh"

# suites HEADER DEFINITION: compiles DEFINITION four times, with another word for NAME each time.
# Alpha and Beta become plain objects, and Gamma and Delta share a member of libtests.a.
suites() {
  local name
  for name in Alpha Beta Gamma; do
    printf '#include <%s>\n%s\n' "$1" "${2//NAME/$name}" >"$name.cc"
  done
  echo "${2//NAME/Delta}" >>Gamma.cc
  for name in main Alpha Beta Gamma; do cxx "$name.cc"; done
  ar rc libtests.a Gamma.o
}

observe() { ./app 2>&1 | grep -oE 'Alpha|Beta|Gamma|Delta' | sort -u; }
# shellcheck disable=SC2034
intended=(Alpha Beta Gamma Delta)
