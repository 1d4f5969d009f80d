// The rules, one file each. A rule reads the link and the survey, and adds findings.
#ifndef REGAUDIT_RULES_RULES_H
#define REGAUDIT_RULES_RULES_H

#include "audit/audit.h"

Audit *audit_run(Arena *arena, Link *link, const AuditOptions *options);

// For the fix planner: audits an edited link with the options of `first`, and with what that has
// already found out, where it still holds.
Audit *audit_run_after(Arena *arena, Link *link, const Audit *first);

// Frees the emulated process, which lives outside the arena.
void audit_rest(Audit *audit);

// Replaces the findings with those for other options, without looking at any unit anew.
void audit_again(Audit *audit, const AuditOptions *options);

void rule_cpu_unsupported(Audit *audit);
void rule_dropped_override(Audit *audit);
void rule_dropped_section(Audit *audit);
void rule_dropped_unit(Audit *audit);
void rule_duplicate_registration(Audit *audit);
void rule_incomplete_audit(Audit *audit);
void rule_ineffective_flag(Audit *audit);
void rule_init_order(Audit *audit);
void rule_missing_registration(Audit *audit);
void rule_shadowed_handler(Audit *audit);
void rule_split_registry(Audit *audit);
void rule_unloadable_module(Audit *audit);
void rule_unresolved(Audit *audit);

// The incomplete-audit warning for one problem.
Finding finding_from_problem(Arena *arena, const Problem *problem);
void findings_add_problems(Arena *arena, Findings *findings, const Problems *problems);

#endif
