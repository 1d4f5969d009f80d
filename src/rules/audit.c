// Runs the rules in turn.
#include "rules/audit.h"

#include "rules/rules.h"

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
  *audit = (Audit){.arena = arena, .link = link, .options = options};
  rule_cpu_unsupported(audit);
  rule_ineffective_flag(audit);
  // Last, because files are read lazily: any rule may come upon damage.
  rule_incomplete_audit(audit);
  return audit;
}
