// The state of one search for fixes, shared by its three parts: plan.c picks the goals of each
// round, search.c finds attempts that hold together, and present.c words the result.
#ifndef REGAUDIT_FIX_PLANNER_H
#define REGAUDIT_FIX_PLANNER_H

#include "fix/goal.h"
#include "fix/judge.h"
#include "fix/plan.h"

typedef struct Planner {
  Arena *arena;
  const Invocation *invocation;
  const Dialect *dialect;
  Trial *first;        // the line as it is
  Trial *best;         // the line with every accepted goal
  VEC(Trial *) trials; // those that were accepted; goals point into them
  Goals accepted;
  PairMap goal_of_finding; // FindingKey: the goal that tried it, or that mended it in passing
  const MendOptions *mend; // NULL unless this is a repair
  size_t trials_left;
} Planner;

// Finds attempts for as many of the goals as it can, and accepts them.
void search_settle(Planner *planner, Goals goals, Tolerance tolerance);

// Sets Goal.smaller where asking for single members is much smaller than an accepted whole archive.
void search_smaller_forms(Planner *planner);

// The edits of these goals, as one list.
Edits goals_edits(Arena *arena, const Goals *goals);

// Sets `fix` or `advice` on the loud findings of the first trial.
void present_fixes(Planner *planner);

// Words a repair, and sets `advice` on the loud findings that are left in its audit.
void present_repair(Planner *planner, Mending *mending);

#endif
