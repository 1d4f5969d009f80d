// The part of ineffective-flag that concerns Apple's linkers.
#ifndef REGAUDIT_RULES_DARWIN_FLAGS_H
#define REGAUDIT_RULES_DARWIN_FLAGS_H

#include "audit/audit.h"

void darwin_flags_check(Audit *audit);

#endif
