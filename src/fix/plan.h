// The fix search: from an audit's findings to edits of the user's line that were simulated and
// found to mend them.
//
// Findings that one edit could mend form a goal. A goal has candidate edits, best first, and each
// is verified by a trial: the edited line is simulated and audited like the first. With add.o and
// mul.o lost from libk.a, which also holds a second definition of main:
//
//   --whole-archive libk.a    objection: main would be defined twice
//   -u add_op -u mul_op       no objection, and the findings are gone: this is the fix
//
// An objection may instead call for a second edit, as when a member that is now kept needs an
// earlier archive (repair.h). A goal whose candidates all fail gets advice, which quotes the
// objection to the best one.
//
// Deliberately absent: running the linker, flags that silence it, and edits to source code.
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
