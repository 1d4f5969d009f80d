// init-order: a registrar uses a registry whose constructor runs later. The program then crashes
// before main, or the constructor wipes the entry.
//
// A constructor here is an initializer that writes a part of the variable without reading it first.
// Registrars read before they write, so they are not taken for one. Nor is a set-up on first use,
// which any registrar would have run in time.
#include "audit/survey.h"
#include "rules/roster.h"
#include "rules/rules.h"

enum {
  FARTHEST_GATE = 16 // accesses between the test of a flag and the write that it leads to
};

// One access by one initializer.
typedef struct Moment {
  const Unit *unit;
  const Trace *trace;
  const Initializer *initializer;
  const Access *access;
} Moment;

typedef VEC(Moment) Moments;

typedef struct Search {
  Audit *audit;
  PairMap sections;  // those that hold a registry
  PairMap writers;   // variable -> Moments
  PairMap positions; // Initializer -> StartupStep, once the order is needed
  bool knows_order;
  Roster roster; // of the last finding
} Search;

static uint64_t section_key(Target target) {
  return (uint64_t)target.object->id << 32 | target.place.section;
}

// NULL if it is no registry.
static Moments *writers_of(const Search *search, Target variable) {
  return pair_map_get(&search->writers, section_key(variable), variable.place.offset);
}

static void add_registry(Search *search, Target variable) {
  Arena *arena = search->audit->arena;
  if (writers_of(search, variable))
    return;
  pair_map_add(arena, &search->sections, section_key(variable), 0);
  pair_map_put(arena, &search->writers, section_key(variable), variable.place.offset,
               ARENA_NEW(arena, Moments));
}

static const Accesses *accesses_of(const Trace *trace, const Initializer *initializer) {
  return &trace->accesses[initializer - object_contents(trace->object)->initializers.items];
}

static void add_writers(Search *search, const Unit *unit, const Trace *trace) {
  VEC_EACH (initializer, &object_contents(trace->object)->initializers) {
    VEC_EACH (access, accesses_of(trace, initializer)) {
      // Only the object that defines a variable constructs it, or any that has its guard.
      const bool may_construct =
          access->writes && (access->target.object == trace->object || access->guarded);
      if (!may_construct || !pair_map_get(&search->sections, section_key(access->target), 0))
        continue;
      Moments *writers = writers_of(search, target_whole(access->target));
      if (writers)
        VEC_PUSH(search->audit->arena, writers, (Moment){unit, trace, initializer, access});
    }
  }
}

static void find_writers(Search *search) {
  Survey *survey = search->audit->survey;
  VEC_EACH (sighting, survey_running(survey))
    VEC_EACH (state, &sighting->registration->states)
      if (state->object)
        add_registry(search, *state);
  VEC_EACH (unit, &search->audit->link->units)
    if ((*unit)->loaded && survey_trace(survey, *unit))
      add_writers(search, *unit, survey_trace(survey, *unit));
}

// NULL if it never runs.
static const StartupStep *step_of(Search *search, const Initializer *initializer) {
  if (!search->knows_order)
    VEC_EACH (step, link_startup_order(search->audit->link))
      pair_map_put(search->audit->arena, &search->positions, (uintptr_t)step->initializer, 0, step);
  search->knows_order = true;
  return pair_map_get_pointer(&search->positions, initializer);
}

static bool comes_before(Search *search, Moment a, Moment b) {
  if (a.initializer == b.initializer)
    return a.access < b.access;
  const StartupStep *first = step_of(search, a.initializer);
  const StartupStep *second = step_of(search, b.initializer);
  return first && second && first < second;
}

static bool overlap(const Access *a, const Access *b) {
  return a->whole || b->whole || a->target.place.offset / 8 == b->target.place.offset / 8;
}

static bool was_read_before(Moment moment, Target variable) {
  for (const Access *earlier = accesses_of(moment.trace, moment.initializer)->items;
       earlier < moment.access; earlier++)
    if (!earlier->writes && target_equal(earlier->target, variable))
      return true;
  return false;
}

