// The registrations that one finding is about, gathered one by one.
#ifndef REGAUDIT_RULES_ROSTER_H
#define REGAUDIT_RULES_ROSTER_H

#include "audit/finding.h"
#include "base/map.h"
#include "registration/registration.h"

typedef struct Roster {
  Strings names;
  Strings entries;
  Map known_names;
  Map known_entries;
} Roster;

// `names` are those of the registration's that the finding may list.
void roster_add(Arena *arena, Roster *roster, const Registration *registration,
                const Strings *names);

// Sets the finding's names and entries. Its message becomes '"a" is ' or the like, then
// `predicate`.
void roster_fill(Arena *arena, const Roster *roster, Finding *finding, const char *predicate);

#endif
