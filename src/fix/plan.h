// The fix planner: from an audit's findings to edits of the user's line that were simulated and
// found to mend them.
#ifndef REGAUDIT_FIX_PLAN_H
#define REGAUDIT_FIX_PLAN_H

#include "audit/audit.h"
#include "command/invocation.h"

// Sets Finding.fix, or else Finding.advice, on the loud findings of `audit`, so a baseline must be
// applied first. Returns the fixed command, which is empty if no edit mends anything. `audit` is
// that of Invocation.command, and everything is allocated in its arena.
Strings fix_plan(Audit *audit, const Invocation *invocation);

#endif