// Both first look at one flag or counter that lies beside the registry, as in `if (uses++ == 0)`:
// whichever passes it first builds the registry.
static bool share_a_gate(Moment write, Moment read) {
  const Target registry = target_whole(write.access->target);
  const Access *first = accesses_of(write.trace, write.initializer)->items;
  const Access *gate = write.access - first > FARTHEST_GATE ? write.access - FARTHEST_GATE : first;
  for (; gate < write.access; gate++)
    if (!gate->writes && gate->target.object == registry.object &&
        !target_equal(target_whole(gate->target), registry) && was_read_before(read, gate->target))
      return true;
  return false;
}

// The write that comes too late for `read`, unless another is in time.
static const Moment *late_writer(Search *search, const Moments *writers, Moment read) {
  const Moment *late = NULL;
  VEC_EACH (writer, writers) {
    if (!overlap(writer->access, read.access) ||
        (writer->initializer == read.initializer && !writer->access->guarded &&
         !writer->access->constructs))
      continue;
    if (comes_before(search, *writer, read) ||
        (writer->initializer != read.initializer && share_a_gate(*writer, read)))
      return NULL;
    if (!late && comes_before(search, read, *writer))
      late = writer;
  }
  return late;
}

static const Moment *find_late_writer(Search *search, Sighting sighting, Target state) {
  const Moments *writers = writers_of(search, state);
  const Initializer *initializer = sighting.registration->initializer;
  if (!writers->count)
    return NULL;
  const Trace *trace = survey_trace(search->audit->survey, sighting.unit);
  VEC_EACH (access, accesses_of(trace, initializer)) {
    if (!target_equal(target_whole(access->target), state))
      continue;
    if (access->writes) // it has set the variable up itself
      return NULL;
    const Moment *late =
        late_writer(search, writers, (Moment){sighting.unit, trace, initializer, access});
    if (late)
      return late;
  }
  return NULL;
}

static void report(Search *search, Sighting sighting, Target state, const Unit *constructor) {
  Audit *audit = search->audit;
  Arena *arena = audit->arena;
  Finding *finding = audit->findings.count ? &VEC_LAST(&audit->findings) : NULL;
  if (!finding || finding->rule != RULE_INIT_ORDER || finding->remedy.unit != sighting.unit ||
      finding->remedy.other != constructor) {
    finding = audit_add(audit, RULE_INIT_ORDER, SEVERITY_WARNING, sighting.unit);
    search->roster = (Roster){0};
    finding->registry = registration_registry(arena, sighting.registration);
    finding->source = registration_source(sighting.registration);
    finding->remedy = (Remedy){.kind = REMEDY_ORDER, .unit = sighting.unit, .other = constructor};
    finding->advice =
        "build the registry on first use, as a static variable inside its accessor function";
  }
  const Strings names = registration_names(arena, sighting.registration);
  roster_add(arena, &search->roster, sighting.registration, &names);
  const char *builder =
      constructor == sighting.unit ? "the same file" : unit_describe(arena, constructor);
  const char *registry = state.name ? demangle(arena, state.name, DETAIL_NAME) : "the registry";
  roster_fill(arena, &search->roster, finding,
              str_format(arena, "registered before %s constructs %s", builder, registry));
  finding->cause = str_format(arena, "%s constructs %s only afterwards", builder, registry);
}

void rule_init_order(Audit *audit) {
  Search search = {.audit = audit};
  find_writers(&search);
  VEC_EACH (sighting, survey_running(audit->survey)) {
    const Registration *registration = sighting->registration;
    if (!registration->initializer || !registration->is_certain)
      continue;
    VEC_EACH (state, &registration->states) {
      const Moment *late = state->object ? find_late_writer(&search, *sighting, *state) : NULL;
      // The order within a shared library was settled by its own link.
      if (late && !(late->unit == sighting->unit && unit_is_shared(late->unit))) {
        report(&search, *sighting, *state, late->unit);
        break;
      }
    }
  }
}
