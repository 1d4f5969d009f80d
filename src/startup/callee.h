// What is known of each function that start-up code calls, worked out once and shared by all walks.
#ifndef REGAUDIT_STARTUP_CALLEE_H
#define REGAUDIT_STARTUP_CALLEE_H

#include "base/map.h"
#include "base/pair_map.h"
#include "code/runtime.h"
#include "startup/routine.h"

enum {
  DEEPEST_PROBE = 14
};

typedef struct Callee {
  Target target;
  RuntimeRole role;
  uint64_t size;
  uint64_t name_hash;
  unsigned entries; // how often initializers have stepped into it
  bool is_constructor;
  bool is_destructor;
  bool is_standard; // in the standard library's namespace
  bool is_vague;    // an inline function or a template's
  bool is_exported; // strong, and visible to other objects
  bool is_active;   // being walked
  bool knows_namesakes;
  bool takes_namesakes; // see namesakes.h
  bool was_built;
  const Routine *routine;
  const struct Effect *effect;
} Callee;

// The state that walks through one scope share.
typedef struct Walker {
  Arena *arena;
  Scope *scope;
  PairMap callees;
  Map unseen_callees; // by name
  Workbench bench;
  Arena *passing; // holds the routines that have been built only once
  VEC(Callee *) passing_callees;
  Arena *walking[DEEPEST_PROBE + 1]; // one for each walk under way
} Walker;

Walker *walker_create(Arena *arena, Scope *scope);

// Frees the memory that walks work in. What they found stays, and more walks may follow.
void walker_rest(Walker *walker);

// The emptied working memory for a walk nested in `level` others.
Arena *walker_scratch(Walker *walker, unsigned level);

// Looks through stubs.
Callee *walker_callee(Walker *walker, Target function);

// NULL if its code is not at hand.
const Routine *walker_routine(Walker *walker, Callee *callee);

// Most functions are walked for one initializer only, so their routines are dropped after it and
// the memory is used again. One that has to be built a second time stays. No walk may be under way.
void walker_drop_routines(Walker *walker);

#endif
