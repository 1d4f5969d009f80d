// dropped-member and dropped-library: a unit that registers something is left out.
//
// Most such units are simply unused, and their registrations with them. A warning needs two things:
// the registry is in the program (or would be, once another warning is mended), and the unit is
// there to be registered (startup/purpose.h).
#include "rules/loss.h"
#include "rules/rules.h"

typedef struct Candidate {
  Loss loss;
  bool is_held; // its registry is in the program, or in a unit that is warned about
  bool is_judged;
  Standing standing;
  bool is_reported;
} Candidate;

typedef VEC(Candidate *) Candidates;

typedef struct Case {
  Audit *audit;
  Survey *survey;
  VEC(Candidate) candidates;
  Candidates *clients; // by unit: the candidates whose registry it holds
  bool *is_warned;     // by unit
  Map registries;      // state -> Candidates that are doubtful so far
  Candidates queue;    // warned about, with consequences still to draw
  Map literals;        // the strings in the plain objects
  bool knows_literals;
} Case;

// A dependency counts under the first library on the line that would load it.
static const Unit **find_blame(const Case *state) {
  const Link *link = state->audit->link;
  const Unit **blamed = ARENA_ARRAY(state->audit->arena, const Unit *, link->units.count);
  Units pending = {0};
  VEC_EACH (unit, &link->units) {
    if ((*unit)->kind == UNIT_DEPENDENCY || ((*unit)->loaded && !(*unit)->ignored_ir))
      continue;
    blamed[(*unit)->index] = *unit;
    VEC_PUSH(state->audit->arena, &pending, *unit);
    while (pending.count) {
      const Unit *needer = pending.items[--pending.count];
      VEC_EACH (needed, &needer->dependencies) {
        if ((*needed)->kind == UNIT_DEPENDENCY && !(*needed)->loaded && !blamed[(*needed)->index]) {
          blamed[(*needed)->index] = *unit;
          VEC_PUSH(state->audit->arena, &pending, *needed);
        }
      }
    }
  }
  return blamed;
}

static void mark_registry_holders(const Case *state, const Trace *trace, bool *marks) {
  VEC_EACH (registration, &trace->registrations) {
    VEC_EACH (registry, &registration->states) {
      const Unit *holder = scope_unit_of(state->survey->scope, registry->object);
      if (holder)
        marks[holder->index] = true;
    }
  }
}

// By unit. One that the survey rules out may still provide an expected name, or be a bus.
static const bool *find_suspects(const Case *state, const Unit *const *blamed) {
  const Units *units = &state->audit->link->units;
  bool *suspects = ARENA_ARRAY(state->audit->arena, bool, units->count);
  VEC_EACH (unit, units) {
    if (!blamed[(*unit)->index] ||
        (!state->audit->unmet.count && survey_rules_out(state->survey, *unit)))
      continue;
    suspects[(*unit)->index] = true;
    const Trace *trace = survey_trace(state->survey, *unit);
    if (trace)
      mark_registry_holders(state, trace, suspects);
  }
  return suspects;
}

static void find_candidates(Case *state) {
  const Unit **blamed = find_blame(state);
  const bool *suspects = find_suspects(state, blamed);
  VEC_EACH (unit, &state->audit->link->units) {
    const Trace *trace = blamed[(*unit)->index] && suspects[(*unit)->index]
                             ? survey_trace(state->survey, *unit)
                             : NULL;
    if (!trace)
      continue;
    VEC_EACH (registration, &trace->registrations) {
      const Loss loss = {{*unit, registration}, blamed[(*unit)->index], SEVERITY_NOTE, NULL};
      VEC_PUSH(state->audit->arena, &state->candidates, (Candidate){.loss = loss});
    }
  }
}

