// incomplete-audit, for an initializer that could not be followed to its end. What it did not show
// is not taken for nothing. That is a warning where a loss may hide behind it: in a dropped unit
// that has no other way in. A death that no rule has explained may be the emulator's fault, and
// counts as unresolved too.
#include "audit/survey.h"
#include "rules/rules.h"

static bool is_warned_about(const Audit *audit, const Unit *unit) {
  VEC_EACH (finding, &audit->findings)
    if (finding->remedy.unit == unit && finding->severity != SEVERITY_NOTE)
      return true;
  return false;
}

static bool shows_a_registration(const Trace *trace, const Execution *execution) {
  VEC_EACH (registration, &trace->registrations)
    if (registration->initializer == execution->initializer && !registration->is_private &&
        !registration->is_built_in && !registration->is_setup)
      return true;
  return false;
}

static void report(Audit *audit, const Unit *unit, const Trace *trace, const Execution *execution) {
  const bool may_hide_loss =
      !unit->loaded && !shows_a_registration(trace, execution) &&
      !unit_fact(survey_facts(audit->survey, unit), NULL, USE_HAS_API) &&
      !unit_fact(survey_facts(audit->survey, unit), NULL, USE_NEEDED_BY_OTHERS) &&
      !is_warned_about(audit, unit);
  Finding *finding = audit_add(audit, RULE_INCOMPLETE_AUDIT,
                               may_hide_loss ? SEVERITY_WARNING : SEVERITY_NOTE, unit);
  finding->message = str_format(audit->arena, "could not tell what %s: an initializer %s",
                                unit->loaded ? "this registers" : "is lost with this",
                                execution_describe(audit->arena, execution));
  if (may_hide_loss)
    finding->advice =
        "nothing references it, so it is left out; if it registers anything, link it whole";
}

static void note_unemulated(Audit *audit) {
  Finding *finding = audit_add(audit, RULE_INCOMPLETE_AUDIT, SEVERITY_NOTE, NULL);
  finding->file = audit->link->command->output;
  finding->message = UNEMULATED_NOTE;
}

void rule_unresolved(Audit *audit) {
  bool has_unemulated = false;
  VEC_EACH (unit, &audit->link->units) {
    const Trace *trace = survey_known_trace(audit->survey, *unit);
    has_unemulated |= trace && trace->is_unemulated;
    for (size_t i = 0; trace && i < trace->executions.count; i++) {
      const Execution *execution = &trace->executions.items[i];
      if (execution->outcome >= OUTCOME_DIES &&
          !survey_death_is_explained(audit->survey, execution)) {
        report(audit, *unit, trace, execution);
        break;
      }
    }
  }
  if (has_unemulated)
    note_unemulated(audit);
}
