// All that is known of one object's start-up: how each initializer ended, and what it registered.
#ifndef REGAUDIT_REGISTRATION_TRACE_H
#define REGAUDIT_REGISTRATION_TRACE_H

#include "registration/registration.h"

typedef enum Outcome {
  OUTCOME_INERT,
  OUTCOME_REGISTERS,
  OUTCOME_DIES,
  OUTCOME_UNRESOLVED // what it was seen to register may not be all
} Outcome;

// One run of one initializer.
typedef struct Execution {
  const Initializer *initializer;
  Outcome outcome;
  const char *reason;       // unless it returned; completes "the initializer ..."
  Target place;             // of that, in the program's own code
  const char *message;      // the last line that it printed before it died, or NULL
  Strings matched;          // the keys that it found in a registry, and added nothing under
  const char *last_matched; // if it died, the last key that it found equal to another; or NULL
  Targets consulted;        // the registries that it read and did not change
  Targets stepped;          // the numbers that it counted up
  uint64_t digest;          // of what it left behind
  bool reaches_watched;
  bool keeps_count; // see runner_keeps_count()
} Execution;

// A variable, or a part of one, that an initializer writes before it reads it.
typedef struct Construction {
  uint64_t key; // its section and offset, for sorting
  uint32_t size;
  uint32_t initializer; // in Contents.initializers
} Construction;

typedef struct Trace {
  Object *object;
  Registrations registrations;
  VEC(Execution) executions;
  VEC(Construction) constructions;
  size_t sorted_constructions;
  Targets entered;       // the object's functions that start-up runs, or arranges to run at exit
  Targets changed;       // the variables of other objects that it changes
  Targets used;          // of a run of main: all the variables that it reads or writes
  uint64_t wasted_steps; // in runs that died or were given up
  bool ran_alone;     // it dies where the program has started, so this is what it does without that
  bool is_unemulated; // its processor has no emulator, so it was read by its relocations
} Trace;

#define UNEMULATED_NOTE                                                                            \
  "there is no emulator for this processor, so initializers were read by their relocations alone"

// NULL if every run came to its end.
const Execution *trace_first_unresolved(const Trace *trace);

const Execution *trace_execution(const Trace *trace, const Initializer *initializer);

void trace_add_construction(Arena *arena, Trace *trace, Extent variable,
                            const Initializer *initializer);

// The first initializer that constructs the variable at `place`, or NULL.
const Initializer *trace_constructor(Trace *trace, Place place);

// "calls abort, in Registry::add (registry.cc:12)"
const char *execution_describe(Arena *arena, const Execution *execution);

#endif