static void index_clients(Case *state) {
  VEC_EACH (candidate, &state->candidates) {
    VEC_EACH (registry, &candidate->loss.sighting.registration->states) {
      const Unit *holder = scope_unit_of(state->survey->scope, registry->object);
      if (holder && !holder->loaded && holder != candidate->loss.sighting.unit)
        VEC_PUSH(state->audit->arena, &state->clients[holder->index], candidate);
    }
  }
}

static Standing standing_of(Case *state, Candidate *candidate) {
  const Sighting sighting = candidate->loss.sighting;
  if (!candidate->is_judged && !sighting.registration->is_private) {
    candidate->standing =
        purpose_judge(survey_purpose(state->survey, sighting.unit), sighting.registration);
    if (candidate->standing != STANDING_INCIDENTAL &&
        loss_is_made_up_for(state->audit, sighting.registration))
      candidate->standing = STANDING_INCIDENTAL;
  }
  candidate->is_judged = true;
  return candidate->standing;
}

static void raise_to(Case *state, Candidate *candidate, Severity severity) {
  if (candidate->loss.severity == SEVERITY_NOTE)
    VEC_PUSH(state->audit->arena, &state->queue, candidate);
  if (severity > candidate->loss.severity)
    candidate->loss.severity = severity;
  candidate->is_reported = true;
}

static void add_literals(Case *state, Bytes bytes) {
  for (size_t at = 0; at < bytes.size;) {
    const char *text = bytes_string(bytes, at);
    if (!text)
      return;
    if (text[0] && text[1] && text[2])
      *map_slot_str(state->audit->arena, &state->literals, text) = state;
    at += strlen(text) + 1;
  }
}

static void find_literals(Case *state) {
  state->knows_literals = true;
  VEC_EACH (unit, &state->audit->link->units) {
    Object *object =
        (*unit)->kind == UNIT_OBJECT && !unit_is_toolchain(*unit) ? unit_object(*unit) : NULL;
    if (!object || object->lto >= LTO_GCC_SLIM)
      continue;
    VEC_EACH (section, &object_contents(object)->sections)
      if (section->kind == SECTION_CONSTANT)
        add_literals(state, section->bytes);
  }
}

// The program's own code spells out the very name that is lost.
static bool is_asked_for(Case *state, const Registration *registration) {
  if (!registration->texts.count || !registration->payload.count)
    return false;
  if (!state->knows_literals)
    find_literals(state);
  return map_get_str(&state->literals, VEC_LAST(&registration->texts)) != NULL;
}

// A bus is used by name, by its drivers. It is a factory all the same, if what it hands over reads
// the list that they add themselves to.
static bool serves_factories(Case *state, const Candidate *candidate) {
  const Sighting sighting = candidate->loss.sighting;
  if (!sighting.registration->payload.count || sighting.registration->is_private)
    return false;
  VEC_EACH (client, &state->clients[sighting.unit->index])
    VEC_EACH (registry, &(*client)->loss.sighting.registration->states)
      if (purpose_serves(survey_purpose(state->survey, sighting.unit), *registry) &&
          standing_of(state, *client) == STANDING_FACTORY)
        return true;
  return false;
}

typedef struct Registry {
  bool has_factory;
  Candidates doubtful;
} Registry;

static Registry *registry_of(Case *state, const Registration *registration) {
  const Target first =
      registration->table ? (Target){.name = registration->table} : registration->states.items[0];
  const uint64_t key[] = {first.object ? first.object->id
                                       : hash_bytes(first.name, strlen(first.name)),
                          first.place.section, first.place.offset};
  void **slot = map_slot(state->audit->arena, &state->registries, key, sizeof key);
  *slot = *slot ? *slot : ARENA_NEW(state->audit->arena, Registry);
  return *slot;
}

