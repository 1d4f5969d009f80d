// What a member or a library is for: is its code there to be handed to a registry, or to be called
// by name? The first kind is a factory, and losing it is a bug. The second kind also registers
// things (its options, its log type), but only for itself, so nobody misses them when it is unused.
#ifndef REGAUDIT_STARTUP_PURPOSE_H
#define REGAUDIT_STARTUP_PURPOSE_H

#include "startup/parts.h"

typedef struct Purpose Purpose;

typedef enum Standing {
  STANDING_INCIDENTAL, // it serves the object's own code
  STANDING_DOUBTFUL,   // most of the object is handed over, but its code is used by name too
  STANDING_FACTORY
} Standing;

Purpose *purpose_create(Arena *arena, const Trace *trace, const Surroundings *surroundings);

// `registration` is one of the trace's.
Standing purpose_judge(Purpose *purpose, const Registration *registration);

// Whether a registrar object leads to a fair part of the payload, or at least to code written for
// it that does not just read it back. An option has a vtable too, but that is its library's.
bool purpose_carries_weight(Purpose *purpose, const Registration *registration);

// Whether the handed-over code uses `variable`, as a bus uses its list of drivers.
bool purpose_serves(Purpose *purpose, Target variable);

#endif
