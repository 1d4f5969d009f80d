// Looking for one name among all the registrations of a link.
#ifndef REGAUDIT_RULES_EXPECTATION_H
#define REGAUDIT_RULES_EXPECTATION_H

#include "rules/audit.h"
#include "rules/survey.h"

// The registrations of `name` by any unit, whatever becomes of them.
Sightings expectation_sightings(Audit *audit, const char *name);

#endif
