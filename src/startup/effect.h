// What a function does with its arguments, found by walking it once on made-up ones. This is what
// tells a registry's add function from a lookup, a logger or a builder, without knowing any names.
#ifndef REGAUDIT_STARTUP_EFFECT_H
#define REGAUDIT_STARTUP_EFFECT_H

#include "startup/memory.h"
#include "startup/trace.h"

typedef enum ResultKind {
  RESULT_NEW,
  RESULT_ARGUMENT, // an argument plus an offset
  RESULT_INSIDE_ARGUMENT,
  RESULT_ADDRESS, // of `result_target`
  RESULT_INSIDE_VARIABLE
} ResultKind;

typedef struct Effect {
  Targets kept_in; // the variables that end up holding something from `kept`
  ArgumentSet kept;
  ArgumentSet flows[MAX_ARGUMENTS]; // what goes into the object that each argument points at
  ArgumentSet certain_flows[MAX_ARGUMENTS];
  unsigned distance; // the fewest calls from here to a function that picks one of `kept_in`
  uint32_t written_cells[MAX_ARGUMENTS]; // a bit for each cell of that object
  ArgumentSet read;                      // those whose object's earlier contents matter
  ArgumentSet called;
  ResultKind result;
  ArgumentSet result_holds;
  unsigned result_argument;
  int64_t result_offset;
  Target result_target;
  Target changes; // the first variable that it changes, if any
  Accesses reads; // the variables that it reads before writing them
  unsigned level; // of the probe that found this
  bool registers; // it hands over a name of its own
  bool is_certain;
  bool is_complete;
} Effect;

// `level` is how many walks are under way. NULL if it cannot be probed.
const Effect *walker_effect(Walker *walker, Callee *callee, unsigned level);

#endif
