// Tables that a linker script gathers, in a file that comes without its script.
#ifndef REGAUDIT_REGISTRATION_SCRIPT_TABLE_H
#define REGAUDIT_REGISTRATION_SCRIPT_TABLE_H

#include "registration/trace.h"

// Whether another object refers to the name.
typedef struct Demand {
  bool (*is_wanted)(void *context, Name name);
  void *context;
} Demand;

// Each adds the entries that hold code.
void script_tables_of_object(Arena *arena, Scope *scope, Trace *trace, Demand demand);
void script_tables_of_image(Arena *arena, Scope *scope, Trace *trace);

#endif
