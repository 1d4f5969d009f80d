// Runs the rules in turn.
#include "rules/audit.h"

#include "rules/rules.h"
#include "rules/survey.h"

Finding *audit_add(Audit *audit, Rule rule, Severity severity, const Unit *unit) {
  Finding finding = {.rule = rule, .severity = severity};
  if (unit) {
    finding.file = unit->file;
    finding.member = unit->member ? unit->member->name : NULL;
  }
  VEC_PUSH(audit->arena, &audit->findings, finding);
  return &VEC_LAST(&audit->findings);
}

Audit *audit_run(Arena *arena, Link *link, const AuditOptions *options) {
  Audit *audit = ARENA_NEW(arena, Audit);
  *audit = (Audit){.arena = arena, .link = link, .survey = survey_create(arena, link)};
  audit_again(audit, options);
  return audit;
}

// The fix for these changes what names bind to, and so what an initializer does.
static bool has_binding_fault(const Audit *audit) {
  VEC_EACH (finding, &audit->findings)
    if (finding->rule == RULE_DUPLICATE_REGISTRATION || finding->rule == RULE_SPLIT_REGISTRY)
      return true;
  return false;
}

Audit *audit_run_after(Arena *arena, Link *link, const Audit *first) {
  Audit *audit = ARENA_NEW(arena, Audit);
  *audit = (Audit){.arena = arena, .link = link, .survey = survey_create(arena, link)};
  if (!has_binding_fault(first))
    survey_inherit(audit->survey, first->survey);
  audit_again(audit, first->options);
  walker_rest(first->survey->walker);
  return audit;
}

void audit_again(Audit *audit, const AuditOptions *options) {
  audit->options = options;
  audit->unmet = (Strings){0};
  audit->findings = (Findings){0};
  rule_missing_registration(audit); // first: it tells the dropped-* rules what is expected
  rule_dropped_unit(audit);
  rule_dropped_override(audit);
  rule_dropped_section(audit);
  rule_duplicate_registration(audit);
  rule_split_registry(audit);
  rule_init_order(audit);
  walker_rest(audit->survey->walker);
  rule_cpu_unsupported(audit);
  rule_ineffective_flag(audit);
  // Last, because files are read lazily: any rule may come upon damage.
  rule_incomplete_audit(audit);
}

ListedRegistrations audit_registrations(Audit *audit) {
  ListedRegistrations listed = {0};
  VEC_EACH (unit, &audit->link->units) {
    const Trace *trace = survey_trace(audit->survey, *unit);
    for (size_t i = 0; trace && i < trace->registrations.count; i++) {
      const Sighting sighting = {*unit, &trace->registrations.items[i]};
      const Fate fate = survey_fate(audit->survey, sighting);
      if (fate == FATE_OTHER_COPY || !survey_counts(audit->survey, sighting.registration))
        continue;
      VEC_PUSH(audit->arena, &listed,
               registration_listed(audit->arena, sighting.registration, fate == FATE_KEPT));
      VEC_LAST(&listed).file = (*unit)->file;
    }
  }
  walker_rest(audit->survey->walker);
  return listed;
}
