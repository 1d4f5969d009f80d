// Reading registrations without running anything, from what relocations point at. That is all there
// is to a table entry. For an initializer it is a guess, and the last resort: on a processor that
// has no emulator, or where the run needs code that is not at hand.
#ifndef REGAUDIT_REGISTRATION_RELOCATIONS_H
#define REGAUDIT_REGISTRATION_RELOCATIONS_H

#include "registration/trace.h"

void relocations_read_initializer(Arena *arena, Scope *scope, Trace *trace,
                                  const Initializer *initializer);

// All its initializers, which may be none.
Trace *relocations_read_object(Arena *arena, Scope *scope, Object *object);

// ---- table.c

// What some addresses lead to, nearest first.
typedef struct Clues {
  Arena *arena;
  Scope *scope;
  Registration *registration; // gets the code and the objects
  Strings texts;
} Clues;

void clues_add(Clues *clues, Target target);

// Chooses the registration's name among the texts.
void clues_name(Clues *clues);

// Adds the entries of a section that the program walks as the table `name`.
void trace_table(Arena *arena, Scope *scope, Trace *trace, uint32_t section, const char *name);

void trace_table_entry(Arena *arena, Scope *scope, Trace *trace, Extent entry, const char *table);

// Where nothing shows that a table is walked, only entries with code count. This takes the others
// out, from registration `first` on.
void trace_drop_codeless(Trace *trace, size_t first);

// Whether a section holds what a compiler's instrumentation says about each function.
bool section_is_instrumentation(const Section *section);

#endif
