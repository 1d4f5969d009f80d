// The start-up of one link. The initializers that the program keeps run in its own order, once. A
// dropped unit is then tried on a snapshot of the result, with whatever it would pull in.
//
// A shared library runs with the program if it is small, and is on the line or needed by one that
// runs. Any other runs only as far as an answer needs: see image.h.
#ifndef REGAUDIT_REGISTRATION_STARTUP_H
#define REGAUDIT_REGISTRATION_STARTUP_H

#include "registration/early_use.h"
#include "registration/image.h"

typedef struct Startup Startup;

typedef struct StartupOptions {
  const FeatureSet *features;
  const char *dumped;
  bool (*is_ignored)(const Unit *unit); // it registers nothing of interest
  Startup *earlier;                     // of a link with the same loader, or NULL
} StartupOptions;

Startup *startup_create(Arena *arena, Link *link, Scope *scope, const StartupOptions *options);

// Takes over what StartupOptions.earlier has seen, if this link only adds units to that one, and
// neither they nor the new order can change what an initializer does (precedence.h). The added
// units have not met each other then. `earlier_units` is by unit. Call this before all else.
bool startup_inherit(Startup *startup, const Unit *const *earlier_units);

// Frees the emulated process. It is started anew if a later question needs it.
void startup_rest(Startup *startup);

// Whether a loaded unit's initializers all run without being asked for.
bool startup_is_eager(Startup *startup, const Unit *unit);

// For a unit that has native code. The result may be added to.
Trace *startup_trace(Startup *startup, const Unit *unit);

// The same for an object that is no part of the link.
Trace *startup_trace_stranger(Startup *startup, Object *object);

// See runner_probe().
void startup_probe(Startup *startup, Trace *trace, size_t first);

const EarlyUses *startup_early_uses(Startup *startup);

// What a job does in a process where nothing has run but the constructors of the variables that it
// uses; `first`, and not `never`. Either of those may be no job.
Trace *startup_rehearse(Startup *startup, Job job, Job first, Job never);

// The same with neither, for a job of one initializer. It takes no digest.
const Trace *startup_rehearse_alone(Startup *startup, Job job);

// The same after `first`, but with a number of 1, 2, 4 or 8 bytes set back to zero.
Trace *startup_rehearse_cleared(Startup *startup, Job job, Job first, Target number);

// What an initializer does if it is run again once all have run. See runner_repeat().
const Trace *startup_repeat(Startup *startup, Job job, Target watched);

// What a function does once all initializers have run; NULL if it cannot be run.
const Trace *startup_call(Startup *startup, Target function, Calling calling);

// See runner_keeps_count(). An initializer is tried where no other has run.
bool startup_keeps_count(Startup *startup, Job job, Calling calling, Target counter);

// The variables of the registries that, after start-up, hold the text where it was not read as one.
// `sample` is any object that has run.
Targets startup_registries_with_unread(Startup *startup, Object *sample, const char *text);

#endif
