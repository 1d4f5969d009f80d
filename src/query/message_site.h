// Finding the code that writes an error message. A message is made of fixed wording and of values:
//
//   12:00:01 Unknown codec: 'gzip' (2 are known)     printf("Unknown codec: '%s' (%d are known)",
//   ..)
//            ----------------    --- -----------
//
// So the pieces of it that the program holds are sought, and then the functions that use them.
#ifndef REGAUDIT_QUERY_MESSAGE_SITE_H
#define REGAUDIT_QUERY_MESSAGE_SITE_H

#include "audit/survey.h"
#include "code/atom.h"

typedef struct MessageSite {
  const Unit *unit;
  Target function;
  bool *is_wording; // for each byte of the message: this function holds it
  size_t length;    // how many it holds
} MessageSite;

typedef VEC(MessageSite) MessageSites;

// The functions of the running program that hold two words in a row, or more; the fullest first.
MessageSites message_sites(Survey *survey, const char *message);

// The native code of a unit that runs and is the user's; else NULL.
Object *running_code(Survey *survey, const Unit *unit);

#endif
