// Watching start-up for a variable that one initializer reads and a later one constructs. To
// construct is to write a variable of one's own without reading it first; a registrar reads first,
// and so does a set-up on first use.
#ifndef REGAUDIT_REGISTRATION_EARLY_USE_H
#define REGAUDIT_REGISTRATION_EARLY_USE_H

#include "registration/runner.h"

typedef struct EarlyUse {
  Job user;
  Job constructor; // may be the same
  Target variable;
  bool is_wiped;       // the user changed it, and the constructor wrote over that
  Strings wiped_names; // within one initializer, which leaves no registration to show them
} EarlyUse;

typedef VEC(EarlyUse) EarlyUses;

typedef struct UseWatch {
  Arena *arena;
  PairMap pending; // object id -> how many of its initializers are still to run
  PairMap readers; // address of a word -> the last of a list
  PairMap known;   // (user's Initializer, address of a variable)
  EarlyUses found;
} UseWatch;

// One more initializer of the object is going to run, or has.
void use_watch_expect(UseWatch *watch, const Object *object);
void use_watch_pass(UseWatch *watch, const Object *object);

void use_watch_observe(UseWatch *watch, const Walk *walk);

#endif
