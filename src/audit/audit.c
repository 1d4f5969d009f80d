// What rules and reports ask of an audit.
#include "audit/audit.h"

#include "audit/survey.h"

Finding *audit_add(Audit *audit, Rule rule, Severity severity, const Unit *unit) {
  Finding finding = {.rule = rule, .severity = severity};
  if (unit) {
    finding.file = unit->file;
    finding.member = unit->member ? unit->member->name : NULL;
  }
  VEC_PUSH(audit->arena, &audit->findings, finding);
  return &VEC_LAST(&audit->findings);
}

ListedRegistrations audit_registrations(Audit *audit) {
  ListedRegistrations listed = {0};
  VEC_EACH (unit, &audit->link->units) {
    const Trace *trace = survey_trace(audit->survey, *unit);
    for (size_t i = 0; trace && i < trace->registrations.count; i++) {
      const Sighting sighting = {*unit, &trace->registrations.items[i]};
      const Fate fate = survey_fate(audit->survey, sighting);
      if (fate == FATE_OTHER_COPY || !registration_is_listed(sighting.registration))
        continue;
      VEC_PUSH(audit->arena, &listed,
               registration_listed(audit->arena, sighting.registration, fate == FATE_KEPT));
      VEC_LAST(&listed).file = (*unit)->file;
    }
  }
  return listed;
}
