// dropped-section: the unit is linked, but its initializer or table entry is collected, discarded
// or put where nothing runs it.
#include "rules/loss.h"
#include "rules/rules.h"

static void find_losses(Audit *audit, const Unit *unit, const Trace *trace, Losses *losses) {
  VEC_EACH (registration, &trace->registrations) {
    const Sighting sighting = {unit, registration};
    const Fate fate = survey_fate(audit->survey, sighting);
    if (fate < FATE_COLLECTED || !registration_is_public(registration) ||
        registration->is_built_in || loss_is_made_up_for(audit, sighting))
      continue;
    const bool expected = loss_is_expected(audit, registration);
    if (expected || survey_holds_registry(audit->survey, registration))
      VEC_PUSH(audit->arena, losses,
               (Loss){sighting, unit, expected ? SEVERITY_ERROR : SEVERITY_WARNING, NULL});
  }
}

void rule_dropped_section(Audit *audit) {
  Losses losses = {0};
  VEC_EACH (unit, &audit->link->units) {
    const Trace *trace =
        (*unit)->kept && !unit_is_shared(*unit) ? survey_trace(audit->survey, *unit) : NULL;
    if (trace)
      find_losses(audit, *unit, trace, &losses);
  }
  losses_report(audit, &losses);
}
