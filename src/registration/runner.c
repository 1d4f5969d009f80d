#include "registration/runner.h"

#include "base/path.h"
#include "code/runtime.h"
#include "registration/reading.h"

typedef VEC(const Initializer *) Initializers;

typedef struct Task {
  Job job;
  Initializers initializers;
  size_t next;
  bool is_trial;
} Task;

struct Runner {
  Arena *own;
  RunnerOptions options;
  Reader reader;
  PairMap traces;   // object id -> Trace
  PairMap recorded; // Initializer, once its execution is in a trace
  PairMap begun;    // (object id, Initializer or 0): it has run for good, or is waiting to go on
  VEC(Task) tasks;
  Job demanded;
};

// A point to go back to.
typedef struct Checkpoint {
  Snapshot snapshot;
  size_t owners;
  Trace trace;
} Checkpoint;

Runner *runner_create(Arena *arena, Space *space, const RunnerOptions *options) {
  Arena *own = arena_create();
  Runner *runner = ARENA_NEW(own, Runner);
  runner->own = own;
  runner->options = *options;
  runner->reader = (Reader){.lasting = arena,
                            .scratch = arena_create(),
                            .space = space,
                            .guest = guest_create(own, space, options->features),
                            .registries = {.arena = own, .lasting = arena},
                            .options = &runner->options};
  return runner;
}

void runner_free(Runner *runner) {
  arena_free(runner->reader.scratch);
  arena_free(runner->own);
}

Trace *runner_trace(Runner *runner, Object *object) {
  void **slot = pair_map_slot(runner->own, &runner->traces, object->id, 0);
  if (!*slot) {
    *slot = ARENA_NEW(runner->reader.lasting, Trace);
    ((Trace *)*slot)->object = object;
  }
  return *slot;
}

static const bool BEGUN = true;
static const bool NOT_BEGUN = false;

static bool is_marked(const Runner *runner, const Object *object, const Initializer *initializer) {
  return pair_map_get(&runner->begun, object->id, (uintptr_t)initializer) == &BEGUN;
}

static bool has_begun(const Runner *runner, Job job) {
  return is_marked(runner, job.object, NULL) || is_marked(runner, job.object, job.initializer);
}

static void mark(Runner *runner, Job job, const bool *state) {
  *pair_map_slot(runner->own, &runner->begun, job.object->id, (uintptr_t)job.initializer) =
      (void *)state;
}

void runner_skip(Runner *runner, Job job) {
  mark(runner, job, &BEGUN);
}

bool variable_is_vague(Object *object, Place variable) {
  const Symbol *symbol = target_symbol((Target){.object = object, .place = variable});
  return symbol && symbol_is_vague(object, symbol);
}

bool object_can_start(const Object *object) {
  const char *name = path_base(object->file);
  return !runtime_is_library(object->file) || str_starts_with(name, "libstdc++") ||
         str_starts_with(name, "libc++");
}

static bool must_wait(void *context, Object *object, Place variable) {
  Runner *runner = ((Reading *)context)->runner;
  if (is_marked(runner, object, NULL) || !object_contents(object)->initializers.count)
    return false;
  const Job job = runner->options.prerequisite(runner->options.context, object, variable);
  if (!job.object || has_begun(runner, job))
    return false;
  runner->demanded = job;
  return true;
}

static int compare_initializers(const void *left, const void *right) {
  const Initializer *a = *(const Initializer *const *)left;
  const Initializer *b = *(const Initializer *const *)right;
  if (a->stage != b->stage)
    return ORDER_OF(a->stage, b->stage);
  if (a->priority != b->priority)
    return ORDER_OF(a->priority, b->priority);
  return a->stage == STAGE_LEGACY ? ORDER_OF(b, a) : ORDER_OF(a, b);
}

static void push_task(Runner *runner, Job job, bool is_trial) {
  Task task = {.job = job, .is_trial = is_trial};
  if (job.initializer)
    VEC_PUSH(runner->own, &task.initializers, job.initializer);
  else
    VEC_EACH (initializer, &object_contents(job.object)->initializers)
      if (!is_marked(runner, job.object, initializer))
        VEC_PUSH(runner->own, &task.initializers, initializer);
  VEC_SORT(&task.initializers, compare_initializers);
  mark(runner, job, &BEGUN);
  VEC_PUSH(runner->own, &runner->tasks, task);
}

static Checkpoint checkpoint(Runner *runner, const Trace *trace) {
  return (Checkpoint){guest_snapshot(runner->reader.guest), runner->reader.registries.changes.count,
                      *trace};
}

static void go_back(Runner *runner, const Checkpoint *to) {
  guest_restore(runner->reader.guest, to->snapshot);
  owners_restore(&runner->reader.registries, to->owners);
}

static const Trace *try_once(Runner *runner, Object *object, Reading reading) {
  reading.runner = runner;
  reading.reader = &runner->reader;
  reading.trace = ARENA_NEW(runner->reader.lasting, Trace);
  reading.trace->object = object;
  reading.is_trial = true;
  const Checkpoint before = checkpoint(runner, reading.trace);
  reading_run(&reading, NULL);
  go_back(runner, &before);
  return reading.trace;
}

