// What each unit of a link registers, and what becomes of that. The rules share one survey, which
// looks at a unit when it is first asked about.
#ifndef REGAUDIT_AUDIT_SURVEY_H
#define REGAUDIT_AUDIT_SURVEY_H

#include "audit/finding.h"
#include "registration/facts.h"
#include "registration/startup.h"

// One registration of one unit.
typedef struct Sighting {
  const Unit *unit;
  const Registration *registration;
} Sighting;

typedef VEC(Sighting) Sightings;

typedef struct Survey {
  Arena *arena;
  Link *link;
  Scope *scope;
  Startup *startup;
  struct Inspection *inspections; // by unit
  struct Survey *earlier;         // whose traces hold here too; or NULL
  const Unit **earlier_units;     // by unit
  bool knows_running;
  bool knows_all_running;
  PairMap explained; // Execution
  Sightings running;
  Map running_by_text;
  uint8_t *wanted; // by Name: some input refers to it
  size_t wanted_limit;
  bool knows_main; // this and the next two are for late.h
  const Trace *main;
  const struct Use *use;
  struct Absences *absences;
  Map *qualified_names; // by their last part; see absence.h
} Survey;

// `earlier` may be NULL; see survey_inherit().
Survey *survey_create(Arena *arena, Link *link, StartupOptions options, Survey *earlier);

// Shares the traces of the units that are still dropped, if this link only keeps more members, and
// they change no binding.
void survey_inherit(Survey *survey, Survey *earlier);

// NULL if the unit has nothing that could register.
const Trace *survey_trace(Survey *survey, const Unit *unit);

// The same, but only if it has been asked for; or if the unit's initializers run unasked.
const Trace *survey_known_trace(Survey *survey, const Unit *unit);
const Trace *survey_running_trace(Survey *survey, const Unit *unit);

// A rule has reported why this initializer dies.
void survey_explain_death(Survey *survey, const Execution *execution);
bool survey_death_is_explained(const Survey *survey, const Execution *execution);

// Whether it is plain without a trace that all the unit's registrations are incidental.
bool survey_rules_out(Survey *survey, const Unit *unit);

// For a unit that has a trace.
UnitFacts *survey_facts(Survey *survey, const Unit *unit);

// What happens to the initializer or table entry that makes a registration.
Fate survey_fate(Survey *survey, Sighting sighting);

// The registrations that take place; and those that give `text`, or no text if that is "". Those of
// libraries that start only on demand are among them once survey_all_running() has been asked.
const Sightings *survey_running(Survey *survey);
const Sightings *survey_all_running(Survey *survey);
Sightings survey_running_as(Survey *survey, const char *text);

// Whether the registry is part of the running program.
bool survey_holds_registry(Survey *survey, const Registration *registration);

// Whether it registers a name that the user asks about; and all that do, whatever becomes of them.
bool survey_provides(Survey *survey, const Registration *registration, const char *name);
Sightings survey_providers(Survey *survey, const char *name);

// As a report lists it.
ListedRegistration registration_listed(Arena *arena, const Registration *registration, bool kept);

#endif
