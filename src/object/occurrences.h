// Which relocatable objects define or refer to a name, among those whose globals have been read.
// The index belongs to the loader, so all simulations of a link share it.
#ifndef REGAUDIT_OBJECT_OCCURRENCES_H
#define REGAUDIT_OBJECT_OCCURRENCES_H

#include "object/object.h"

typedef struct Occurrences Occurrences;

// for (Occurrence at = occurrence_first(loader, name); at.global; at = occurrence_next(at))
typedef struct Occurrence {
  Object *object;
  const Global *global; // NULL after the last
  const Occurrences *index;
  uint32_t next;
} Occurrence;

Occurrence occurrence_first(Loader *loader, Name name);
Occurrence occurrence_next(Occurrence occurrence);

// For object_globals() alone.
void occurrences_add(Object *object);

#endif
