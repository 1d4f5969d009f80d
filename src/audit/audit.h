// An audit applies every rule to one simulated link.
#ifndef REGAUDIT_AUDIT_AUDIT_H
#define REGAUDIT_AUDIT_AUDIT_H

#include "audit/finding.h"

typedef struct AuditOptions {
  Strings expected;            // names that must be registered
  const struct CpuTarget *cpu; // NULL to skip the CPU rule
  const char *dumped;          // a glob for --dump-run, or NULL
} AuditOptions;

typedef struct Audit {
  Arena *arena;
  Link *link;
  const AuditOptions *options;
  struct Survey *survey;         // what the units register
  struct Judge *judge;           // of the last search for dropped units
  Strings unmet;                 // expected names that only dropped code registers
  struct Neighbours *neighbours; // the libraries beside the inputs, once they have been searched
  Findings findings;             // in no particular order
} Audit;

// Every registration of every unit, kept or not.
ListedRegistrations audit_registrations(Audit *audit);

// For rules: adds a finding about `unit` (which may be NULL) and returns it to be filled in. The
// pointer is valid until the next one is added.
Finding *audit_add(Audit *audit, Rule rule, Severity severity, const Unit *unit);

#endif
