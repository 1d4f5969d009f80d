// dropped-member and dropped-library: a unit that registers something is left out.
//
// Most such units are simply unused, and their registrations with them. A warning needs two things:
// the registry is in the program (or would be, once another warning is mended), and the unit is
// there to be registered (registration/classifier.h).
#include "audit/judge.h"
#include "rules/loss.h"
#include "rules/rules.h"

typedef struct Candidate {
  Loss loss;
  bool is_held; // its registry is in the program, or in a unit that is warned about
  const Judgement *judgement;
  bool is_reported;
} Candidate;

typedef VEC(Candidate *) Candidates;

// Of one unit.
typedef struct Dropped {
  bool is_listed;
  bool is_warned;
  Candidates own;
  Candidates clients; // those of other units whose registry it holds
} Dropped;

typedef struct Case {
  Audit *audit;
  Survey *survey;
  Judge *judge;
  const Unit **blamed; // by unit; NULL for one that is loaded
  Dropped *units;
  PairMap registries; // identity -> its Candidates
  PairMap receivers;  // the Names by which units reach the registries that warn
  Candidates queue;   // warned about, with consequences still to draw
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

static const Unit *holder_of(const Case *state, const Registration *registration) {
  return scope_unit_of(state->survey->scope, registration->variable.object);
}

static Candidates *entries_of(Case *state, const Registration *registration) {
  void **slot =
      pair_map_slot(state->audit->arena, &state->registries, registry_identity(registration), 0);
  *slot = *slot ? *slot : ARENA_NEW(state->audit->arena, Candidates);
  return *slot;
}

static void list_unit(Case *state, const Unit *unit) {
  Arena *arena = state->audit->arena;
  Dropped *dropped = &state->units[unit->index];
  const Trace *trace =
      state->blamed[unit->index] && !dropped->is_listed ? survey_trace(state->survey, unit) : NULL;
  dropped->is_listed = true;
  for (size_t i = 0; trace && i < trace->registrations.count; i++) {
    const Registration *registration = &trace->registrations.items[i];
    Candidate *candidate = ARENA_NEW(arena, Candidate);
    candidate->loss = (Loss){{unit, registration}, state->blamed[unit->index], SEVERITY_NOTE, NULL};
    VEC_PUSH(arena, &dropped->own, candidate);
    Candidates *entries = entries_of(state, registration);
    VEC_PUSH(arena, entries, candidate);
    const Unit *holder = holder_of(state, registration);
    if (holder && !holder->loaded && holder != unit)
      VEC_PUSH(arena, &state->units[holder->index].clients, candidate);
  }
}

// One that the survey rules out may still provide an expected name, or be a bus.
static void list_suspects(Case *state) {
  const Units *units = &state->audit->link->units;
  VEC_EACH (unit, units)
    if (state->blamed[(*unit)->index] &&
        (state->audit->unmet.count || !survey_rules_out(state->survey, *unit)))
      list_unit(state, *unit);
  VEC_EACH (unit, units)
    if (state->units[(*unit)->index].clients.count)
      list_unit(state, *unit);
}

static Standing standing_of(Case *state, Candidate *candidate) {
  const Sighting sighting = candidate->loss.sighting;
  if (sighting.registration->is_private || sighting.registration->is_built_in)
    return STANDING_INCIDENTAL;
  if (!candidate->judgement || candidate->judgement->standing != STANDING_FACTORY)
    candidate->judgement = judge_sighting(state->judge, sighting);
  const Standing standing = candidate->judgement->standing;
  return standing >= STANDING_DOUBTFUL && loss_is_made_up_for(state->audit, sighting)
             ? STANDING_INCIDENTAL
             : standing;
}

static void raise_to(Case *state, Candidate *candidate, Severity severity) {
  if (candidate->loss.severity == SEVERITY_NOTE)
    VEC_PUSH(state->audit->arena, &state->queue, candidate);
  if (severity > candidate->loss.severity)
    candidate->loss.severity = severity;
  candidate->is_reported = true;
}

// As LLVM's instruction selector calls each of the schedulers that register with it.
static bool is_called_by_name(const Case *state, const Candidate *candidate) {
  const Sighting sighting = candidate->loss.sighting;
  return unit_fact(survey_facts(state->survey, sighting.unit), sighting.registration,
                   USE_NEEDED_BY_OTHERS);
}

// A bus is used by name, by its drivers. It is a factory all the same, if what it hands over reads
// the list that they add themselves to.
static bool serves_factories(Case *state, const Candidate *candidate) {
  const Sighting sighting = candidate->loss.sighting;
  if (!sighting.registration->payload.count || sighting.registration->is_private)
    return false;
  VEC_EACH (client, &state->units[sighting.unit->index].clients)
    if (unit_facts_serve(survey_facts(state->survey, sighting.unit),
                         (*client)->loss.sighting.registration->variable) &&
        !is_called_by_name(state, *client) && standing_of(state, *client) == STANDING_FACTORY)
      return true;
  return false;
}

static void weigh(Case *state, Candidate *candidate) {
  candidate->is_held = true;
  const Standing standing = standing_of(state, candidate);
  if (standing == STANDING_FACTORY || serves_factories(state, candidate))
    raise_to(state, candidate, SEVERITY_WARNING);
  candidate->is_reported |= standing == STANDING_DOUBTFUL;
}

static void weigh_unit(Case *state, const Unit *unit) {
  VEC_EACH (candidate, &state->units[unit->index].own) {
    const Registration *registration = (*candidate)->loss.sighting.registration;
    const Unit *holder = holder_of(state, registration);
    if (survey_holds_registry(state->survey, registration) ||
        (holder && holder != unit && state->units[holder->index].is_warned))
      weigh(state, *candidate);
    if (loss_is_expected(state->audit, registration))
      raise_to(state, *candidate, SEVERITY_ERROR);
  }
}

static void note_receiver(Case *state, Target target) {
  const Symbol *symbol = target_symbol(target);
  const Name name =
      symbol ? names_find(loader_names(state->audit->link->loader), symbol->name) : NO_NAME;
  if (name != NO_NAME)
    pair_map_add(state->audit->arena, &state->receivers, name, 0);
}

// A registry that is for factories settles the doubt about its other entries; and a unit that is
// to be kept brings the registries that it holds.
static void draw_consequences(Case *state, const Candidate *candidate) {
  const Sighting sighting = candidate->loss.sighting;
  const Registration *registration = sighting.registration;
  if (candidate->judgement && candidate->judgement->standing == STANDING_FACTORY &&
      !registration->is_setup && judge_note_warning(state->judge, registration)) {
    note_receiver(state, registration->receiver);
    note_receiver(state, registration->variable);
    VEC_EACH (other, entries_of(state, registration))
      if ((*other)->is_held)
        weigh(state, *other);
  }
  Dropped *dropped = &state->units[sighting.unit->index];
  for (size_t i = 0; !dropped->is_warned && i < dropped->clients.count; i++)
    weigh(state, dropped->clients.items[i]);
  dropped->is_warned = true;
}

static bool names_a_receiver(const Case *state, const Unit *unit) {
  const Globals *globals = unit_globals(unit);
  VEC_EACH (global, globals)
    if (pair_map_get(&state->receivers, global->name, 0))
      return true;
  return false;
}

// Once a registry warns, a unit that was ruled out is looked at after all if it calls that
// registry.
static void settle(Case *state) {
  for (size_t next = 0, known_receivers = 0; next < state->queue.count;) {
    while (next < state->queue.count)
      draw_consequences(state, state->queue.items[next++]);
    if (state->receivers.count == known_receivers)
      return;
    known_receivers = state->receivers.count;
    VEC_EACH (unit, &state->audit->link->units)
      if (state->blamed[(*unit)->index] && !state->units[(*unit)->index].is_listed &&
          !unit_is_toolchain(*unit) && names_a_receiver(state, *unit)) {
        list_unit(state, *unit);
        weigh_unit(state, *unit);
      }
  }
}

// Only now is it worth running the collector, to see if the registry survives it. A program may
// read only what a registry keeps beside its entries, such as their number.
static bool registry_is_collected(const Case *state, Sighting sighting) {
  Link *link = state->audit->link;
  const Unit *holder = holder_of(state, sighting.registration);
  if (!holder || !holder->loaded || unit_is_shared(holder) ||
      link_fate(link, holder, sighting.registration->variable.place) != FATE_COLLECTED)
    return false;
  VEC_EACH (changed, &survey_trace(state->survey, sighting.unit)->changed)
    if (changed->object == sighting.registration->variable.object &&
        link_fate(link, holder, changed->place) == FATE_KEPT)
      return false;
  return true;
}

static Loss loss_of(const Case *state, const Candidate *candidate) {
  Loss loss = candidate->loss;
  if (loss.severity == SEVERITY_NOTE)
    loss.detail = judgement_describe(state->audit->arena, candidate->judgement);
  if (loss.severity == SEVERITY_WARNING && registry_is_collected(state, loss.sighting)) {
    loss.severity = SEVERITY_NOTE;
    loss.detail =
        "probably unwanted: nothing in the program reads the registry, and the linker removes it";
  }
  return loss;
}

void rule_dropped_unit(Audit *audit) {
  const Units *units = &audit->link->units;
  Case state = {.audit = audit,
                .survey = audit->survey,
                .judge = ARENA_NEW(audit->arena, Judge),
                .units = ARENA_ARRAY(audit->arena, Dropped, units->count)};
  audit->judge = state.judge;
  audit->judge->survey = audit->survey;
  state.blamed = find_blame(&state);
  list_suspects(&state);
  VEC_EACH (unit, units)
    weigh_unit(&state, *unit);
  settle(&state);
  Losses losses = {0};
  VEC_EACH (unit, units)
    VEC_EACH (candidate, &state.units[(*unit)->index].own)
      if ((*candidate)->is_reported)
        VEC_PUSH(audit->arena, &losses, loss_of(&state, *candidate));
  losses_report(audit, &losses);
}
