// duplicate-registration: one whole key reaches one registry twice, from registrars that each have
// code or an object of their own. What happens then was seen in the run:
//
//   both entries are there        the second stands beside the first
//   the first one's code is gone  the second replaces it; on purpose, if the first could not
//   the second added nothing      it was refused, if alone it would have registered that key
//   the second died               likewise
#include "audit/provenance.h"
#include "audit/twin.h"
#include "rules/finding_names.h"
#include "rules/rules.h"

enum {
  MOST_REHEARSALS = 2000
};

typedef enum Clash {
  CLASH_BESIDE,
  CLASH_REPLACES,
  CLASH_REFUSED,
  CLASH_DIES
} Clash;

typedef struct Pairing {
  size_t finding;
  FindingNames listed;
} Pairing;

typedef struct Search {
  Audit *audit;
  Survey *survey;
  Map findings; // pair of units and registry -> Pairing
  size_t rehearsals;
} Search;

static const char *consequence(Arena *arena, Clash clash, const Execution *death) {
  static const char *const consequences[] = {
      [CLASH_BESIDE] = "the registry then holds both",
      [CLASH_REPLACES] = "the second replaces the first",
      [CLASH_REFUSED] = "the registry keeps the first, and refuses the second"};
  if (clash != CLASH_DIES)
    return consequences[clash];
  const char *how = str_format(arena, "the program aborts during start-up: the second %s",
                               execution_describe(arena, death));
  return death->message ? str_format(arena, "%s, and prints: %s", how, death->message) : how;
}

// Modules share no link line from which one could be taken off.
static const char *advise(Audit *audit, Sighting first, Sighting second) {
  if (first.unit->reason.kind != REASON_DLOPEN || second.unit->reason.kind != REASON_DLOPEN)
    return "link only one of the two, or give one of them another name";
  const Target registry = first.registration->variable;
  const Symbol *symbol = target_symbol(registry);
  if (symbol && symbol_is_vague(registry.object, symbol) &&
      scope_unit_of(audit->survey->scope, registry.object) == first.unit)
    return str_format(
        audit->arena,
        "the loader merges the two modules' registries: link %s with a version script "
        "that exports only its entry points, or move the framework into a shared "
        "library that both need",
        second.unit->file);
  return "move the registrar out of both modules, into a shared library that both need, or give "
         "one of them another name";
}

static void add_finding(Audit *audit, Sighting first, Sighting second, const char *outcome) {
  Arena *arena = audit->arena;
  Finding *finding = audit_add(audit, RULE_DUPLICATE_REGISTRATION, SEVERITY_WARNING, first.unit);
  finding->registry = registration_registry(arena, first.registration);
  finding->source = registration_source(first.registration);
  VEC_PUSH(arena, &finding->details, outcome);
  if (first.unit == second.unit && first.registration != second.registration) {
    finding->advice = "give one of the two another name";
    return;
  }
  finding->remedy = (Remedy){.kind = REMEDY_ONE_COPY, .unit = first.unit, .other = second.unit};
  finding->advice = advise(audit, first, second);
  VEC_PUSH(arena, &finding->details, provenance_step(arena, audit->link, first.unit));
  if (second.unit == first.unit)
    return;
  VEC_PUSH(arena, &finding->details, provenance_step(arena, audit->link, second.unit));
  finding->cause = str_format(arena, "%s makes them too", second.unit->file);
}

static const char *predicate_of(Arena *arena, Sighting first, Sighting second) {
  if (first.unit != second.unit)
    return str_format(arena, "registered twice, here and by %s", unit_describe(arena, second.unit));
  return first.registration == second.registration
             ? "registered twice, because this is linked twice"
             : "registered twice in this file";
}

