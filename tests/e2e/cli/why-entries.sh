#!/bin/bash
# One name may stand for several entries. why says which are there, and which rule judged the rest.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs gcc

cat >main.c <<'C'
#include <stdio.h>
#include <string.h>
#include <stdlib.h>
static struct kernel { const char *op, *device; int (*run)(void); struct kernel *next; } *head;
void add(const char *op, const char *device, int (*run)(void)) {
  for (struct kernel *k = head; k; k = k->next)
    if (!strcmp(k->op, op) && !strcmp(k->device, device)) return;
  struct kernel *k = malloc(sizeof *k);
  *k = (struct kernel){op, device, run, head};
  head = k;
}
int main(void) { for (struct kernel *k = head; k; k = k->next) printf("%s %s\n", k->op, k->device); }
C
kernel() { # FILE OP DEVICE
  cat >"$1.c" <<C
void add(const char *, const char *, int (*)(void));
static int run(void) { return 1; }
__attribute__((constructor)) static void start(void) { add("$2", "$3", run); }
C
}
kernel add_cpu math::add CPU
kernel add_gpu math::add GPU
kernel mul_cpu math::mul CPU
kernel neg_cpu math::neg CPU
kernel plain_neg neg CPU
gcc -O2 -c ./*.c
ar rc libadd.a add_gpu.o
ar rc libmore.a mul_cpu.o plain_neg.o
line=(gcc main.o add_cpu.o neg_cpu.o libadd.a libmore.a -o app)

run 1 regaudit why math::add -- "${line[@]}"
has stdout 'is registered only in part'
has stdout '    wanted: the '
run 1 regaudit why math::add --format json -- "${line[@]}"
json_is stdout '[.status, .partial, (.places[] | [.kept, .entries[]])]' \
  '["kept",true,[true,"math::add.CPU"],[false,"math::add.GPU"]]'
mapfile -t mended < <(jq -r '.fixed_command[]' stdout)
"${mended[@]}"
[ "$(./app | sort | xargs)" = 'math::add CPU math::add GPU math::neg CPU' ] || fail "mended: $(./app)"
run 0 regaudit why math::add -- "${mended[@]}"

# A name may leave out its namespace, unless something registers it just so.
run 1 regaudit why mul -- "${line[@]}"
has stdout '"math::mul" is not registered'
has stdout 'fix: replace  libmore.a'
run 0 regaudit link --dry-run --expect add -- "${line[@]}"
for name in mul neg; do
  run 1 regaudit link --dry-run --expect $name --format json --output report -- "${line[@]}"
  json_is report '[.findings[] | select(.severity == "error") | .rule]' '["dropped-member"]'
done
