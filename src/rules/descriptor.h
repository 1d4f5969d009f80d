// What each rule is called and what it means, for reports that are read away from the manual.
#ifndef REGAUDIT_RULES_DESCRIPTOR_H
#define REGAUDIT_RULES_DESCRIPTOR_H

#include "audit/finding.h"

typedef struct RuleDescriptor {
  const char *id;
  const char *name; // in PascalCase, as SARIF recommends
  Severity usual_severity;
  const char *summary;
  const char *description;
  const char *help;
} RuleDescriptor;

const RuleDescriptor *rule_descriptor(Rule rule);
const char *rule_id(Rule rule);
bool rule_from_id(const char *id, Rule *rule);

#endif
