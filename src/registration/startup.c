#include "registration/startup.h"

#include "registration/category.h"
#include "registration/pace.h"
#include "registration/precedence.h"
#include "registration/relocations.h"

struct Startup {
  Arena *arena;
  Link *link;
  Scope *scope;
  StartupOptions options;
  Images *images;
  Space *space;
  Runner *runner;
  bool *is_eager; // by unit; NULL until the program has started
  Trace **traces; // by unit
  Schedule schedule;
  UseWatch watch;
  Precedences precedences;
  PairMap rehearsed;                // Initializer -> its Trace alone
  const Unit *const *earlier_units; // by unit, while the earlier start-up stands in for this one
};

static Objects closure_of(void *context, Arena *arena, Object *image) {
  Startup *startup = context;
  Objects objects = {0};
  const Unit *root = scope_unit_of(startup->scope, image);
  const Units units = root ? unit_closure(arena, startup->link, root) : (Units){0};
  VEC_PUSH(arena, &objects, image);
  VEC_EACH (unit, &units)
    if (*unit != root && scope_enter(startup->scope, *unit))
      VEC_PUSH(arena, &objects, unit_object(*unit));
  return objects;
}

Startup *startup_create(Arena *arena, Link *link, Scope *scope, const StartupOptions *options) {
  Startup *startup = ARENA_NEW(arena, Startup);
  *startup =
      (Startup){.arena = arena,
                .link = link,
                .scope = scope,
                .options = *options,
                .images = options->earlier ? options->earlier->images : ARENA_NEW(arena, Images),
                .precedences.arena = arena,
                .traces = ARENA_ARRAY(arena, Trace *, link->units.count)};
  if (!options->earlier)
    *startup->images = (Images){
        .arena = arena, .dumped = options->dumped, .context = startup, .closure = closure_of};
  return startup;
}

void startup_rest(Startup *startup) {
  if (startup->runner)
    runner_free(startup->runner);
  startup->runner = NULL;
}

// The program's own objects run in its order, whatever they use too early.
static Job prerequisite(void *context, Object *object, Place variable) {
  Startup *startup = context;
  const Unit *unit = scope_unit_of(startup->scope, object);
  if (unit && startup->is_eager[unit->index])
    return (Job){0};
  return image_prerequisite(startup->images, object, variable);
}

static void observe(void *context, const Walk *walk, bool is_trial) {
  Startup *startup = context;
  if (!is_trial)
    use_watch_observe(&startup->watch, walk);
  if (!startup->options.earlier)
    precedences_observe(&startup->precedences, walk);
}

// A dropped member may be for another machine than the program.
static const Object *sample_of(const Startup *startup, const Object *otherwise) {
  VEC_EACH (unit, &startup->link->units)
    if ((*unit)->kept && unit_object(*unit) && unit_object(*unit)->kind != OBJECT_STUB &&
        unit_object(*unit)->lto < LTO_GCC_SLIM)
      return unit_object(*unit);
  return otherwise;
}

static bool has_space_for(Startup *startup, Object *object) {
  if (!startup->space) {
    startup->space =
        space_create(startup->arena, startup->scope, startup->link, sample_of(startup, object));
    const Unit *image = link_image(startup->link);
    if (startup->space && image && scope_enter(startup->scope, image))
      space_mapping(startup->space, unit_object(image)); // first, as it may need its own addresses
  }
  return startup->space && space_accepts(startup->space, object);
}

static Runner *runner_of(Startup *startup) {
  if (!startup->runner)
    startup->runner = runner_create(startup->arena, startup->space,
                                    &(RunnerOptions){.features = startup->options.features,
                                                     .dumped = startup->options.dumped,
                                                     .context = startup,
                                                     .prerequisite = prerequisite,
                                                     .observe = observe});
  return startup->runner;
}

static Object *eager_object(Startup *startup, const StartupStep *step) {
  return startup->is_eager[step->unit->index] ? scope_enter(startup->scope, step->unit) : NULL;
}

