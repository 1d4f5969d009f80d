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

typedef struct MendOptions {
  const char *folder; // where members may be copied to; see fix/excerpt.h
  // Marks the findings that a baseline accepts, among those that an edit uncovers.
  void (*suppress)(void *context, Audit *audit);
  void *context;
} MendOptions;

// A repair: the narrowest edits that are safe, made for a machine to run and not for pasting.
typedef struct Mending {
  Strings command;
  const char *summary; // the edits, and what they add
  Strings names;       // of the findings that are mended
  Audit *audit;        // of `command`
  struct Planner *planner;
} Mending;

// NULL if no edit mends anything. It leaves the findings of `audit` as they are.
Mending *fix_mend(Audit *audit, const Invocation *invocation, const MendOptions *options);
void mending_free(Mending *mending);

// Whether a member is left in its archive only because the command links a copy of it.
bool mending_copies(const Mending *mending, const Unit *unit);

#endif
