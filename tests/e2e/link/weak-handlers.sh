#!/bin/bash
# A weak handler that loses to a weak default is reported; a default that loses to another is not.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs gcc

cat >vectors.c <<'C'
#include <stdio.h>
void unexpected(void) { BODY; }
void dma_handler(void) __attribute__((weak, alias("unexpected")));
void usb_handler(void) __attribute__((weak, alias("unexpected")));
void (*volatile vectors[])(void) = {dma_handler, usb_handler};
void dma_begin(void);
int main(void) { dma_begin(); vectors[0](); }
C
handler='int puts(const char *); __attribute__((weak)) void dma_handler(void) { puts("dma"); }'
echo "$handler void dma_begin(void) {}" >dma.c
echo "$handler" >alone.c
echo "$handler void unused(void) {}" >unused.c
echo '__attribute__((weak)) void dma_handler(void) {} void dma_begin(void) {}' >idle.c
gcc -O1 -c dma.c alone.c unused.c idle.c
gcc -O1 -DBODY= -c vectors.c
gcc -O1 -DBODY='puts("unexpected")' -c vectors.c -o loud.o
for name in dma alone unused; do ar rcs lib$name.a $name.o; done

# check FINDINGS PRINTED INPUT...
check() {
  run 0 regaudit link --format json --output report.json -- gcc "${@:3}" -o app
  json_is report.json '[.findings[] | [.rule, .member] + .names]' "$1"
  [ "$(./app)" = "$2" ] || fail "it prints $(./app)"
}
check '[["dropped-section","dma.o","dma_handler"]]' '' vectors.o libdma.a
check '[["dropped-section","dma.o","dma_handler"]]' unexpected loud.o libdma.a
check '[["dropped-member","alone.o","dma_handler"]]' '' vectors.o idle.o libalone.a
check '[]' dma dma.o vectors.o
check '[]' dma dma.o loud.o
check '[]' '' vectors.o idle.o libunused.a
