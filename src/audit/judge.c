#include "audit/judge.h"

static const bool BY_NAME = true;
static const bool OTHERWISE = false;

typedef struct Question {
  Judge *judge;
  Sighting sighting;
} Question;

uint64_t registry_identity(const Registration *registration) {
  const Target variable = registration->variable;
  if (registration->table || !variable.object)
    return hash_with_text(0, registration->table ? registration->table : variable.name);
  return hash_combine(target_section_key(variable), variable.place.offset);
}

static void add_literals(Judge *judge, Bytes bytes) {
  for (size_t at = 0; at < bytes.size;) {
    const char *text = bytes_string(bytes, at);
    if (!text)
      return;
    if (text[0] && text[1] && text[2])
      map_add_str(judge->survey->arena, &judge->literals, text);
    at += strlen(text) + 1;
  }
}

// Literals in members mislead: a library's tables spell the names of much that it does not use.
static void find_literals(Judge *judge) {
  judge->knows_literals = true;
  VEC_EACH (unit, &judge->survey->link->units) {
    Object *object =
        (*unit)->kind == UNIT_OBJECT && !unit_is_toolchain(*unit) ? unit_object(*unit) : NULL;
    if (!object || object->lto >= LTO_GCC_SLIM)
      continue;
    VEC_EACH (section, &object_contents(object)->sections)
      if (section->kind == SECTION_CONSTANT)
        add_literals(judge, section->bytes);
  }
}

static bool is_spelled(Judge *judge, const Registration *registration) {
  if (!judge->knows_literals)
    find_literals(judge);
  return registration->texts.count && map_get_str(&judge->literals, VEC_LAST(&registration->texts));
}

static void find_siblings(Judge *judge) {
  judge->knows_siblings = true;
  VEC_EACH (sighting, survey_running(judge->survey)) {
    if (!sighting->unit->member)
      continue;
    void **slot = pair_map_slot(judge->survey->arena, &judge->kept_siblings,
                                (uintptr_t)sighting->unit->member->archive,
                                registry_identity(sighting->registration));
    if (*slot != &OTHERWISE)
      *slot = (void *)(sighting->unit->reason.kind == REASON_REFERENCE ? &BY_NAME : &OTHERWISE);
  }
}

static bool siblings_were_kept_by_name(Judge *judge, Sighting sighting) {
  if (!judge->knows_siblings)
    find_siblings(judge);
  return sighting.unit->member &&
         pair_map_get(&judge->kept_siblings, (uintptr_t)sighting.unit->member->archive,
                      registry_identity(sighting.registration)) == &BY_NAME;
}

static bool lists_exports_in(const Trace *trace, const Registration *like) {
  for (size_t i = 0; trace && i < trace->registrations.count; i++) {
    const Registration *registration = &trace->registrations.items[i];
    if (registration->texts.count && registrations_share_registry(registration, like) &&
        registration_is_exported(registration))
      return true;
  }
  return false;
}

static bool find_class_list(Judge *judge, const Unit *unit) {
  Survey *survey = judge->survey;
  PairMap tried = {0};
  VEC_EACH (registration, &survey_trace(survey, unit)->registrations) {
    const Unit *holder = scope_unit_of(survey->scope, registration->variable.object);
    if (holder && holder->loaded && unit_is_shared(holder) &&
        registration_is_exported(registration) &&
        pair_map_add(survey->arena, &tried, registry_identity(registration), 0) &&
        lists_exports_in(survey_trace(survey, holder), registration))
      return true;
  }
  return false;
}

static bool lists_exports(Judge *judge, const Unit *unit) {
  void **answer = pair_map_slot_pointer(judge->survey->arena, &judge->class_libraries, unit);
  if (!*answer)
    *answer = (void *)(find_class_list(judge, unit) ? &BY_NAME : &OTHERWISE);
  return *answer == &BY_NAME;
}

static bool has_running_entries(Judge *judge, const Registration *registration) {
  VEC_EACH (sighting, survey_running(judge->survey))
    if (registrations_share_registry(sighting->registration, registration) &&
        !sighting->registration->is_setup)
      return true;
  return false;
}

static bool holds(void *context, UseFact fact) {
  const Question *question = context;
  Judge *judge = question->judge;
  const Sighting sighting = question->sighting;
  if (fact == USE_REGISTRY_WARNS) {
    const Registration *first =
        pair_map_get(&judge->warned, registry_identity(sighting.registration), 0);
    return first && first != sighting.registration;
  }
  if (fact == USE_IS_HOOK)
    return registration_is_hook(sighting.registration) &&
           (sighting.registration->replaces || !has_running_entries(judge, sighting.registration));
  if (fact == USE_LISTS_EXPORTS)
    return lists_exports(judge, sighting.unit);
  if (fact == USE_SPELLED)
    return is_spelled(judge, sighting.registration);
  if (fact == USE_SIBLINGS_BY_NAME)
    return siblings_were_kept_by_name(judge, sighting);
  return unit_fact(survey_facts(judge->survey, sighting.unit), sighting.registration, fact);
}

const Judgement *judge_sighting(Judge *judge, Sighting sighting) {
  return classify(holds, &(Question){judge, sighting});
}

bool judge_note_warning(Judge *judge, const Registration *registration) {
  void **first =
      pair_map_slot(judge->survey->arena, &judge->warned, registry_identity(registration), 0);
  if (*first)
    return false;
  *first = (void *)registration;
  return true;
}

const char *judgement_describe(Arena *arena, const Judgement *judgement) {
  static const char *const verdicts[] = {[STANDING_INCIDENTAL] = "not missed",
                                         [STANDING_UNUSED] = "probably unwanted",
                                         [STANDING_DOUBTFUL] = "probably unwanted",
                                         [STANDING_FACTORY] = "wanted"};
  return str_format(arena, "%s: %s [%s]", verdicts[judgement->standing], judgement->reason,
                    judgement->name);
}
