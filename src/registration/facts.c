#include "registration/facts.h"

#include "code/runtime.h"
#include "registration/wording.h"

enum {
  MOST_SEARCHED_ATOMS = 200
};

struct UnitFacts {
  const Trace *trace;
  Parts *parts;
  PairMap answers; // (Registration or 0, fact) -> YES or NO
};

static const bool YES = true;
static const bool NO = false;

UnitFacts *unit_facts_create(Arena *arena, const Trace *trace, const Surroundings *surroundings) {
  UnitFacts *facts = ARENA_NEW(arena, UnitFacts);
  *facts = (UnitFacts){.trace = trace, .parts = parts_divide(arena, trace, surroundings)};
  return facts;
}

static bool keys_itself(UnitFacts *facts) {
  VEC_EACH (registration, &facts->trace->registrations)
    VEC_EACH (function, &registration->payload)
      if (!facts->parts->is_vast &&
          parts_passes_itself(facts->parts, *function, registration->receiver))
        return true;
  return false;
}

static bool is_plain_function(Target target) {
  const Section *section = target_section(target);
  const Symbol *symbol = target_symbol(target);
  return section
             ? section->kind == SECTION_CODE && !(symbol && symbol_is_vague(target.object, symbol))
             : !target.in_runtime && !name_is_vtable(target.name);
}

static bool is_all_plain_functions(const Targets *payload) {
  VEC_EACH (target, payload)
    if (!is_plain_function(*target))
      return false;
  return true;
}

// An option has a vtable too, but that is its library's.
static bool has_own_code(UnitFacts *facts, const Registration *registration) {
  if (!registration->payload.count || !registration->hands_variable ||
      is_all_plain_functions(&registration->payload))
    return registration->payload.count > 0;
  Reach reach;
  parts_start_handed_over(facts->parts, registration, &reach);
  return !reach_spread(&reach, MOST_SEARCHED_ATOMS) ||
         parts_has_own_code(facts->parts, &reach.atoms);
}

// NOLINTBEGIN(misc-no-recursion): one level, from a unit's fact to those of its registrations
static bool has_factory(UnitFacts *facts) {
  VEC_EACH (registration, &facts->trace->registrations)
    if (!registration->is_private && !registration->is_built_in && registration->texts.count &&
        unit_fact(facts, registration, USE_HAS_OWN_CODE))
      return true;
  return false;
}

static bool api_shares_code(Parts *parts, const Registration *registration) {
  const Targets *payload = &registration->payload;
  return parts_others_use(parts, payload) ||
         ((parts_rest_uses(parts, payload) || parts_rest_uses_variable(parts)) &&
          parts_api_reaches(parts, payload));
}

// In a stripped library a use may be a neighbour's, and without exports there is no user.
static bool is_read_by_api(UnitFacts *facts, const Registration *registration) {
  Parts *parts = facts->parts;
  return parts_rest_uses(parts, &registration->objects) &&
         ((parts->object->kind == OBJECT_RELOCATABLE &&
           !unit_fact(facts, registration, USE_MOSTLY_PAYLOAD)) ||
          unit_fact(facts, registration, USE_HAS_API));
}

// A library that is too large to take apart is as good as all payload.
static bool find(UnitFacts *facts, const Registration *registration, UseFact fact) {
  Parts *parts = facts->parts;
  switch (fact) {
  case USE_DELEGATES:
    return registration->is_delegated;
  case USE_NAME_IS_SENTENCE:
    return registration->texts.count && wording_is_sentence(VEC_LAST(&registration->texts));
  case USE_IN_LIBRARY:
    return parts->object->kind != OBJECT_RELOCATABLE;
  case USE_IS_VAST:
    return parts->is_vast;
  case USE_ENTRY_IS_EXPORTED:
    return registration_is_exported(registration);
  case USE_KEYS_ITSELF:
    return keys_itself(facts);
  case USE_HAS_OWN_CODE:
    return has_own_code(facts, registration);
  case USE_BESIDE_FACTORY:
    return has_factory(facts);
  case USE_READ_BY_API:
    return is_read_by_api(facts, registration);
  case USE_READ_BY_PAYLOAD:
    return !parts->is_vast && parts_payload_uses(parts, &registration->objects);
  case USE_READ_BY_OTHERS:
    return parts_others_use(parts, &registration->objects);
  case USE_PREPARES_EXPORT:
    return registration->table && !parts->is_vast && parts_payload_uses_wanted_variable(parts);
  case USE_HAS_API:
    return parts->is_vast ? parts->object->kind != OBJECT_RELOCATABLE : parts_has_api(parts);
  case USE_API_DOES_WORK:
    return unit_fact(facts, registration, USE_HAS_API) &&
           (parts->is_vast || parts_rest_refers(parts));
  case USE_NEEDED_BY_OTHERS:
    return !parts->is_vast && parts_others_use_exports(parts);
  case USE_MOSTLY_PAYLOAD:
    return parts->is_vast || rest_is_below(parts->rest, parts->payload_bytes);
  case USE_API_SHARES_CODE:
    return api_shares_code(parts, registration);
  default:
    return false;
  }
}

bool unit_fact(UnitFacts *facts, const Registration *registration, UseFact fact) {
  if (fact == USE_SETS_UP_ONLY || fact == USE_HANDS_VARIABLE)
    return fact == USE_SETS_UP_ONLY ? registration->is_setup : registration->hands_variable;
  if (fact == USE_HAS_NAME || fact == USE_HANDS_CODE)
    return (fact == USE_HAS_NAME ? registration->texts.count : registration->payload.count) > 0;
  const bool is_of_unit = fact == USE_KEYS_ITSELF || fact == USE_BESIDE_FACTORY ||
                          fact == USE_HAS_API || fact == USE_NEEDED_BY_OTHERS ||
                          fact == USE_MOSTLY_PAYLOAD;
  const uintptr_t subject = is_of_unit ? 0 : (uintptr_t)registration;
  const bool *answer = pair_map_get(&facts->answers, subject, fact);
  if (!answer) {
    answer = find(facts, registration, fact) ? &YES : &NO;
    pair_map_put(facts->parts->arena, &facts->answers, subject, fact, (void *)answer);
  }
  return *answer;
}
// NOLINTEND(misc-no-recursion)

typedef struct Subject {
  UnitFacts *facts;
  const Registration *registration;
} Subject;

static bool holds(void *context, UseFact fact) {
  const Subject *subject = context;
  return unit_fact(subject->facts, subject->registration, fact);
}

const Judgement *unit_facts_judge(UnitFacts *facts, const Registration *registration) {
  return classify(holds, &(Subject){facts, registration});
}

bool unit_facts_serve(UnitFacts *facts, Target variable) {
  Parts *parts = facts->parts;
  return variable.object == parts->object &&
         reach_has(&parts->payload, atom_at(parts->object, variable.place));
}
