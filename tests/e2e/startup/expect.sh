#!/bin/bash
# --expect and --expect-file make an error of a name that is lost, only looked up, or never
# instantiated. A registration with two names counts once.
source "$(dirname "$0")/../../lib/base.sh"
source "$top/tests/lib/registries.sh"

cat >test.h <<'C'
bool add(const char *suite, const char *name, void (*run)());
bool has(const char *name);
#define TEST(suite, name) static bool name = add(#suite, #name, [] {})
C
cat >main.cc <<'C'
#include "test.h"
static struct { const char *suite, *name; void (*run)(); } all[128];
static int count;
bool add(const char *suite, const char *name, void (*run)()) { all[count++] = {suite, name, run}; return true; }
bool has(const char *name) { return count && !__builtin_strcmp(all[count - 1].name, name); }
int main() { return !count; }
C
cat >kept.cc <<'C'
#include "test.h"
TEST(Text, joins);
static bool looked_up = has("sought");
template <class T> struct Typed { static inline bool added = add("Typed", "unused", [] {}); };
Typed<int> typed;
C
printf '#include "test.h"\nTEST(Math, adds);\nTEST(Math, halves);\n' >math.cc
cxx main.cc kept.cc math.cc
ar rc libmath.a math.o
line=(g++ main.o kept.o libmath.a -o app)

run 0 regaudit link --expect joins --expect Text.joins -- "${line[@]}"
has stderr 'warning: 2 registrations never run'
has stderr '"Math.halves"'

printf '# tests\r\n\r\nMath.adds\r\n  sought # a lookup\r\nunused\r\nunused' >names
run 1 regaudit link --expect-file names --format json --output report -- "${line[@]}"
json_is report '[.findings[] | select(.severity == "error") | [.rule, .names[-1]]] | sort' \
  '[["dropped-member","adds"],["missing-registration","sought"],["missing-registration","unused"]]'
[ ! -e app ] || fail 'the output was left'
run 1 regaudit report report
has stdout '"Math.adds" is never registered'

run 2 regaudit link --expect-file absent -- "${line[@]}"
has stderr absent

# Long lists are looked up, not compared pair by pair, and only the first names get spellings.
{
  echo '#include "test.h"'
  seq -f 'TEST(Many, op%03g);' 100
} >many.cc
cxx many.cc
{ seq -f 'Many.op%03g' 100; seq -f 'oq%03g' 100; } >names
run 1 regaudit link --dry-run --expect-file names --format json --output report -- g++ main.o many.o
json_is report '[.findings[] | .names[0][:2]] | [length, unique]' '[100,["oq"]]'
json_is report '[.findings[] | select(.details | length > 0)] | length' 20
