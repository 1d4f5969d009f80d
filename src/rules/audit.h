// An audit applies every rule to one simulated link.
#ifndef REGAUDIT_RULES_AUDIT_H
#define REGAUDIT_RULES_AUDIT_H

#include "rules/finding.h"

typedef struct AuditOptions {
  Strings expected;            // names that must be registered
  const struct CpuTarget *cpu; // NULL to skip the CPU rule
} AuditOptions;

typedef struct Audit {
  Arena *arena;
  Link *link;
  const AuditOptions *options;
  struct Survey *survey;         // what the units register
  Strings unmet;                 // expected names that only dropped code registers
  struct Neighbours *neighbours; // the libraries beside the inputs, once they have been searched
  Findings findings;             // in no particular order
} Audit;

Audit *audit_run(Arena *arena, Link *link, const AuditOptions *options);

// For the fix planner: audits an edited link with the options of `first`, and with what that has
// already found out, where it still holds.
Audit *audit_run_after(Arena *arena, Link *link, const Audit *first);

// Replaces the findings with those for other options, without looking at any unit anew.
void audit_again(Audit *audit, const AuditOptions *options);

// Every registration of every unit, kept or not.
ListedRegistrations audit_registrations(Audit *audit);

// For rules: adds a finding about `unit` (which may be NULL) and returns it to be filled in. The
// pointer is valid until the next one is added.
Finding *audit_add(Audit *audit, Rule rule, Severity severity, const Unit *unit);

#endif
