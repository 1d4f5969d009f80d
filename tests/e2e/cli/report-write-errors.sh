#!/bin/bash
# A report or baseline is written whole or not at all, and a failure is exit 2.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
# shellcheck source=tests/lib/kernels.sh
source "$top/tests/lib/kernels.sh"
make_kernels

run 2 regaudit link --output /dev/full -- "${losing[@]}"
has stderr 'cannot write /dev/full: No space left'
run 2 regaudit link --dry-run --output absent/report -- "${losing[@]}"
has stderr 'cannot write absent/report'
run 2 regaudit link -o main.o -- "${losing[@]}"
has stderr 'the report would overwrite main.o'
cp libkernels.a spare.a
run 2 regaudit link -o ./libkernels.a -- "${losing[@]}"
run 2 regaudit why Add -o libkernels.a -- "${losing[@]}"
run 2 regaudit scan -o libkernels.a add.o
has stderr 'the report would overwrite libkernels.a, which is not a text file'
cmp libkernels.a spare.a
run 2 regaudit link -o a.out -- gcc main.o add.o
[ "$(./a.out)" = Add ] || fail 'the report took the place of the program'
run 2 regaudit link --dry-run --output-dir main.c/audits -- "${losing[@]}"
has stderr 'cannot create main.c/audits: Not a directory'
longest=$(printf 'x%.0s' {1..255})
run 0 regaudit scan -o "$longest" main.o add.o
has "$longest" '"Add"'

run 0 regaudit link --dry-run --format json --output saved.json -- "${losing[@]}"
run 0 python3 -c 'import os, subprocess, sys
reader, writer = os.pipe()
os.close(reader)
assert subprocess.call(sys.argv[1:], stdout=writer) == 2' regaudit report saved.json
has stderr 'Broken pipe'

# A size limit stands in for a disk that fills up midway.
mkdir out
echo earlier >out/report.html
for i in $(seq 100); do echo "init-order lib$i.a * *"; done >out/baseline
cp -r out before
run 2 bash -c 'ulimit -f 1; regaudit report --format html --output out/report.html saved.json'
run 2 bash -c 'ulimit -f 1; regaudit report --write-baseline out/baseline saved.json'
diff -r before out
