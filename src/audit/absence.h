// Why no initializer on the line was seen to register a name. `--expect` and `why` give the same
// account, and only the last of these causes is beyond doubt.
#ifndef REGAUDIT_AUDIT_ABSENCE_H
#define REGAUDIT_AUDIT_ABSENCE_H

#include "audit/survey.h"

typedef enum AbsenceKind {
  ABSENCE_LATE,       // the program registers it after main has started
  ABSENCE_ALIAS,      // a running registry holds the text, and nothing showed whether it is a key
  ABSENCE_UNCALLED,   // a function would register it
  ABSENCE_UNRESOLVED, // an initializer could not be followed to its end
  ABSENCE_NOWHERE
} AbsenceKind;

typedef struct Absence {
  AbsenceKind kind;
  const char *detail; // a sentence about "it", or NULL
  const char *advice; // or NULL
} Absence;

// Whether the running program has the name all the same.
static inline bool absence_is_harmless(Absence absence) {
  return absence.kind == ABSENCE_LATE || absence.kind == ABSENCE_ALIAS;
}

// The registered names, kept or not, that are `name` in some namespace. A source says "add" where
// the registry holds "aten::add".
Strings absence_qualified_names(Survey *survey, const char *name);

// This searches the code of the whole line.
Absence absence_explain(Survey *survey, const char *name);

// This does not, and so finds no function but main. It takes constant time after its first call.
Absence absence_explain_briefly(Survey *survey, const char *name);

#endif