static void make_schedule(Startup *startup) {
  VEC_EACH (step, link_startup_order(startup->link))
    if (eager_object(startup, step))
      pair_map_put(startup->arena, &startup->schedule, (uintptr_t)step->initializer, 0, step);
}

static void run_program(Startup *startup) {
  make_schedule(startup);
  const StartupOrder *order = link_startup_order(startup->link);
  startup->watch = (UseWatch){.arena = startup->arena};
  VEC_EACH (step, order)
    if (eager_object(startup, step))
      use_watch_expect(&startup->watch, eager_object(startup, step));
  VEC_EACH (step, order) {
    Object *object = eager_object(startup, step);
    if (!object || !has_space_for(startup, object))
      continue;
    use_watch_pass(&startup->watch, object);
    runner_run(runner_of(startup), (Job){object, step->initializer});
  }
}

static const Trace *eager_trace(void *context, const Unit *unit) {
  Startup *startup = context;
  Object *object = startup->is_eager[unit->index] && startup->runner && unit_object(unit) &&
                           object_may_register(unit_object(unit))
                       ? scope_enter(startup->scope, unit)
                       : NULL;
  return object ? runner_trace(startup->runner, object) : NULL;
}

static bool add_clashing(Startup *startup, const Trace *trace_of(void *context, const Unit *unit)) {
  return pace_add_clashing(&(Pacing){startup->arena, startup->link, startup->scope, startup->images,
                                     startup->is_eager, startup, trace_of});
}

static void start(Startup *startup) {
  if (startup->is_eager)
    return;
  startup->is_eager = pace_find_eager(startup->arena, startup->link, startup->options.is_ignored);
  run_program(startup);
  if (add_clashing(startup, eager_trace)) {
    startup_rest(startup);
    run_program(startup);
  }
}

// NULL if the object cannot be run.
static Runner *runner_for(Startup *startup, Object *object) {
  const bool has_rested = startup->is_eager && !startup->runner;
  start(startup);
  if (!has_space_for(startup, object))
    return NULL;
  if (has_rested)
    run_program(startup);
  return runner_of(startup);
}

bool startup_is_eager(Startup *startup, const Unit *unit) {
  start(startup);
  return startup->is_eager[unit->index];
}

// One that dies may only have met its own name, which the program has already.
static Trace *try_dropped(Startup *startup, Runner *runner, Object *object) {
  runner_try(runner, (Job){object, NULL});
  Trace *trace = runner_trace(runner, object);
  const Execution *failed = trace_first_unresolved(trace);
  if (!failed || failed->outcome != OUTCOME_DIES)
    return trace;
  Trace *alone = startup_rehearse(startup, (Job){object, NULL}, (Job){0}, (Job){0});
  alone->ran_alone = true;
  return trace_first_unresolved(alone) ? trace : alone;
}

static void try_those_not_run(Startup *startup, Runner *runner, const Unit *unit, Object *object) {
  VEC_EACH (initializer, &object_contents(object)->initializers)
    if (!unit_is_shared(unit) && !pair_map_get_pointer(&startup->schedule, initializer) &&
        link_fate(startup->link, unit, initializer->entry) != FATE_OTHER_COPY)
      runner_try(runner, (Job){object, initializer});
}

static Trace *find_trace(Startup *startup, const Unit *unit, Object *object) {
  if (!object_contents(object)->initializers.count)
    return relocations_read_object(startup->arena, startup->scope, object);
  Trace *own = image_is_large(object) && !(unit && startup_is_eager(startup, unit))
                   ? image_trace(startup->images, object)
                   : NULL;
  if (own) {
    closure_of(startup, startup->arena, object);
    return vec_copy(startup->arena, own, 1, sizeof *own);
  }
  Runner *runner = runner_for(startup, object);
  if (!runner)
    return relocations_read_object(startup->arena, startup->scope, object);
  if (!unit || !unit->loaded || unit->ignored_ir)
    return try_dropped(startup, runner, object);
  if (startup->is_eager[unit->index])
    try_those_not_run(startup, runner, unit, object);
  else
    runner_run(runner, (Job){object, NULL});
  return runner_trace(runner, object);
}

