// Every object that uses an inline or template function carries its own copy, compiled with its
// own flags, and the linker keeps the first. If that one came from a file built for a newer CPU,
// baseline code calls it too. No walk from an initializer sees this, as dispatch hides the call.
#ifndef REGAUDIT_CODE_CPU_COPIES_H
#define REGAUDIT_CODE_CPU_COPIES_H

#include "code/cpu_walk.h"

typedef struct WrongCopy {
  const Unit *keeper; // whose copy is used
  const Unit *caller; // whose own copy the CPU could have run
  Target function;    // the keeper's
  CpuWitness fault;
} WrongCopy;

typedef VEC(WrongCopy) WrongCopies;

// Those of one caller are consecutive.
WrongCopies cpu_wrong_copies(Arena *arena, Scope *scope, const CpuDecoder *decoder, Link *link,
                             FeatureSet features);

#endif
