// Which shared libraries must start with the program for the answers to be right.
#ifndef REGAUDIT_REGISTRATION_PACE_H
#define REGAUDIT_REGISTRATION_PACE_H

#include "registration/image.h"

// By unit.
bool *pace_find_eager(Arena *arena, Link *link, bool (*is_ignored)(const Unit *unit));

typedef struct Pacing {
  Arena *arena;
  Link *link;
  Scope *scope;
  Images *images;
  bool *is_eager;
  void *context;
  const Trace *(*trace_of)(void *context, const Unit *unit); // NULL unless it has run
} Pacing;

// Makes eager each large library that registers a name which another module does too, so that what
// then happens can be seen. False if there is none.
bool pace_add_clashing(const Pacing *pacing);

// A library and all that it needs, breadth first.
Units unit_closure(Arena *arena, const Link *link, const Unit *library);

#endif
