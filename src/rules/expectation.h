// Looking for one name: in the link, and failing that in the folders that it searches.
#ifndef REGAUDIT_RULES_EXPECTATION_H
#define REGAUDIT_RULES_EXPECTATION_H

#include "rules/audit.h"
#include "rules/survey.h"

// The registrations of `name` by any unit, whatever becomes of them.
Sightings expectation_sightings(Audit *audit, const char *name);

bool expectation_is_met(Audit *audit, const char *name);

// Adds the missing-registration error for a name that no unit registers.
void expectation_report_missing(Audit *audit, const char *name);

#endif
