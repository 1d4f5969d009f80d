// An object's atoms fall in three parts: the payload (all that is reached from what is handed
// over), the rest of start-up, and the rest, which can only be there to be called by name. This
// divides them, and tells what one part mentions of another; classifier.h draws the conclusions.
#ifndef REGAUDIT_REGISTRATION_PARTS_H
#define REGAUDIT_REGISTRATION_PARTS_H

#include "registration/rest.h"
#include "registration/trace.h"

// What lies beyond the object. Both functions are optional.
typedef struct Surroundings {
  bool (*has_copy)(void *context, Name name);  // the program holds a definition of it already
  bool (*is_wanted)(void *context, Name name); // some other input refers to it
  void *context;
  Scope *scope;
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
  CrossReferences mentions;
  Rest *rest;
  size_t rest_searched;
  uint64_t payload_bytes;
  bool is_vast; // too large to take apart
} Parts;

Parts *parts_divide(Arena *arena, const Trace *trace, const Surroundings *surroundings);

// Whether it shows without a trace that the object has an API, that others use it, and that its
// payload is smaller than the rest. Table entries are not considered.
bool parts_api_prevails(Arena *arena, Object *object, const Surroundings *surroundings);

// The atoms that a registration hands over, for the caller to spread.
void parts_start_handed_over(Parts *parts, const Registration *registration, Reach *reach);

uint64_t parts_code_bytes(const Parts *parts, const Atoms *atoms);

// Whether the rest exports a function.
bool parts_has_api(Parts *parts);
bool parts_rest_refers(Parts *parts);

// Who mentions one of `targets`. The others are the other inputs.
bool parts_rest_uses(Parts *parts, const Targets *targets);
bool parts_payload_uses(Parts *parts, const Targets *targets);
bool parts_others_use(const Parts *parts, const Targets *targets);
bool parts_others_use_exports(const Parts *parts);

// Whether the payload mentions a variable of this object that the others refer to.
bool parts_payload_uses_wanted_variable(Parts *parts);

// Whether what has been searched of the rest mentions a variable of the payload.
bool parts_rest_uses_variable(const Parts *parts);

// The same, or one of `targets`, from what the rest exports. That leaves out code which nothing can
// call, such as the copy of a function that was inlined everywhere, but it takes a whole search.
bool parts_api_reaches(Parts *parts, const Targets *targets);

// Whether `function` is a global one of this object that takes its own address, and calls into the
// library of `receiver`.
bool parts_passes_itself(Parts *parts, Target function, Target receiver);

// Whether any of the atoms is code that was written for this object, and is no template.
bool parts_has_own_code(const Parts *parts, const Atoms *atoms);

#endif
