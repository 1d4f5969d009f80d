#!/bin/bash
# diff shows what is gained and lost, and nothing else.
# shellcheck source=tests/lib/fixing.sh
source "$(dirname "$0")/../../lib/fixing.sh"
needs clang

for name in add mul div; do unit $name "PLUGIN($name)"; done
mkdir old new
# shellcheck disable=SC2016
beside=(-Wl,--no-as-needed '-Wl,-rpath,$ORIGIN')
gcc -shared mul.o -o old/libmul.so
list=(--format json --list-registrations)
regaudit link "${list[@]}" -o old.json -- gcc main.o registry.o add.o -Lold "${beside[@]}" -lmul -o old/app
regaudit link "${list[@]}" -o new.json -- gcc main.o registry.o add.o div.o -o new/app
ar rcs old.a add.o mul.o
ar rcs new.a div.o add.o
regaudit scan --format json -o scan.json old.a

# changes STATUS JSON OLD NEW: the names added, and those removed.
changes() {
  run "$1" regaudit diff --format json "${@:3}"
  json_is stdout '[.schema, [.added[].names[]], [.removed[].names[]]]' "[1,$2]"
}
for pair in 'old/app new/app' 'old new' 'old.a new.a' 'old.json new.json' 'old.json new/app' 'scan.json new.a'; do
  changes 1 '["div"],["mul"]' "${pair% *}" "${pair#* }"
done
changes 1 '["div"],["mul"]' - new.json <old.json
gcc main.o registry.o add.o -o less
changes 0 '["div"],[]' less new/app

# Another compiler, other file names, other addresses and no symbols.
cat registry.c main.c >all.c
clang -O2 -s -no-pie div.c add.c all.c -o other
changes 0 '[],[]' new/app other
changes 0 '[],[]' other new/app
changes 1 '["div"],["mul"]' old/app other

# A static table that one constructor fills is listed with or without its symbol.
unit table 'static struct { const char *name; int (*make)(void); } table[4];' \
  'static int make(void) { return 3; }' 'const void *rows(void) { return table; }' \
  'static void put(int i, const char *name) { table[i].name = name; table[i].make = make; }' \
  '__attribute__((constructor)) static void fill(void) { put(0, "one"); put(1, "two"); put(2, "zed"); }'
gcc main.o registry.o add.o table.o -o tabled
strip tabled -o tabled-stripped
changes 0 '[],[]' tabled tabled-stripped
changes 0 '["one","two","zed"],[]' less tabled

# A name that moves to another registry is lost from the first.
unit second 'static int (*makers[4])(void); const char *names[4]; static int count;' \
  'void second_add(const char *name, int (*make)(void)) { names[count] = name; makers[count++] = make; }' \
  'int second_run(void) { return makers[0](); }'
for name in div own; do
  unit second_$name 'void second_add(const char *, int (*)(void));' '#define plugin_register second_add' "PLUGIN($name)"
done
gcc main.o registry.o second.o second_own.o add.o div.o -o before
gcc main.o registry.o second.o second_own.o add.o second_div.o -o after
changes 1 '["div"],["div"]' before after

# In folders, one program's loss is not made up for by another.
cp less new/tool
cp new/app old/tool
changes 1 '["div"],["div","mul"]' old new
json_is stdout '[.removed[].programs[]]' '["tool","app"]'

run 1 regaudit diff old/app new/app
has stdout '- "mul"'
has stdout '+ "div"'
has stdout '1 registration removed, 1 added.'

unit odd 'static int make(void) { return 1; }' \
  '__attribute__((constructor)) static void start(void) { plugin_register("a|b<i>@c", make); }'
gcc main.o registry.o add.o odd.o -o odd
run 1 regaudit diff --format markdown odd less
has stdout '| **removed** | <code>a&#124;b&#60;i&#62;&#64;c</code> |'

# What cannot be read does not pass for something that registers nothing.
refuses() {
  run 2 regaudit diff "${@:2}"
  has stderr "$1"
}
refuses absent absent less
refuses main.c main.c less
refuses 'NEW is missing' less
head -c 1000 less >short
refuses short short less
audit -- gcc main.o registry.o -o app
refuses 'lists no registrations' report.json less
mkdir empty
refuses 'empty holds no' empty new
rm old/libmul.so
run 0 regaudit diff old/app new/app
has stdout 'libmul.so, which is not found'
