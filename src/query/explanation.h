// The answer to "why is this name, symbol or member in the program, or not?".
#ifndef REGAUDIT_QUERY_EXPLANATION_H
#define REGAUDIT_QUERY_EXPLANATION_H

#include "audit/absence.h"
#include "audit/audit.h"
#include "registration/registration.h"

typedef enum Subject {
  SUBJECT_REGISTRATION,
  SUBJECT_SYMBOL,
  SUBJECT_MEMBER,
  SUBJECT_REGISTRY, // the one that a message comes from; the places are who else would fill it
  SUBJECT_MESSAGE   // one that leads to no name and no registry; the places are mere leads
} Subject;

typedef enum Presence {
  PRESENCE_KEPT,
  PRESENCE_LOST,   // an input has it, but the program does not
  PRESENCE_MISSING // no input has it
} Presence;

// One place where the name was found.
typedef struct Whereabouts {
  const char *name; // NULL if it is the explanation's own
  const char *file;
  const char *member;   // or NULL
  const char *registry; // or NULL
  SourceLine source;
  bool kept;
  Strings entries; // the whole keys of what it registers under the name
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

enum {
  SURE_DISTANCE = 1 // further off, code may read a registry for reasons of its own
};

// Where an error message comes from. Each string is NULL where it is not known.
typedef struct MessageOrigin {
  const char *message; // NULL if the user gave a name
  const char *file;
  const char *function;
  const char *registry;
  Strings entries;   // what that holds
  unsigned distance; // the calls between the function and the code that reads the registry
} MessageOrigin;

typedef struct Explanation {
  MessageOrigin origin;
  Basis basis;
  const char *name;
  Subject subject;
  Presence presence;
  bool is_partial;         // kept, but another entry under the name is lost, and missed
  const Absence *absence;  // why no initializer was seen to register it; or NULL
  VEC(Whereabouts) places; // the kept ones first
  Findings findings;       // what is wrong, with the fix, unless it is kept
  Strings fixed_command;
} Explanation;

// Suppresses the findings that neither concern `text` nor may explain its loss, ready for the fix
// planner. Once that has run, the explanation takes the others.
Explanation explain(Audit *audit, const char *text);
void explanation_take_findings(Explanation *explanation, const Audit *audit);

// The same for what is no message. If the registry of `sample`, which may be NULL, has lost the
// name, it is of no help that another has it: a schema is not its kernel.
Explanation explain_name(Audit *audit, const char *name, const Registration *sample);

// Whether an input has a registration, a symbol or a member of that name.
bool explanation_finds(Audit *audit, const char *name);

// Kept whole, and neither wiped by a later constructor nor put where the program does not look.
bool explanation_is_favourable(const Explanation *explanation);

#endif
