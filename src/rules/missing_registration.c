// missing-registration: no initializer on the line provides an expected name. The finding says
// where the name is to be had, what was perhaps meant, or why that could not be told
// (audit/absence.h).
//
// The expected names are sifted three times, each in one pass over registrations: through those
// that run, through all on the line, and through those of the libraries beside it.
#include "audit/absence.h"
#include "audit/neighbours.h"
#include "rules/rules.h"

enum {
  MOST_SPELLINGS = 3,
  MOST_PROVIDERS = 3,
  // Each is compared with every known name, and sought in all code. Beyond this many, the cause is
  // no slip of the hand.
  MOST_INVESTIGATED = 20
};

static Sightings all_sightings(Audit *audit) {
  Sightings all = {0};
  VEC_EACH (unit, &audit->link->units) {
    const Trace *trace = survey_trace(audit->survey, *unit);
    for (size_t i = 0; trace && i < trace->registrations.count; i++)
      VEC_PUSH(audit->arena, &all, (Sighting){*unit, &trace->registrations.items[i]});
  }
  return all;
}

// The names that none of the sightings provides. The others are added to `provided`.
static NameSet sift(Audit *audit, const NameSet *names, const Sightings *sightings,
                    Strings *provided) {
  Map found = {0};
  VEC_EACH (sighting, sightings) {
    const Strings matches = name_set_matches(audit->arena, names, sighting->registration);
    VEC_EACH (name, &matches)
      if (!map_get_str(&found, *name) &&
          survey_provides(audit->survey, sighting->registration, *name))
        map_add_str(audit->arena, &found, *name);
  }
  NameSet rest = {0};
  VEC_EACH (name, &names->names)
    if (map_get_str(&found, *name))
      VEC_PUSH(audit->arena, provided, *name);
    else
      name_set_add(audit->arena, &rest, *name);
  return rest;
}

static bool any_runs(Survey *survey, const Strings *names) {
  VEC_EACH (name, names)
    if (survey_running_as(survey, *name).count)
      return true;
  return false;
}

// Only a name that nothing registers as it stands is taken to have left out its namespace.
static NameSet sift_qualified(Audit *audit, const NameSet *names) {
  NameSet rest = {0};
  VEC_EACH (name, &names->names) {
    const Strings qualified = absence_qualified_names(audit->survey, *name);
    if (!qualified.count)
      name_set_add(audit->arena, &rest, *name);
    else if (!any_runs(audit->survey, &qualified))
      strings_append(audit->arena, &audit->unmet, &qualified);
  }
  return rest;
}

static Strings public_texts(Arena *arena, const Sightings *sightings) {
  Strings texts = {0};
  VEC_EACH (sighting, sightings)
    if (!sighting->registration->is_private)
      strings_append(arena, &texts, &sighting->registration->texts);
  return texts;
}

static const char *whole_of(const Audit *audit) {
  return link_image(audit->link) ? "in this program" : "on this line";
}

static const char *advise_linking(Arena *arena, const char *path) {
  const char *member = str_ends_with(path, ")") ? strrchr(path, '(') : NULL;
  return member
             ? str_format(arena,
                          "a linker leaves out a member that nothing refers to: link %.*s "
                          "between -Wl,--whole-archive and -Wl,--no-whole-archive",
                          (int)(member - path), path)
             : str_format(arena, "link %s after -Wl,--no-as-needed, or open it with dlopen", path);
}

static void add_providers(Audit *audit, const Strings *paths, Finding *finding) {
  Arena *arena = audit->arena;
  const bool is_linked = link_image(audit->link) != NULL;
  for (size_t i = 0; i < paths->count && i < MOST_PROVIDERS; i++)
    VEC_PUSH(arena, &finding->details,
             str_format(arena, "%s registers it, but is not %s", paths->items[i],
                        is_linked ? "in the program" : "on the line"));
  finding->remedy = (Remedy){.kind = REMEDY_ADD_LIBRARY, .path = paths->items[0]};
  finding->advice = is_linked ? advise_linking(arena, paths->items[0]) : NULL;
}

static void add_spellings(Audit *audit, const char *name, const Strings *known, Finding *finding) {
  Arena *arena = audit->arena;
  const Strings nearest = str_nearest(arena, name, known, MOST_SPELLINGS);
  if (nearest.count)
    VEC_PUSH(arena, &finding->details,
             str_format(arena, "nearest %s: \"%s\"", whole_of(audit),
                        strings_join(arena, &nearest, "\", \"")));
}

static const char *message_for(const Audit *audit, const char *name, Absence absence) {
  if (absence_is_harmless(absence))
    return str_format(audit->arena, "no initializer was seen to register \"%s\"", name);
  return str_format(audit->arena, "%s %s registers \"%s\"",
                    absence.kind == ABSENCE_UNRESOLVED ? "could not tell whether anything"
                                                       : "nothing",
                    whole_of(audit), name);
}

static Finding *add_finding(Audit *audit, const char *name, Absence absence) {
  Finding *finding = audit_add(audit, RULE_MISSING_REGISTRATION,
                               absence_is_harmless(absence) ? SEVERITY_NOTE : SEVERITY_ERROR, NULL);
  finding->file = audit->link->command->output;
  finding->message = message_for(audit, name, absence);
  finding->advice = absence.advice;
  VEC_PUSH(audit->arena, &finding->names, name);
  if (absence.detail)
    VEC_PUSH(audit->arena, &finding->details, absence.detail);
  return finding;
}

static const char *advise_on_nothing(const Audit *audit) {
  return link_image(audit->link)
             ? "its link may have dropped it from an archive that is not nearby: 'regaudit build' "
               "or 'regaudit link' will tell"
             : "no linker flag can help: check that the file that registers it is compiled into "
               "one of these inputs, and that a registrar template is instantiated for it";
}

static void report_missing(Audit *audit, const NameSet *missing, const Sightings *all) {
  const Map providers = neighbours_registering(audit, missing);
  const Strings known = public_texts(audit->arena, all);
  size_t investigated = 0;
  VEC_EACH (name, &missing->names) {
    const Strings *paths = map_get_str(&providers, *name);
    const bool investigates = !paths && investigated++ < MOST_INVESTIGATED;
    const Absence absence = investigates ? absence_explain(audit->survey, *name)
                                         : absence_explain_briefly(audit->survey, *name);
    if (paths && !absence_is_harmless(absence)) {
      add_providers(audit, paths, add_finding(audit, *name, (Absence){.kind = ABSENCE_NOWHERE}));
      continue;
    }
    Finding *finding = add_finding(audit, *name, absence);
    if (investigates && absence.kind >= ABSENCE_UNRESOLVED)
      add_spellings(audit, *name, &known, finding);
    if (absence.kind == ABSENCE_NOWHERE)
      finding->advice = advise_on_nothing(audit);
  }
}

// A name that a dropped unit has is left to the dropped-* rules, which make it an error.
void rule_missing_registration(Audit *audit) {
  NameSet expected = {0};
  VEC_EACH (name, &audit->options->expected)
    name_set_add(audit->arena, &expected, *name);
  if (!expected.names.count)
    return;
  Strings met = {0};
  NameSet unmet = sift(audit, &expected, survey_running(audit->survey), &met);
  if (unmet.names.count)
    unmet = sift(audit, &unmet, survey_all_running(audit->survey), &met);
  if (!unmet.names.count)
    return;
  const Sightings all = all_sightings(audit);
  unmet = sift(audit, &unmet, &all, &audit->unmet);
  const NameSet missing = sift_qualified(audit, &unmet);
  if (missing.names.count)
    report_missing(audit, &missing, &all);
}
