#!/bin/bash
# A text file may be a pipe. One without a writer, a folder or an endless device is a clear error.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
# shellcheck source=tests/lib/kernels.sh
source "$top/tests/lib/kernels.sh"
make_kernels

# refused CAUSE WORD...: in a folder of its own, so that all can wait at once.
refused() (
  cd "$(mktemp -d -p .)"
  run 2 timeout 60 regaudit "${@:2}"
  has stderr "$1"
)

refused_everywhere() {
  local file=$1 cause=$2 option
  for option in --expect-file= --baseline= --owners= --cpu=@; do
    refused "$cause" link --dry-run "$option$file" -- ld ../main.o &
    jobs+=($!)
  done
  for command in report cpu-flags; do
    refused "$cause" "$command" "$file" &
    jobs+=($!)
  done
}

jobs=()
mkfifo forsaken late
mkdir folder folder.a
refused_everywhere ../forsaken 'forsaken: it is a pipe, and nothing opened it for writing'
refused_everywhere /dev/zero '/dev/zero: it is larger than the limit'
refused 'folder: Is a directory' link --baseline ../folder -- ld ../main.o
refused 'folder holds no .json report' report ../folder

for input in forsaken folder.a; do
  for word in "$input" "@$input" "-Wl,@$input" "-Wl,-T,$input"; do
    run 1 timeout 60 regaudit link --dry-run --fail-on warning -- gcc main.o "$word"
    has stderr "$input: warning: not audited"
  done
done

# This writer takes longer than a missing one is waited for.
run 1 regaudit link --dry-run --expect-file <(sleep 4; echo Mul) -- "${losing[@]}"
has stderr 'error: "Mul"'
run 0 regaudit link --dry-run --expect-file <(true) -- "${losing[@]}"
echo Add >late &
run 1 regaudit link --dry-run --expect-file late -- "${losing[@]}"
has stderr 'error: "Add"'
for job in "${jobs[@]}"; do wait "$job"; done
