// What each rule means, for reports that are read away from the manual.
#ifndef REGAUDIT_REPORT_RULE_TEXT_H
#define REGAUDIT_REPORT_RULE_TEXT_H

#include "audit/finding.h"

typedef struct RuleText {
  const char *name; // in PascalCase, as SARIF recommends
  Severity usual_severity;
  const char *summary;
  const char *description;
  const char *help;
} RuleText;

const RuleText *rule_text(Rule rule);

#endif
