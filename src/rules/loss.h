// Registrations that do not take place, as findings. The three dropped-* rules differ in why.
#ifndef REGAUDIT_RULES_LOSS_H
#define REGAUDIT_RULES_LOSS_H

#include "audit/audit.h"
#include "audit/survey.h"

typedef struct Loss {
  Sighting sighting;
  const Unit *blamed; // what to keep: the unit itself, or the library on the line that needs it
  Severity severity;
  const char *detail; // or NULL
} Loss;

typedef VEC(Loss) Losses;

// What a dropped unit's run does not add is no loss. This is whether what it does add only repeats
// an entry that is there.
bool loss_is_made_up_for(Audit *audit, Sighting sighting);

// Whether --expect names it, and nothing else provides that name.
bool loss_is_expected(Audit *audit, const Registration *registration);

// Adds one finding for each unit, registry and severity. The losses of a unit must be adjacent.
void losses_report(Audit *audit, const Losses *losses);

// What ends "it never runs, because ...", for one registration.
const char *loss_reason(Audit *audit, const Loss *loss);

#endif
