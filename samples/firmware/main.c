#include "driver.h"

extern const struct driver drivers_start[], drivers_end[];

int main(void) {
  console_print("probing the drivers\n");
  for (const struct driver *driver = drivers_start; driver < drivers_end; driver++)
    driver->probe();
  return 0;
}