static void weigh(Case *state, Candidate *candidate) {
  const Registration *registration = candidate->loss.sighting.registration;
  if (candidate->is_held)
    return;
  candidate->is_held = true;
  const Standing standing = standing_of(state, candidate);
  if (standing == STANDING_FACTORY || serves_factories(state, candidate)) {
    raise_to(state, candidate, SEVERITY_WARNING);
  } else if (standing == STANDING_DOUBTFUL) {
    Registry *registry = registry_of(state, registration);
    candidate->is_reported = true;
    if (registry->has_factory || is_asked_for(state, registration))
      raise_to(state, candidate, SEVERITY_WARNING);
    else
      VEC_PUSH(state->audit->arena, &registry->doubtful, candidate);
  }
}

// A registry that is for factories settles the doubt about its other entries; and a unit that is
// to be kept brings the registries that it holds.
static void draw_consequences(Case *state, const Candidate *candidate) {
  const Sighting sighting = candidate->loss.sighting;
  if (candidate->standing == STANDING_FACTORY && sighting.registration->payload.count &&
      purpose_carries_weight(survey_purpose(state->survey, sighting.unit), sighting.registration)) {
    Registry *registry = registry_of(state, sighting.registration);
    registry->has_factory = true;
    for (; registry->doubtful.count; registry->doubtful.count--)
      raise_to(state, VEC_LAST(&registry->doubtful), SEVERITY_WARNING);
  }
  if (state->is_warned[sighting.unit->index])
    return;
  state->is_warned[sighting.unit->index] = true;
  VEC_EACH (client, &state->clients[sighting.unit->index])
    weigh(state, *client);
}

// A program may read only what a registry keeps beside its entries, such as their number.
static bool touches_kept_neighbour(const Case *state, Sighting sighting, const Unit *holder) {
  const Registration *registration = sighting.registration;
  if (!registration->initializer)
    return false;
  const Initializer *first = object_contents(registration->object)->initializers.items;
  const Trace *trace = survey_trace(state->survey, sighting.unit);
  VEC_EACH (access, &trace->accesses[registration->initializer - first])
    if (scope_unit_of(state->survey->scope, access->target.object) == holder &&
        link_fate(state->audit->link, holder, access->target.place) == FATE_KEPT)
      return true;
  return false;
}

// Only now is it worth running the collector, to see if the registry survives it.
static bool registry_is_collected(const Case *state, Sighting sighting) {
  const Registration *registration = sighting.registration;
  VEC_EACH (registry, &registration->states) {
    const Unit *holder = scope_unit_of(state->survey->scope, registry->object);
    if (!holder || !holder->loaded || unit_is_shared(holder) ||
        link_fate(state->audit->link, holder, registry->place) != FATE_COLLECTED ||
        touches_kept_neighbour(state, sighting, holder))
      return false;
  }
  return registration->states.count > 0;
}

void rule_dropped_unit(Audit *audit) {
  const size_t count = audit->link->units.count;
  Case state = {.audit = audit,
                .survey = audit->survey,
                .clients = ARENA_ARRAY(audit->arena, Candidates, count),
                .is_warned = ARENA_ARRAY(audit->arena, bool, count)};
  find_candidates(&state);
  index_clients(&state);
  VEC_EACH (candidate, &state.candidates) {
    const Registration *registration = candidate->loss.sighting.registration;
    if (survey_holds_registry(state.survey, registration))
      weigh(&state, candidate);
    if (loss_is_expected(audit, registration))
      raise_to(&state, candidate, SEVERITY_ERROR);
  }
  for (size_t i = 0; i < state.queue.count; i++)
    draw_consequences(&state, state.queue.items[i]);
  Losses losses = {0};
  VEC_EACH (candidate, &state.candidates) {
    if (candidate->loss.severity == SEVERITY_WARNING &&
        registry_is_collected(&state, candidate->loss.sighting))
      candidate->loss.severity = SEVERITY_NOTE;
    if (candidate->loss.severity == SEVERITY_NOTE)
      candidate->loss.detail =
          "probably unwanted: this code is also there to be called by name, and nothing calls it";
    if (candidate->is_reported)
      VEC_PUSH(audit->arena, &losses, candidate->loss);
  }
  losses_report(audit, &losses);
}
