// An emulated process that is starting: it runs initializers, and reads what each has registered.
//
// Its caller says which initializers to run, and those that nobody asks for are run on demand. When
// a run is about to use a variable whose constructor is still owed, it is rolled back, that
// constructor is run, and it starts again. A trial is rolled back at its end too, so that what one
// dropped member registers does not meet what another does.
#ifndef REGAUDIT_REGISTRATION_RUNNER_H
#define REGAUDIT_REGISTRATION_RUNNER_H

#include "registration/element.h"
#include "registration/trace.h"

// Instructions, for one initializer.
#define MOST_OBJECT_STEPS UINT64_C(100000000)
#define MOST_IMAGE_STEPS UINT64_C(2000000000)

#define MOST_CALL_STEPS UINT64_C(2000000) // for a function that is no initializer

typedef enum Calling {
  CALLED_AT_START_UP,
  CALLED_BARE, // with zero for each argument
  CALLED_AS_MAIN
} Calling;

typedef struct Job {
  Object *object;                 // NULL for no job
  const Initializer *initializer; // NULL for all of the object's
} Job;

typedef struct RunnerOptions {
  const FeatureSet *features;
  const char *dumped; // a glob: the runs of matching initializers or files are printed; or NULL
  bool takes_digests;
  Target cleared;                 // a number that is set to zero
  const Initializer *cleared_for; // before this one runs
  bool wants_only_names; // an entry that has one is not called to see whether it is a factory
  void *context;
  // What must have run before this variable is used. It may be asked again for a job that has.
  Job (*prerequisite)(void *context, Object *object, Place variable);
  // Optional. Sees each run once its changes have been walked.
  void (*observe)(void *context, const Walk *walk, bool is_trial);
} RunnerOptions;

typedef struct Runner Runner;

// Traces live in `arena`. The process has memory of its own until runner_free().
Runner *runner_create(Arena *arena, Space *space, const RunnerOptions *options);
void runner_free(Runner *runner);

bool runner_accepts(const Runner *runner, const Object *object);

// Neither runs an initializer that has run for good already.
void runner_run(Runner *runner, Job job);
void runner_try(Runner *runner, Job job);

// Tries an initializer again that has run. Execution.reaches_watched says whether the call at
// `watched` returned.
const Trace *runner_repeat(Runner *runner, Job job, Target watched);

// Tries any function, as if it were one more initializer.
const Trace *runner_call(Runner *runner, Target function, Calling calling);

// Whether the job keeps a number from the counter in another variable, as it would an identifier
// and not a statistic. It is tried with the counter set to a number that is easy to recognize.
bool runner_keeps_count(Runner *runner, Job job, Calling calling, Target counter);

// Lets a job count as done.
void runner_skip(Runner *runner, Job job);

// What has been seen of the object so far. Never NULL.
Trace *runner_trace(Runner *runner, Object *object);

// Runs the code of entries from tables that have no name, to learn one. See probe.h.
void runner_probe(Runner *runner, Trace *trace, size_t first);

// Whether the variable is an inline one, which belongs to no one object's initializers.
bool variable_is_vague(Object *object, Place variable);

// The C library is modelled, and its initializers never run. Those of the C++ library do.
bool object_can_start(const Object *object);

// See unread.c.
Targets runner_registries_with_unread(Runner *runner, const char *text);

#endif
