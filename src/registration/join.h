// One registration is counted once, however many containers it went into: a vector for the order,
// a map for the name, another for the type.
#ifndef REGAUDIT_REGISTRATION_JOIN_H
#define REGAUDIT_REGISTRATION_JOIN_H

#include "registration/entry.h"

// Also names what has no name of its own after the key that was looked up to place it, and finds
// each entry's site and the variable that keeps its result.
void entries_join(Walk *walk, Entries *entries);

// Gives `into` what `from` has and it lacks.
void registration_merge(Arena *arena, Registration *into, const Registration *from);

#endif
