#include "driver.h"

static int probe(void) {
  console_print("spi is up\n");
  return 0;
}

DRIVER(spi, probe);
