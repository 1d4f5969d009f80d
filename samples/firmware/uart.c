#include "driver.h"

static int probe(void) {
  console_print("uart is up\n");
  return 0;
}

DRIVER(uart, probe);
