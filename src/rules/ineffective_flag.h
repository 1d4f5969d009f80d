// ineffective-flag, for a link that has already failed.
#ifndef REGAUDIT_RULES_INEFFECTIVE_FLAG_H
#define REGAUDIT_RULES_INEFFECTIVE_FLAG_H

#include "audit/audit.h"

// The findings of `audit` that explain why the real linker stopped, to be shown after its own
// errors; empty if no keep-flag is to blame. They are copies: call fix_plan() first to have fixes.
Findings ineffective_flag_explain_failure(Audit *audit);

#endif
