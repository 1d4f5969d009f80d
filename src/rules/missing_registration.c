// missing-registration: nothing on the line provides an expected name. No flag can mend that, so
// the finding says where the name is to be had, or what was perhaps meant.
#include "audit/neighbours.h"
#include "audit/survey.h"
#include "rules/rules.h"

enum {
  MOST_SPELLINGS = 3,
  MOST_PROVIDERS = 3
};

static bool any_provides(Audit *audit, const Sightings *sightings, const char *name) {
  VEC_EACH (sighting, sightings)
    if (survey_provides(audit->survey, sighting->registration, name))
      return true;
  return false;
}

static bool is_met(Audit *audit, const char *name) {
  const Sightings namesakes = survey_running_as(audit->survey, name);
  return any_provides(audit, &namesakes, name) ||
         any_provides(audit, survey_running(audit->survey), name);
}

static void add_providers(Audit *audit, const char *name, Finding *finding) {
  const Strings paths = neighbours_registering(audit, name);
  for (size_t i = 0; i < paths.count && i < MOST_PROVIDERS; i++)
    VEC_PUSH(audit->arena, &finding->details,
             str_format(audit->arena, "%s registers it, but is not on the line", paths.items[i]));
  if (paths.count)
    finding->remedy = (Remedy){.kind = REMEDY_ADD_LIBRARY, .path = paths.items[0]};
}

static void add_spellings(Audit *audit, const char *name, Finding *finding) {
  Strings known = {0};
  VEC_EACH (unit, &audit->link->units) {
    const Trace *trace = survey_trace(audit->survey, *unit);
    for (size_t i = 0; trace && i < trace->registrations.count; i++)
      if (!trace->registrations.items[i].is_private)
        strings_append(audit->arena, &known, &trace->registrations.items[i].texts);
  }
  const Strings nearest = str_nearest(audit->arena, name, &known, MOST_SPELLINGS);
  if (nearest.count)
    VEC_PUSH(audit->arena, &finding->details,
             str_format(audit->arena, "nearest on this line: \"%s\"",
                        strings_join(audit->arena, &nearest, "\", \"")));
}

static void report_missing(Audit *audit, const char *name) {
  Finding finding = {.rule = RULE_MISSING_REGISTRATION,
                     .severity = SEVERITY_ERROR,
                     .file = audit->link->command->output,
                     .message =
                         str_format(audit->arena, "nothing on this line registers \"%s\"", name)};
  VEC_PUSH(audit->arena, &finding.names, name);
  add_providers(audit, name, &finding);
  if (finding.remedy.kind == REMEDY_NONE) {
    add_spellings(audit, name, &finding);
    finding.advice =
        "no linker flag can help: check that the file that registers it is compiled into one of "
        "these inputs, and that a registrar template is instantiated for it";
  }
  VEC_PUSH(audit->arena, &audit->findings, finding);
}

// A name that a dropped unit has is left to the dropped-* rules, which make it an error.
void rule_missing_registration(Audit *audit) {
  Map asked = {0};
  VEC_EACH (name, &audit->options->expected) {
    if (!map_add_str(audit->arena, &asked, *name) || is_met(audit, *name))
      continue;
    if (survey_providers(audit->survey, *name).count)
      VEC_PUSH(audit->arena, &audit->unmet, *name);
    else
      report_missing(audit, *name);
  }
}
