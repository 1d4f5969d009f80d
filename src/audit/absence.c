#include "audit/absence.h"

#include "audit/late.h"

struct Absences {
  Map by_name;        // the harmless ones
  Absence unresolved; // of the line as a whole
};

static void note_harmless(Survey *survey, const char *name, AbsenceKind kind, const char *detail) {
  void **slot = map_slot_str(survey->arena, &survey->absences->by_name, name);
  if (!*slot)
    *slot = vec_copy(survey->arena, &(Absence){kind, detail, NULL}, 1, sizeof(Absence));
}

static void note_late(Survey *survey) {
  const Trace *main = survey_main_trace(survey);
  for (size_t i = 0; main && i < main->registrations.count; i++) {
    const Registration *registration = &main->registrations.items[i];
    if (registration_is_public(registration) &&
        late_is_more_than_lookup(survey, main, registration))
      VEC_EACH (text, &registration->texts)
        note_harmless(survey, *text, ABSENCE_LATE, "it is registered once main has started");
  }
}

static void note_aliases(Survey *survey) {
  VEC_EACH (sighting, survey_all_running(survey)) {
    const Registration *registration = sighting->registration;
    if (!registration_is_public(registration) || !registration->texts.count)
      continue;
    VEC_EACH (alias, &registration->aliases)
      note_harmless(
          survey, *alias, ABSENCE_ALIAS,
          str_format(survey->arena,
                     "it is a text in the entry \"%s\" of %s, and may be that entry's key",
                     VEC_LAST(&registration->texts), unit_describe(survey->arena, sighting->unit)));
  }
}

// A dropped unit is the likelier cause, and the one that a flag can mend.
static Absence find_unresolved(Survey *survey) {
  Absence absence = {.kind = ABSENCE_NOWHERE};
  VEC_EACH (unit, &survey->link->units) {
    const Trace *trace = survey_trace(survey, *unit);
    const Execution *execution = trace ? trace_first_unresolved(trace) : NULL;
    if (!execution || (absence.detail && (*unit)->loaded))
      continue;
    absence = (Absence){
        ABSENCE_UNRESOLVED,
        str_format(survey->arena, "an initializer of %s %s", unit_describe(survey->arena, *unit),
                   execution_describe(survey->arena, execution)),
        (*unit)->loaded ? "run the program to see whether it has the name"
                        : "that unit is left out; if it has the name, link it whole"};
    if (!(*unit)->loaded)
      break;
  }
  return absence;
}

Absence absence_explain_briefly(Survey *survey, const char *name) {
  if (!survey->absences) {
    survey->absences = ARENA_NEW(survey->arena, struct Absences);
    note_late(survey);
    note_aliases(survey);
    survey->absences->unresolved = find_unresolved(survey);
  }
  const Absence *harmless = map_get_str(&survey->absences->by_name, name);
  return harmless ? *harmless : survey->absences->unresolved;
}

static void note_qualified(Survey *survey, const Registration *registration) {
  VEC_EACH (text, &registration->texts) {
    const char *colon = strrchr(*text, ':');
    if (!colon || colon == *text || colon[-1] != ':' ||
        !survey_provides(survey, registration, *text))
      continue;
    void **slot = map_slot_str(survey->arena, survey->qualified_names, colon + 1);
    *slot = *slot ? *slot : ARENA_NEW(survey->arena, Strings);
    strings_add_once(survey->arena, *slot, *text);
  }
}

Strings absence_qualified_names(Survey *survey, const char *name) {
  if (!survey->qualified_names) {
    survey->qualified_names = ARENA_NEW(survey->arena, Map);
    VEC_EACH (unit, &survey->link->units) {
      const Trace *trace = survey_trace(survey, *unit);
      for (size_t i = 0; trace && i < trace->registrations.count; i++)
        note_qualified(survey, &trace->registrations.items[i]);
    }
  }
  const Strings *names = map_get_str(survey->qualified_names, name);
  return names ? *names : (Strings){0};
}

static Absence describe_registrar(Survey *survey, LateRegistrar registrar) {
  Arena *arena = survey->arena;
  const char *function = str_format(
      arena, "%s in %s",
      registrar.function.name ? symbol_readable(arena, registrar.function.name) : "a function",
      unit_describe(arena, registrar.unit));
  if (registrar.is_called)
    return (Absence){ABSENCE_LATE,
                     str_format(arena, "%s registers it once main has started", function), NULL};
  return (Absence){
      ABSENCE_UNCALLED, str_format(arena, "%s would register it, but nothing calls that", function),
      "call it, or what the library provides to that end, before the name is looked up"};
}

// A table that one file fills for itself may well hold the names that it will ask for.
static const Sighting *filler_of_unread(Survey *survey, const char *name) {
  const Sightings *running = survey_all_running(survey);
  const Targets holders =
      running->count ? startup_registries_with_unread(survey->startup,
                                                      running->items[0].registration->object, name)
                     : (Targets){0};
  VEC_EACH (sighting, running)
    if (registration_is_public(sighting->registration) &&
        targets_contain(&holders, sighting->registration->variable))
      return sighting;
  return NULL;
}

Absence absence_explain(Survey *survey, const char *name) {
  const Absence absence = absence_explain_briefly(survey, name);
  if (absence_is_harmless(absence))
    return absence;
  const Sighting *filler = filler_of_unread(survey, name);
  if (filler)
    return (Absence){ABSENCE_ALIAS,
                     str_format(survey->arena,
                                "start-up leaves its bytes in %s, where they may be a key",
                                registration_registry(survey->arena, filler->registration)),
                     NULL};
  const LateRegistrar registrar = survey_late_registrar(survey, name);
  return registrar.unit ? describe_registrar(survey, registrar) : absence;
}
