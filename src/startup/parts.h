// An object's atoms fall in three parts: the payload (all that is reached from what is handed
// over), the rest of start-up, and the rest, which can only be there to be called by name. This
// divides them, and tells what one part mentions of another; purpose.h draws the conclusions.
#ifndef REGAUDIT_STARTUP_PARTS_H
#define REGAUDIT_STARTUP_PARTS_H

#include "startup/rest.h"
#include "startup/trace.h"

// What lies beyond the object. Both functions are optional.
typedef struct Surroundings {
  bool (*has_copy)(void *context, Name name);  // the program holds a definition of it already
  bool (*is_wanted)(void *context, Name name); // some other input refers to it
  void *context;
} Surroundings;

typedef struct Parts {
  Arena *arena;
  Object *object;
  const Contents *contents;
  Surroundings surroundings;
  Reach payload;
  Reach startup;      // the payload too
  Reach registered;   // the registered variables themselves
  Reach used_by_rest; // the atoms of start-up that the rest mentions
  Reach used_by_payload;
  PairMap startup_calls; // the symbols of other objects that start-up calls
  Mentions mentions;
  Rest *rest;
  size_t rest_searched;
  uint64_t payload_bytes;
  bool is_vast; // too large to take apart
  bool knows_exclusive_bytes;
  uint64_t exclusive_bytes;
} Parts;

Parts *parts_divide(Arena *arena, const Trace *trace, const Surroundings *surroundings);

// Whether it shows without a trace that the object has an API, that others use it, and that its
// payload is smaller than the rest. Table entries are not considered.
bool parts_api_prevails(Arena *arena, Object *object, const Surroundings *surroundings);

// The atoms that a registration hands over, for the caller to spread.
void parts_start_handed_over(Parts *parts, const Registration *registration, Reach *reach);

uint64_t parts_code_bytes(const Parts *parts, const Atoms *atoms);

// The payload's code, less all that the rest leads to; and whether the rest exports a function.
// Call these once parts_rest_uses() has searched the whole rest in vain.
uint64_t parts_exclusive_bytes(Parts *parts);
bool parts_has_api(Parts *parts);

// Who mentions one of `targets`. The others are the other inputs.
bool parts_rest_uses(Parts *parts, const Targets *targets);
bool parts_payload_uses(Parts *parts, const Targets *targets);
bool parts_others_use(const Parts *parts, const Targets *targets);
bool parts_others_use_exports(const Parts *parts);

// Whether what has been searched of the rest mentions a variable of the payload.
bool parts_rest_uses_variable(const Parts *parts);

// Whether `function` is a global one of this object that takes its own address.
bool parts_names_itself(Parts *parts, Target function);

// Whether any of the atoms is code that was written for this object, and is no inline function.
bool parts_has_own_code(const Parts *parts, const Atoms *atoms);

#endif
