#!/bin/bash
# An error is raised exactly for those programs that die under an emulated Core 2.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs qemu-x86_64
ulimit -c 0

cat >common.h <<'C'
#include <stdio.h>
#include <stdlib.h>
#define AVX() __asm__ volatile("vzeroupper")
#define HAS_AVX() (__builtin_cpu_init(), __builtin_cpu_supports("avx"))
#define APART __attribute__((noinline))
#define INIT __attribute__((constructor)) static void init(void)
volatile int flag, rounds = 3;
C

# judge dies|lives CODE: the link and the stripped program must get the same verdict.
judge() {
  local status=0 errors=0
  printf '#include "common.h"\n%s\n' "$2" >x.c
  grep -q 'int main' x.c || echo 'int main(void) { return 0; }' >>x.c
  gcc -O2 "${options[@]}" -c x.c
  [ "$1" = lives ] || errors=1
  run 0 regaudit link --cpu core2 --fail-on never --format json --output link.json -- \
    gcc "${options[@]}" -s x.o -o app
  (qemu-x86_64 -cpu core2duo ./app || builtin exit) >/dev/null 2>&1 || status=$?
  [ $((status == 132)) = $errors ] || fail "status $status under qemu: $2"
  run 0 regaudit scan --cpu core2 --fail-on never --format json --output scan.json app
  for report in link.json scan.json; do
    [ "$(jq '[.findings[] | select(.severity != "note")] | length' $report)" = $errors ] ||
      fail "$report is wrong for: $2"$'\n'"$(cat $report)"
  done
}

options=()
judge dies 'APART void deep(void) { AVX(); } APART void near(void) { deep(); flag++; } INIT { near(); }'
json_is link.json '.findings[0].message' \
  '"the initializer init dies of an illegal instruction on core2: it runs vzeroupper (AVX) in deep"'
has link.json 'init -> near -> deep -> vzeroupper'
judge dies 'int main(void) { for (int i = 0; i < rounds; i++) puts(""); AVX(); }'
judge dies 'INIT { if (flag) { puts("a"); AVX(); } else __asm__ volatile("popcnt %%eax, %%eax" ::: "eax"); }'
judge dies 'static void g(void) {} static void *pick(void) { AVX(); return g; }
  void f(void) __attribute__((ifunc("pick"))); int main(void) { f(); }'
judge dies 'APART int r(int n) { return n ? r(n - 1) + r(flag) : 0; } INIT { flag = r(rounds); AVX(); }'
judge lives 'INIT { if (flag) AVX(); }'
json_is link.json '[.findings[].severity]' '["note"]'
judge lives 'INIT { if (!HAS_AVX()) exit(1); AVX(); }'
judge lives 'APART void check(void) { if (!HAS_AVX()) exit(1); } int main(void) { check(); AVX(); }'
judge lives 'APART void die(void) { puts("old"); exit(1); } INIT { if (!flag) die(); AVX(); }'
judge lives 'APART void step(void) { if (!rounds--) exit(0); }
  int main(void) { for (;;) { if (flag) AVX(); step(); } }'
judge lives 'void (*volatile quit)(int) = exit;
  APART void die(void) { quit(0); __builtin_unreachable(); } APART void next(void) { AVX(); } INIT { die(); }'
judge lives 'INIT { __asm__ volatile("lzcnt %%eax, %%eax" ::: "eax"); }'
has link.json 'takes for bsr'

options=(-fPIC -fno-plt -fcf-protection -fstack-protector-all)
judge dies 'APART void deep(void) { AVX(); } INIT { deep(); }'
judge lives 'INIT { if (!flag) abort(); AVX(); }'
options=(-static)
judge dies 'int main(void) { puts("start"); AVX(); }'
judge lives 'INIT { free(malloc(rounds)); puts("start"); }'
json_is link.json .findings '[]'

# Each level of optimisation gives a C++ initializer another shape.
printf '#include <immintrin.h>\n__m256 half = _mm256_set1_ps(rand());\n' >half.cc
for level in -O0 -Og -Os -O3; do
  g++ $level -mavx -fPIC -c half.cc
  g++ -shared -s half.o -o half.so
  run 1 regaudit scan --cpu core2 --format json half.o half.so
  json_is stdout '[.cpu[].loads]' '[false,false]'
done

# A call chain far deeper than any stack.
awk 'BEGIN { print ".globl main\nmain:"; for (i = 0; i < 200000; i++) print "call f" i "\nret\nf" i ":"
  print "vzeroupper\nret\n.section .note.GNU-stack" }' >deep.s
gcc -c deep.s
run 1 regaudit scan --cpu core2 deep.o
has stdout ' -> ... -> '
