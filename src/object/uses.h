// The symbols that a growing set of one object's sections refer to, each listed once. Garbage
// collection needs no more than this of millions of relocations, so they are not kept as
// References.
#ifndef REGAUDIT_OBJECT_USES_H
#define REGAUDIT_OBJECT_USES_H

#include "object/object.h"

struct Uses {
  uint32_t *symbols; // in Contents.symbols
  size_t count;
  bool *listed; // by symbol
};

Uses uses_create(Arena *arena, Object *object);

// Appends the symbols that `section` is the first to refer to.
void uses_add_section(Uses *uses, Object *object, uint32_t section);

void uses_clear(Uses *uses);

// Without a branch, which would be mispredicted half of the time.
static inline void uses_add(Uses *uses, uint32_t symbol) {
  uses->symbols[uses->count] = symbol;
  uses->count += !uses->listed[symbol];
  uses->listed[symbol] = true;
}

#endif
