// The forms that a name takes in memory. Each function gives the text, or NULL if none is there.
#ifndef REGAUDIT_STARTUP_LITERAL_H
#define REGAUDIT_STARTUP_LITERAL_H

#include "startup/memory.h"

// A string literal, as opposed to a constant struct whose first bytes could be read as one.
// `address` is static, and `symbol` covers it or is NULL.
const char *literal_at(Memory *memory, Value address, const Symbol *symbol);

// libc++ keeps a short string in the object, after a byte that holds twice its length.
const char *literal_in_short_string(Memory *memory, Value address);

// That, or a character array among the fields of an object.
const char *literal_in_fields(Memory *memory, Value address);

#endif
