// What brought a unit into the link, in words.
#ifndef REGAUDIT_AUDIT_PROVENANCE_H
#define REGAUDIT_AUDIT_PROVENANCE_H

#include "link/link.h"

// One step, such as "libx.a(m.o) is linked because main.o refers to f".
const char *provenance_step(Arena *arena, const Link *link, const Unit *unit);

// Every step from `unit` back to something that stands on the line.
Strings provenance_chain(Arena *arena, const Link *link, const Unit *unit);

// The module whose dlopen fails, if that is what would have loaded the unit; or NULL.
const Unit *provenance_failed_module(const Link *link, const Unit *unit);

#endif
