# A driver also exports helpers, which share a variable with what it registers. Its plain sibling
# shows that the registry is one for factories.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  write_list; driver spi
  cat >uart.c <<'C'
#include "list.h"
static int baud = 9600;
int uart_checksum(const char *p, int n) { int s = 0; while (n--) s = s * 31 + *p++; return s; }
void uart_set_baud(int n) { baud = n < 300 ? 300 : n; }
int uart_baud(void) { return baud; }
static int probe(int id) { return id == baud; }
static struct driver self = {"uart", probe, 0};
__attribute__((constructor)) static void start(void) { driver_add(&self); }
C
  c list.c; c uart.c; c spi.c; c main.c; ar rc libdrivers.a list.o spi.o uart.o
}
link=(gcc main.o -ldrivers "${beside[@]}")
intended=(uart spi)
