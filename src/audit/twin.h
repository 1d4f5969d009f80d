// When two registrations are one and the same, made twice. Names are shared on purpose too: by a
// kernel for each device, and by the listeners to one event.
#ifndef REGAUDIT_AUDIT_TWIN_H
#define REGAUDIT_AUDIT_TWIN_H

#include "audit/survey.h"

// A function that takes a bare name and returns its number only interns it.
bool registration_can_clash(const Registration *registration);

// Whether the texts of their keys agree, as far as both have them; or without any, their numbers.
bool registrations_share_key(const Registration *a, const Registration *b);

// That, and in one registry.
bool registration_is_same_entry(const Registration *a, const Registration *b);

// The running registrations that could share its key.
Sightings survey_namesakes(Survey *survey, const Registration *registration);

// A running one, other than this and before it if it runs, that it only repeats; or NULL.
const Sighting *survey_find_twin(Survey *survey, Sighting sighting);

#endif