static Trace *unit_trace(Startup *startup, const Unit *unit) {
  if (startup->earlier_units) {
    unit = startup->earlier_units[unit->index];
    startup = startup->options.earlier;
  }
  Trace **trace = &startup->traces[unit->index];
  if (!*trace)
    *trace = find_trace(startup, unit, scope_enter(startup->scope, unit));
  return *trace;
}

Trace *startup_trace(Startup *startup, const Unit *unit) {
  Trace *trace = vec_copy(startup->arena, unit_trace(startup, unit), 1, sizeof *trace);
  trace->registrations.capacity = 0; // so that what is added goes into a copy
  categories_register(startup->arena, startup->scope, scope_enter(startup->scope, unit),
                      &trace->registrations);
  return trace;
}

// Whether a unit that was tried at the end of start-up would do the same in the midst of it.
static bool stands_alone(const Trace *trace) {
  VEC_EACH (execution, &trace->executions)
    if (execution->outcome >= OUTCOME_DIES || execution->matched.count ||
        execution->consulted.count)
      return false;
  VEC_EACH (registration, &trace->registrations)
    if (registration->replaces)
      return false;
  return !trace->ran_alone;
}

static bool only_adds_steps(Startup *startup) {
  const Startup *earlier = startup->options.earlier;
  size_t kept = 0;
  VEC_EACH (unit, &startup->link->units) {
    const Unit *twin = startup->earlier_units[(*unit)->index];
    if (twin->loaded && earlier->is_eager[twin->index] != startup->is_eager[(*unit)->index])
      return false;
  }
  VEC_EACH (step, link_startup_order(startup->link)) {
    if (pair_map_get_pointer(&startup->schedule, step->initializer) != step)
      continue;
    if (pair_map_get_pointer(&earlier->schedule, step->initializer))
      kept++;
    else if (startup->earlier_units[step->unit->index]->loaded ||
             !stands_alone(unit_trace(startup, step->unit)))
      return false;
  }
  return kept == earlier->schedule.count;
}

// Code can tell what is linked by a weak reference, or by walking a table.
static bool sees_what_is_added(const Startup *startup) {
  const Space *space = startup->options.earlier->space;
  VEC_EACH (unit, &space->missed)
    if (link_unit_like(startup->link, *unit)->loaded)
      return true;
  return space->tables.entries != NULL;
}

static const Trace *inherited_trace(void *context, const Unit *unit) {
  Startup *startup = context;
  return startup->is_eager[unit->index] && unit_object(unit) &&
                 object_may_register(unit_object(unit)) && scope_enter(startup->scope, unit)
             ? unit_trace(startup, unit)
             : NULL;
}

bool startup_inherit(Startup *startup, const Unit *const *earlier_units) {
  Startup *earlier = startup->options.earlier;
  if (!earlier->space)
    return false;
  startup->earlier_units = earlier_units;
  startup->is_eager = pace_find_eager(startup->arena, startup->link, startup->options.is_ignored);
  make_schedule(startup);
  if (only_adds_steps(startup) && !sees_what_is_added(startup) &&
      precedences_hold(&earlier->precedences, &earlier->schedule, &startup->schedule) &&
      !add_clashing(startup, inherited_trace)) {
    startup->watch.found = earlier->watch.found;
    return true;
  }
  startup->earlier_units = NULL;
  startup->is_eager = NULL;
  startup->schedule = (Schedule){0};
  return false;
}

Trace *startup_trace_stranger(Startup *startup, Object *object) {
  Runner *runner = object_contents(object)->initializers.count ? runner_for(startup, object) : NULL;
  return runner ? try_dropped(startup, runner, object)
                : relocations_read_object(startup->arena, startup->scope, object);
}

