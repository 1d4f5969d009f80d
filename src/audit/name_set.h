// The names that a user asks about, indexed so that one pass over the registrations answers for
// all of them. A list of a framework's operators has thousands.
#ifndef REGAUDIT_AUDIT_NAME_SET_H
#define REGAUDIT_AUDIT_NAME_SET_H

#include "audit/survey.h"

typedef struct NameSet {
  Strings names; // in the order given, each once
  Map by_text;
  size_t longest;
} NameSet;

void name_set_add(Arena *arena, NameSet *set, const char *name);

// Those of the names that the registration matches. One may be listed more than once.
Strings name_set_matches(Arena *arena, const NameSet *set, const Registration *registration);

#endif
