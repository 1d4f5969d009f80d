// Each driver puts one entry in a section .drivers.NAME. The linker script gathers the entries into
// a table, and marks its ends with drivers_start and drivers_end.
#ifndef DRIVER_H
#define DRIVER_H

struct driver {
  const char *name;
  int (*probe)(void);
};

#define DRIVER(id, probe)                                                                          \
  __attribute__((used, section(".drivers." #id))) static const struct driver entry_##id = {#id,    \
                                                                                           probe}

void console_print(const char *text);

#endif
