// The registrations that one side has and the other lacks.
#ifndef REGAUDIT_QUERY_DIFF_H
#define REGAUDIT_QUERY_DIFF_H

#include "audit/finding.h"

// What one program has when it runs, or what one library offers.
typedef struct Binary {
  const char *name; // without a folder or a version
  bool is_program;  // or the output of a link
  ListedRegistrations registrations;
} Binary;

typedef VEC(Binary) Binaries;

typedef struct Change {
  ListedRegistration registration;
  Strings programs; // where several are compared one by one, those that it is a change of
} Change;

typedef VEC(Change) Changes;

// Each list is sorted by registry and name.
typedef struct Diff {
  Changes added;
  Changes removed;
} Diff;

// Programs that both sides have under one name are compared with each other. The rest of each side
// counts as one, in which a registration may move between files, or be in several.
Diff diff_compare(Arena *arena, const Binaries *before, const Binaries *after);

#endif
