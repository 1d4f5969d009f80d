#!/bin/bash
# The samples under make: the printed line of the Makefile mends each.
# shellcheck source=tests/lib/build_systems.sh
source "$(dirname "$0")/../../lib/build_systems.sh"
needs make g++ ld.lld
audit='AUDIT=regaudit link --fail-on warning --'

# The line that follows the comment which matches.
line_after() { grep -A 1 -E -- "$1" "$log" | tail -n 1 | sed 's/^ *//' | grep . || fail "no edit:"$'\n'"$(cat "$log")"; }

mend() {
  cd "$scratch/samples/$1"
  builds 2 make "$audit"
  builds 2 make "$audit"
  local number
  number=$(printed "$log" 'Makefile:[0-9]+ becomes' | tr -dc 0-9)
  printf '\t%s\n' "$(line_after 'Makefile:[0-9]+ becomes')" >edit
  sed -i -e "${number}r edit" -e "${number}d" Makefile
  builds 0 make "$audit"
  prints "$2" ./app
}

mend kernels 'Mul(6, 7)'
mend plugins 'flac: lossless'

cd "$scratch/samples/table"
builds 2 make "$audit"
has "$log" dropped-section
has "$log" nostart-stop-gc

# An archive that reaches the line as a prerequisite.
cd "$scratch/samples/kernels"
recipe() { printf 'app: main.o libkernels.a\n\t$(AUDIT) $(CXX) %s -o $@\n' "$1" >Makefile; }
rm app
recipe '$^'
builds 2 make "$audit"
recipe "$(line_after 'in place of \$\^')"
builds 0 make "$audit"
prints 'Mul(6, 7)' ./app
