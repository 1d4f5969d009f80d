// The variables that some code may have looked at before it wrote a message, nearest first.
//
// The look-up that failed is seldom far away. It is in the function itself, or in one that it calls
// (`if (!find(name)) puts(...)`), or in its caller, as when the message is thrown from a helper or
// from the cold part of a function.
#ifndef REGAUDIT_QUERY_VICINITY_H
#define REGAUDIT_QUERY_VICINITY_H

#include "query/message_site.h"

typedef struct Vicinity {
  Survey *survey;
  const MessageSite *site;
  unsigned distance; // in calls
  Targets functions; // those at that distance
  Targets callers;   // those of them that lead to the site
  Targets variables; // all that they mention, but for code
  PairMap seen;
} Vicinity;

// At distance 0.
Vicinity vicinity_of(Survey *survey, const MessageSite *site);

// Goes one call further. False where that is too far to mean anything.
bool vicinity_widen(Vicinity *vicinity);

// How many bytes lie between the registration's registry and the nearest of the variables, if one
// of them is that registry or could be a part of it; else SIZE_MAX.
size_t vicinity_gap(const Vicinity *vicinity, const Registration *registration);

#endif
