// Whether initializers would do in another order what they did in this one. A fix that links an
// archive whole shuffles hundreds of them and adds a few, and running them all again for each
// edited line would cost several times the audit itself.
//
// Registrars may fill a registry in any order. What must stay as it was is which comes first of an
// initializer that constructs a variable and one that reads it: see early_use.h.
#ifndef REGAUDIT_REGISTRATION_PRECEDENCE_H
#define REGAUDIT_REGISTRATION_PRECEDENCE_H

#include "registration/element.h"

typedef struct VariableUse {
  Address start;
  uint64_t size;
  const Initializer *initializer;
} VariableUse;

typedef struct Precedences {
  Arena *arena;
  VEC(VariableUse) reads;
  VEC(VariableUse) constructions;
} Precedences;

// Initializer -> its StartupStep, in one StartupOrder.
typedef PairMap Schedule;

void precedences_observe(Precedences *precedences, const Walk *walk);

// An initializer that is not in `before` was tried at the end, after all that it needs.
bool precedences_hold(Precedences *precedences, const Schedule *before, const Schedule *after);

#endif