void startup_probe(Startup *startup, Trace *trace, size_t first) {
  for (size_t i = first; i < trace->registrations.count; i++)
    if (!trace->registrations.items[i].texts.count && trace->registrations.items[i].payload.count) {
      Runner *runner = runner_for(startup, trace->object);
      if (runner)
        runner_probe(runner, trace, i);
      return;
    }
}

const EarlyUses *startup_early_uses(Startup *startup) {
  start(startup);
  return &startup->watch.found;
}

static Job constructor_of(void *context, Object *object, Place variable) {
  Startup *startup = context;
  const Unit *unit = scope_unit_of(startup->scope, object);
  if (!unit || !startup->is_eager[unit->index])
    return image_prerequisite(startup->images, object, variable);
  Trace *trace =
      startup->earlier_units ? unit_trace(startup, unit) : runner_trace(startup->runner, object);
  const Initializer *constructor = trace_constructor(trace, variable);
  return constructor ? (Job){object, constructor} : (Job){0};
}

static Trace *rehearse(Startup *startup, Job job, Job first, Job never, Target cleared) {
  if (startup->earlier_units)
    has_space_for(startup, job.object);
  else
    runner_for(startup, job.object);
  Runner *runner = runner_create(startup->arena, startup->space,
                                 &(RunnerOptions){.features = startup->options.features,
                                                  .takes_digests = first.object || never.object,
                                                  .cleared = cleared,
                                                  .cleared_for = job.initializer,
                                                  .context = startup,
                                                  .prerequisite = constructor_of});
  if (never.object)
    runner_skip(runner, never);
  if (first.object)
    runner_run(runner, first);
  Trace *trace = runner_trace(runner, job.object);
  *trace = (Trace){.object = job.object};
  runner_run(runner, job);
  runner_free(runner);
  return trace;
}

Trace *startup_rehearse(Startup *startup, Job job, Job first, Job never) {
  return rehearse(startup, job, first, never, (Target){0});
}

// The start-up that ran the job, if this one only stands on it.
static Startup *origin_of(Startup *startup, Job job) {
  return startup->earlier_units &&
                 pair_map_get_pointer(&startup->options.earlier->schedule, job.initializer)
             ? startup->options.earlier
             : startup;
}

const Trace *startup_rehearse_alone(Startup *startup, Job job) {
  startup = origin_of(startup, job);
  Trace *trace = pair_map_get_pointer(&startup->rehearsed, job.initializer);
  if (!trace) {
    trace = rehearse(startup, job, (Job){0}, (Job){0}, (Target){0});
    pair_map_put(startup->arena, &startup->rehearsed, (uintptr_t)job.initializer, 0, trace);
  }
  return trace;
}

Trace *startup_rehearse_cleared(Startup *startup, Job job, Job first, Target number) {
  return rehearse(startup, job, first, (Job){0}, number);
}

const Trace *startup_repeat(Startup *startup, Job job, Target watched) {
  return runner_repeat(runner_for(origin_of(startup, job), job.object), job, watched);
}

const Trace *startup_call(Startup *startup, Target function, Calling calling) {
  Runner *runner = runner_for(startup, function.object);
  return runner ? runner_call(runner, function, calling) : NULL;
}

bool startup_keeps_count(Startup *startup, Job job, Calling calling, Target counter) {
  Runner *started = runner_for(startup, job.object);
  if (calling != CALLED_AT_START_UP)
    return runner_keeps_count(started, job, calling, counter);
  Runner *fresh = runner_create(startup->arena, startup->space,
                                &(RunnerOptions){.features = startup->options.features});
  const bool keeps = runner_keeps_count(fresh, job, calling, counter);
  runner_free(fresh);
  return keeps;
}

Targets startup_registries_with_unread(Startup *startup, Object *sample, const char *text) {
  Runner *runner = runner_for(startup, sample);
  return runner ? runner_registries_with_unread(runner, text) : (Targets){0};
}
