// The registrations that one finding is about, gathered one by one.
#ifndef REGAUDIT_RULES_FINDING_NAMES_H
#define REGAUDIT_RULES_FINDING_NAMES_H

#include "audit/finding.h"
#include "base/map.h"
#include "registration/registration.h"

typedef struct FindingNames {
  Strings names;
  Strings entries;
  Map known_names;
  Map known_entries;
} FindingNames;

// `names` are those of the registration's that the finding may list.
void finding_names_add(Arena *arena, FindingNames *listed, const Registration *registration,
                       const Strings *names);

// Sets the finding's names and entries. Its message becomes '"a" is ' or the like, then
// `predicate`.
void finding_names_fill(Arena *arena, const FindingNames *listed, Finding *finding,
                        const char *predicate);

#endif
