#!/bin/bash
# A dropped member that other code calls by name is passed over without a walk. That must hide nothing.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
# shellcheck source=tests/lib/registries.sh
source "$top/tests/lib/registries.sh"
needs gcc

write_list
# work NAME: an exported function that is much larger than any initializer here.
work() { echo "int $1(volatile int *x) { $(printf '*x += *x * %d; ' {2..60}) return *x; }"; }
losses='[.findings[] | select(.severity != "note") | [.severity, .member] + .names]'
audit() { run 0 regaudit link --dry-run --fail-on never --format json "$@" -- gcc main.o list.o libk.a -o app; }
build() {
  gcc -O2 -c main.c list.c "${@/%/.c}"
  rm -f libk.a
  ar rcs libk.a "${@/%/.o}"
}

driver codec
work decode >>codec.c
echo 'int decode(volatile int *); int play(int x) { return decode(&x); }' >player.c
build codec player
audit
json_is stderr "$losses" '[]'
audit --expect codec
json_is stderr "$losses" '[["error","codec.o","codec"]]'
audit --list-registrations
json_is stderr '[.registrations[] | [.member, .kept] + .names]' '[["codec.o",false,"codec"]]'

# The initializer is small, but another member hands the large function over on its behalf.
{
  work decode
  echo 'void enrol(void); __attribute__((constructor)) static void start(void) { enrol(); }'
} >codec.c
cat >enrol.c <<'C'
#include "list.h"
int decode(int);
static struct driver self = {"codec", decode, 0};
void enrol(void) { driver_add(&self); }
C
build codec enrol
audit
json_is stderr "$losses" '[["warning","codec.o","codec"]]'

# Its drivers call a bus by name, and its functions for them outweigh what it hands over.
{
  work transfer
  cat <<'C'
#include "list.h"
static struct driver *drivers;
void bus_add(struct driver *driver) { driver->next = drivers; drivers = driver; }
static int scan(int id) {
  for (struct driver *each = drivers; each; each = each->next)
C
  echo "    $(printf 'id += each->probe(id + %d), ' {1..20}) id++;"
  cat <<'C'
  return id;
}
static struct driver self = {"bus", scan, 0};
__attribute__((constructor)) static void start(void) { driver_add(&self); }
C
} >bus.c
driver disk
sed -i 's/{ driver_add(/{ void bus_add(struct driver *); bus_add(/' disk.c
build bus disk
audit
json_is stderr "$losses" '[["warning","bus.o","bus"],["warning","disk.o","disk"]]'