// The finding is about the one that comes first on the line, whichever starts first.
static void report(Search *search, Sighting earlier, Sighting later, Clash clash,
                   const Execution *death) {
  Audit *audit = search->audit;
  const bool is_in_order = earlier.unit->index <= later.unit->index;
  const Sighting first = is_in_order ? earlier : later;
  const Sighting second = is_in_order ? later : earlier;
  const char *key = str_format(audit->arena, "%u %u %s", first.unit->index, second.unit->index,
                               registration_registry(audit->arena, first.registration));
  void **slot = map_slot_str(audit->arena, &search->findings, key);
  if (!*slot) {
    *slot = ARENA_NEW(audit->arena, Pairing);
    ((Pairing *)*slot)->finding = audit->findings.count;
    const char *outcome = consequence(audit->arena, clash, death);
    if (clash != CLASH_BESIDE && first.unit != second.unit)
      outcome = str_format(audit->arena, "%s starts second; %s",
                           unit_describe(audit->arena, later.unit), outcome);
    add_finding(audit, first, second, outcome);
  }
  Pairing *pairing = *slot;
  const Strings names = registration_names(audit->arena, earlier.registration);
  finding_names_add(audit->arena, &pairing->listed, earlier.registration, &names);
  finding_names_fill(audit->arena, &pairing->listed, &audit->findings.items[pairing->finding],
                     predicate_of(audit->arena, first, second));
}

// What a shared library repeats within itself, it has shipped with and survives.
static bool are_rivals(Sighting a, Sighting b) {
  return a.registration != b.registration && !(a.unit == b.unit && unit_is_shared(a.unit));
}

static Job job_of(const Registration *registration) {
  return (Job){registration->object, registration->initializer};
}

// A registry that lets anyone replace anything lets the first registrar do so too. One behind a
// guard does nothing a second time, and then it counts that both called the same function.
static bool is_override(Search *search, const Registration *first, const Registration *second) {
  const Trace *again = startup_repeat(search->survey->startup, job_of(first), (Target){0});
  VEC_EACH (registration, &again->registrations)
    if (registration->is_setup
            ? target_equal(registration->receiver, second->receiver)
            : registration->replaces && registrations_share_key(registration, first))
      return false;
  const Execution *repeat = again->executions.count ? again->executions.items : NULL;
  return !repeat || repeat->outcome != OUTCOME_INERT || repeat->matched.count ||
         !first->texts.count || !first->receiver.object ||
         !target_equal(first->receiver, second->receiver);
}

static void check_replacement(Search *search, Sighting second) {
  const Registration *registration = second.registration;
  const Sightings namesakes = registration_is_hook(registration)
                                  ? (Sightings){0}
                                  : survey_namesakes(search->survey, registration);
  VEC_EACH (first, &namesakes) {
    if (!first->registration->initializer ||
        first->registration->initializer == registration->initializer ||
        first->registration->replaces || !first->registration->payload.count ||
        !are_rivals(*first, second) ||
        !registration_is_same_entry(first->registration, registration))
      continue;
    if (++search->rehearsals <= MOST_REHEARSALS &&
        !is_override(search, first->registration, registration))
      report(search, *first, second, CLASH_REPLACES, NULL);
    return;
  }
}

static void check_entry(Search *search, Sighting sighting) {
  const Registration *registration = sighting.registration;
  if (!registration_can_clash(registration))
    return;
  if (registration->replaces) {
    check_replacement(search, sighting);
    return;
  }
  if (sighting.unit->copies > 1 && !registration->runs_once && registration->texts.count) {
    report(search, sighting, sighting, CLASH_BESIDE, NULL);
    return;
  }
  const Sighting *twin = survey_find_twin(search->survey, sighting);
  if (twin && are_rivals(*twin, sighting))
    report(search, *twin, sighting, CLASH_BESIDE, NULL);
}

static bool has_entry(const Trace *trace, const Registration *wanted) {
  VEC_EACH (registration, &trace->registrations)
    if (registration->initializer == wanted->initializer &&
        registration_is_same_entry(registration, wanted))
      return true;
  return false;
}

// Whoever first needs RTTR's record of `void` has the library make it, from the library's own code.
static bool brings_nothing_new(const Registration *first, const Registration *second) {
  VEC_EACH (target, &second->payload)
    if (!targets_contain(&first->payload, *target) &&
        (target->object != first->object || target->object == second->object))
      return false;
  return second->payload.count || !second->hands_variable;
}

// `if (!has(name)) add(name, ...)` never makes the call that the registry would refuse.
static bool is_offered(Search *search, const Registration *offer) {
  if (!offer->receiver.object)
    return true;
  const Trace *again = startup_repeat(search->survey->startup, job_of(offer), offer->site);
  return !again->executions.count || again->executions.items[0].reaches_watched ||
         offer->is_tail_call;
}

// Entries without a name may all have one key, as in a list of things to destroy at exit. Whoever
// first needs a part of the library has that part add its own.
static bool is_made_by_another(const Sightings *namesakes, const Registration *offer) {
  VEC_EACH (other, namesakes)
    if (!offer->texts.count && offer->payload.count &&
        registrations_share_registry(other->registration, offer) &&
        targets_contain(&other->registration->payload, offer->payload.items[0]))
      return true;
  return false;
}

