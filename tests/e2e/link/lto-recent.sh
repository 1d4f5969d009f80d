#!/bin/bash
# Bitcode with CFI checks is audited, and LLVM 23's symbol table is read without compiling.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs clang++-14 clang++-19 clang-23 ld.lld-14 ld.lld-19

cat >registry.h <<'C'
struct Kernel { virtual int run() = 0; };
void add(const char *name, Kernel *(*make)());
C
cat >main.cc <<'C'
#include "registry.h"
extern "C" int puts(const char *);
static struct { const char *name; Kernel *(*make)(); } table[8];
static int count;
void add(const char *name, Kernel *(*make)()) { table[count++] = {name, make}; }
int main() { for (int i = 0; i < count; i++) puts(table[i].name), table[i].make()->run(); }
C
cat >add.cc <<'C'
#include "registry.h"
struct Add : Kernel { int run() override { return 1; } };
static Kernel *make() { return new Add; }
static int registered = (add("Add", make), 0);
C
for build in '14 thin' '14 full' '19 thin'; do
  cxx=("clang++-${build% *}" -O2 "-flto=${build#* }" -fsanitize=cfi -fno-sanitize-ignorelist
    -fvisibility=hidden)
  "${cxx[@]}" -c main.cc add.cc
  rm -f libadd.a && ar rcS libadd.a add.o
  run 0 regaudit link --expect Add -- "${cxx[@]}" -fuse-ld=lld main.o add.o -o app
  is_empty stderr
  [ "$(./app)" = Add ] || fail 'Add is not registered'
  run 0 regaudit link --format json -- "${cxx[@]}" -fuse-ld=lld main.o libadd.a -o app
  json_is stderr '[.findings[].rule]' '["dropped-member"]'
  has stderr '"Add"'
done

# Each symbol in a section has a record, whose size grew in version 4 of the table.
echo 'int first(void) { return 0; } __attribute__((used)) static int kept = 1;
__attribute__((section("code"))) int second(void) { return 0; }' >plain.c
cat plain.c - >table.c <<<'__attribute__((used, section("entries"))) static void *entry = &kept;'
for kind in plain:0 table:1; do
  rm -rf "$XDG_CACHE_HOME"
  clang-23 --no-default-config -flto=thin -c "${kind%:*}.c" -o in.o
  run 0 regaudit scan in.o
  lacks stderr incomplete-audit
  [ "$(find . -path '*/regaudit/lto/*' ! -name '*trimmed*' | wc -l)" = "${kind#*:}" ] ||
    fail "$kind is not how many objects were compiled"
done
