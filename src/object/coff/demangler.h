// What the two halves of the Microsoft demangler share. Names hold types and types hold names.
//
// Each function consumes a part of the input and returns its text. After a failure the input is
// at its end, so every loop stops and no caller needs to check.
#ifndef REGAUDIT_OBJECT_COFF_DEMANGLER_H
#define REGAUDIT_OBJECT_COFF_DEMANGLER_H

#include "object/coff/demangle.h"

enum {
  BACK_REFERENCES = 10
};

// A digit stands for an earlier name or parameter type. Each template starts afresh.
typedef struct Recalled {
  const char *items[BACK_REFERENCES];
  size_t count;
} Recalled;

typedef struct Demangler {
  Arena *arena;
  const char *at;
  Recalled names;
  Recalled types;
  size_t produced;
  unsigned depth;
  bool failed;
} Demangler;

const char *demangler_fail(Demangler *demangler);
bool demangler_take(Demangler *demangler, const char *prefix);

// Fails at the end of the input.
char demangler_next(Demangler *demangler);

// Fails once too much text has been made: back references let a short name expand without bound.
const char *demangler_text(Demangler *demangler, const char *format, ...) PRINTF_LIKE(2, 3);

// Fails, and gives false, past the deepest nesting. Otherwise decrement `depth` afterwards.
bool demangler_descend(Demangler *demangler);

// What a digit at the input stands for; NULL if there is no digit.
const char *demangler_recall(Demangler *demangler, const Recalled *recalled);

const char *demangler_number(Demangler *demangler);
const char *demangler_type_name(Demangler *demangler);
const char *demangler_symbol(Demangler *demangler, Detail detail);

// demangle_types.c
const char *demangler_type(Demangler *demangler);
const char *demangler_template_arguments(Demangler *demangler);

// What follows a symbol's name. Gives "(parameters)" for a function and "" for a variable.
const char *demangler_encoding(Demangler *demangler, const char **result);

#endif