static bool check_offer(Search *search, Sighting offer, const Execution *execution) {
  const Sightings namesakes = survey_namesakes(search->survey, offer.registration);
  if (execution->outcome != OUTCOME_DIES && is_made_by_another(&namesakes, offer.registration))
    return false;
  VEC_EACH (first, &namesakes) {
    if (first->registration->initializer == execution->initializer ||
        first->registration->is_setup ||
        !registration_is_same_entry(first->registration, offer.registration))
      continue;
    if (execution->outcome == OUTCOME_DIES)
      report(search, *first, offer, CLASH_DIES, execution);
    else if (are_rivals(*first, offer) &&
             !brings_nothing_new(first->registration, offer.registration) &&
             is_offered(search, offer.registration))
      report(search, *first, offer, CLASH_REFUSED, NULL);
    return true;
  }
  return false;
}

static const Sighting *holder_of_key(Search *search, const char *key, const Unit *unit,
                                     const Execution *execution) {
  const Sightings namesakes = survey_running_as(search->survey, key);
  VEC_EACH (other, &namesakes)
    if (!other->registration->is_built_in && registration_is_public(other->registration) &&
        (execution->outcome == OUTCOME_DIES ||
         (other->registration->initializer != execution->initializer &&
          !(other->unit == unit && unit_is_shared(unit)))))
      return other;
  return NULL;
}

static bool may_have_clashed(Search *search, const Unit *unit, const Execution *execution) {
  VEC_EACH (key, &execution->matched)
    if (holder_of_key(search, *key, unit, execution))
      return true;
  VEC_EACH (registry, &execution->consulted)
    if (!unit_is_shared(unit) || registry->object != unit_object(unit))
      return true;
  return execution->outcome == OUTCOME_DIES;
}

// Where the first is made by the registry's own constructor, or by the same initializer, the second
// cannot be run without it. Then it counts that the last thing it did was to find that key.
static void check_last_key(Search *search, const Unit *unit, const Execution *execution) {
  const Sighting *first = execution->last_matched
                              ? holder_of_key(search, execution->last_matched, unit, execution)
                              : NULL;
  for (size_t i = execution->matched.count; !first && i > 0; i--)
    first = holder_of_key(search, execution->matched.items[i - 1], unit, execution);
  if (!first)
    return;
  const Registration *second =
      vec_copy(search->audit->arena, first->registration, 1, sizeof *second);
  report(search, *first, (Sighting){unit, second}, CLASH_DIES, execution);
  survey_explain_death(search->survey, execution);
}

static void check_execution(Search *search, const Unit *unit, const Trace *trace,
                            const Execution *execution) {
  if (execution->outcome == OUTCOME_UNRESOLVED || !may_have_clashed(search, unit, execution) ||
      survey_fate(search->survey,
                  (Sighting){unit, &(Registration){.entry = execution->initializer->entry}}) !=
          FATE_KEPT ||
      ++search->rehearsals > MOST_REHEARSALS)
    return;
  const bool dies = execution->outcome == OUTCOME_DIES;
  const Trace *alone =
      startup_rehearse_alone(search->survey->startup, (Job){trace->object, execution->initializer});
  if (trace_first_unresolved(alone)) {
    if (dies)
      check_last_key(search, unit, execution);
    return;
  }
  VEC_EACH (offer, &alone->registrations)
    if (offer->initializer == execution->initializer && !offer->is_built_in && !offer->is_setup &&
        (dies || (registration_has_substance(offer) && !has_entry(trace, offer))) &&
        check_offer(search, (Sighting){unit, offer}, execution) && dies)
      survey_explain_death(search->survey, execution);
}

void rule_duplicate_registration(Audit *audit) {
  Search search = {.audit = audit, .survey = audit->survey};
  const Sightings running = *survey_running(audit->survey);
  VEC_EACH (sighting, &running)
    check_entry(&search, *sighting);
  VEC_EACH (unit, &audit->link->units) {
    const Trace *trace = survey_running_trace(audit->survey, *unit);
    for (size_t i = 0; trace && i < trace->executions.count; i++)
      check_execution(&search, *unit, trace, &trace->executions.items[i]);
  }
}
