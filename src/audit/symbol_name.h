// Matching a symbol as a user types it: mangled, demangled, or without its parameters.
#ifndef REGAUDIT_AUDIT_SYMBOL_NAME_H
#define REGAUDIT_AUDIT_SYMBOL_NAME_H

#include "object/object.h"

// The object's definition of `typed`, or NULL.
const Global *object_find_definition(Arena *arena, Object *object, const char *typed);
const Symbol *object_find_local(Arena *arena, Object *object, const char *typed);

#endif
