// The part of ineffective-flag that concerns Windows: one family's flag given to the other's
// linker.
#ifndef REGAUDIT_RULES_WINDOWS_FLAGS_H
#define REGAUDIT_RULES_WINDOWS_FLAGS_H

#include "audit/audit.h"

void windows_flags_check(Audit *audit);

#endif
