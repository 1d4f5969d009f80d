// The part of split-registry that is about counters.
#ifndef REGAUDIT_RULES_SPLIT_COUNTER_H
#define REGAUDIT_RULES_SPLIT_COUNTER_H

#include "audit/audit.h"
#include "rules/copies.h"

void split_counters_report(Audit *audit, const Copies *all);

#endif
