// No option asks for a member that has no symbol of its own. A repair therefore copies such members
// into an excerpt: a small archive of the same file name, which is linked whole beside the
// original. In a trial, a linked copy stands for its original.
#ifndef REGAUDIT_FIX_EXCERPT_H
#define REGAUDIT_FIX_EXCERPT_H

#include "base/pair_map.h"
#include "link/link.h"

typedef VEC(const Unit *) UnitList;

typedef struct Excerpts {
  Arena *arena;
  const char *folder;
  PairMap originals; // from a copy's Member to the Unit that it is a copy of
} Excerpts;

// Writes the excerpt of these members of one archive. Its path, or NULL if it cannot be written.
const char *excerpt_write(Excerpts *excerpts, const Link *link, const UnitList *members);

// The unit that `unit` is a copy of, or else `unit` itself. `excerpts` may be NULL.
const Unit *excerpt_original(const Excerpts *excerpts, const Unit *unit);

#endif
