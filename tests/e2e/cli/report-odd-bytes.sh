#!/bin/bash
# Any bytes in a name or a path stay text in every format, and the fix can still be run.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
# shellcheck source=tests/lib/kernels.sh
source "$top/tests/lib/kernels.sh"
make_kernels

kernel odd '<script>\033[2J\377\342\200\256&'
library=$'lib "odd", it\'s \xff\xc3\xa9.a'
ar rcs "$library" odd.o
link=(gcc main.o "$library" -o app)

for format in text json sarif html; do
  run 0 regaudit link --dry-run --format $format --output "report.$format" -- "${link[@]}"
  iconv -f UTF-8 -t UTF-8 "report.$format" >/dev/null
  lacks "report.$format" $'\e'
  lacks "report.$format" $'\xe2\x80\xae'
done
run 0 regaudit report --format json report.json
cp stdout merged.json

eval "gcc main.o $(sed -n 's/^ *with  *//p' report.text) -o app"
./app >registered
has registered '<script>'
rm app
python3 -c 'import json, subprocess
subprocess.check_call(json.load(open("merged.json"))["reports"][0]["fixed_command"])'
./app | cmp - registered

run 0 regaudit link --dry-run --write-baseline accepted -- "${link[@]}"
run 0 regaudit report --fail-on warning --baseline accepted report.json
lacks stdout stale

kernel tag '<script>alert(1)</script>'
ar rcs libtag.a tag.o
run 0 regaudit link --dry-run --format html --output tag.html -- gcc main.o libtag.a
has tag.html '&lt;script&gt;alert(1)'
lacks tag.html '<script>alert'
