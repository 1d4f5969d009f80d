// The answer to "why is this name, symbol or member in the program, or not?".
#ifndef REGAUDIT_QUERY_EXPLANATION_H
#define REGAUDIT_QUERY_EXPLANATION_H

#include "audit/audit.h"

typedef enum Subject {
  SUBJECT_REGISTRATION,
  SUBJECT_SYMBOL,
  SUBJECT_MEMBER
} Subject;

typedef enum Presence {
  PRESENCE_KEPT,
  PRESENCE_LOST,   // an input has it, but the program does not
  PRESENCE_MISSING // no input has it
} Presence;

// One place where the name was found.
typedef struct Whereabouts {
  const char *file;
  const char *member;   // or NULL
  const char *registry; // or NULL
  SourceLine source;
  bool kept;
  Strings reasons; // if kept, the chain of references back to a root; else why it is not
} Whereabouts;

typedef enum BasisKind {
  BASIS_COMMAND, // the link that the user gave
  BASIS_BUILD,   // the program's link, from its build folder
  BASIS_PROGRAM  // the linked program, and the libraries nearby
} BasisKind;

// What an answer rests on.
typedef struct Basis {
  BasisKind kind;
  const char *folder; // from which paths start; NULL for the current one
  Strings remarks;
} Basis;

typedef struct Explanation {
  Basis basis;
  const char *name;
  Subject subject;
  Presence presence;
  VEC(Whereabouts) places; // the kept ones first
  Findings findings;       // what is wrong, with the fix, unless it is kept
  Strings fixed_command;
} Explanation;

// Suppresses the findings that neither concern `name` nor may explain its loss, ready for the fix
// planner. Once that has run, the explanation takes the others.
Explanation explain(Audit *audit, const char *name);
void explanation_take_findings(Explanation *explanation, const Audit *audit);

// Kept, and neither wiped by a later constructor nor put where the program does not look.
bool explanation_is_favourable(const Explanation *explanation);

#endif