static bool hands_own_code(const Registration *registration) {
  return !registration->is_private && !registration->is_built_in && registration->payload.count &&
         registration->payload.items[0].object == registration->object;
}

// tcmalloc's heap profiler adds its hooks only if HEAPPROFILE is set. Without its unit, that
// variable would do nothing.
static void try_with_variable(Runner *runner, const Reading *inert, const char *variable) {
  Trace *trace = inert->trace;
  const Trace *tried =
      try_once(runner, trace->object,
               (Reading){.initializer = inert->initializer, .set_variable = variable});
  Execution *execution = &VEC_LAST(&trace->executions);
  VEC_EACH (registration, &tried->registrations)
    if (hands_own_code(registration)) {
      VEC_PUSH(runner->reader.lasting, &trace->registrations, *registration);
      if (strings_contain(&registration->texts, SET_VARIABLE_VALUE)) // made up, and so no name
        VEC_LAST(&trace->registrations).texts = (Strings){0};
      execution->outcome = OUTCOME_REGISTERS;
    }
  for (size_t i = 0; execution->outcome == OUTCOME_REGISTERS && i < tried->entered.count; i++)
    VEC_PUSH(runner->reader.lasting, &trace->entered, tried->entered.items[i]);
}

// False, and nothing has happened, if it needs Runner.demanded first.
static bool run_initializer(Runner *runner, const Task *task, Trace *trace) {
  const Initializer *initializer = task->initializers.items[task->next];
  const bool is_recorded = pair_map_get_pointer(&runner->recorded, initializer) != NULL;
  Reading reading = {.runner = runner,
                     .reader = &runner->reader,
                     .trace = is_recorded ? &(Trace){.object = trace->object} : trace,
                     .initializer = initializer,
                     .is_trial = task->is_trial};
  const Checkpoint before = checkpoint(runner, trace);
  const bool is_done = reading_run(&reading, must_wait);
  if (is_done)
    guest_commit(runner->reader.guest);
  else
    go_back(runner, &before);
  VEC_EACH (variable, &reading.unset_variables)
    if (reading.trace->executions.count &&
        VEC_LAST(&reading.trace->executions).outcome == OUTCOME_INERT)
      try_with_variable(runner, &reading, *variable);
  if (!task->is_trial)
    runner->reader.registries.changes.count = 0; // no checkpoint is left that could undo them
  return is_done;
}

static void note_recorded(Runner *runner, const Task *task, size_t first) {
  for (size_t i = first; i < task->next; i++)
    pair_map_add(runner->own, &runner->recorded, (uintptr_t)task->initializers.items[i], 0);
}

static bool go_on(Runner *runner, Task *task) {
  Trace *trace = runner_trace(runner, task->job.object);
  const size_t first = task->next;
  const Checkpoint start = task->is_trial ? checkpoint(runner, trace) : (Checkpoint){0};
  while (task->next < task->initializers.count && run_initializer(runner, task, trace))
    task->next++;
  const bool is_done = task->next == task->initializers.count;
  if (task->is_trial)
    go_back(runner, &start);
  if (task->is_trial && !is_done) {
    *trace = start.trace;
    task->next = 0;
  }
  note_recorded(runner, task, first);
  return is_done;
}

bool runner_accepts(const Runner *runner, const Object *object) {
  return space_accepts(runner->reader.space, object);
}

static void run_tasks(Runner *runner, Job job, bool is_trial) {
  if (has_begun(runner, job) || !runner_accepts(runner, job.object))
    return;
  push_task(runner, job, is_trial);
  while (runner->tasks.count) {
    if (go_on(runner, &VEC_LAST(&runner->tasks)))
      runner->tasks.count--;
    else
      push_task(runner, runner->demanded, false);
  }
  if (is_trial)
    mark(runner, job, &NOT_BEGUN);
}

void runner_run(Runner *runner, Job job) {
  run_tasks(runner, job, false);
}

void runner_try(Runner *runner, Job job) {
  run_tasks(runner, job, true);
}

const Trace *runner_repeat(Runner *runner, Job job, Target watched) {
  return try_once(runner, job.object,
                  (Reading){.initializer = job.initializer, .watched = watched});
}

const Trace *runner_call(Runner *runner, Target function, Calling calling) {
  Initializer *initializer = ARENA_NEW(runner->reader.lasting, Initializer);
  *initializer =
      (Initializer){.entry = function.place, .function = function.place, .symbol = NO_INDEX};
  return try_once(runner, function.object,
                  (Reading){.initializer = initializer, .calling = calling});
}

bool runner_keeps_count(Runner *runner, Job job, Calling calling, Target counter) {
  const Address address = space_address(runner->reader.space, counter.object, counter.place);
  const Trace *trace =
      try_once(runner, job.object,
               (Reading){.initializer = job.initializer, .calling = calling, .counter = address});
  return trace->executions.count && trace->executions.items[0].keeps_count;
}

void runner_probe(Runner *runner, Trace *trace, size_t first) {
  if (runner_accepts(runner, trace->object))
    probe_table_entries(&runner->reader, trace, first);
}

Targets runner_registries_with_unread(Runner *runner, const char *text) {
  return registries_with_unread(&runner->reader, text);
}
