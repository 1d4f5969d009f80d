// A goal is a set of findings that one edit should mend, such as all those in one archive, with the
// attempts that might do it.
#ifndef REGAUDIT_FIX_GOAL_H
#define REGAUDIT_FIX_GOAL_H

#include "fix/dialect.h"

typedef struct GoalFinding {
  const Finding *finding; // of Goal.proposals.trial
  FindingKey key;
  bool ever_mended; // by some attempt, safe or not
  bool abandoned;
  const char *objection; // to bringing in this very unit, or NULL
} GoalFinding;

// What an edit adds to the program.
typedef struct Growth {
  size_t members;
  size_t libraries;
  uint64_t bytes;
} Growth;

// Where an excerpt stands beside its archive. They are tried in this order.
typedef enum ExcerptPlace {
  PLACE_AFTER, // so that what the archive gives anyway, such as the registry, starts first
  PLACE_BEFORE,
  PLACE_LAST
} ExcerptPlace;

typedef struct Goal {
  const Dialect *dialect;
  Proposals proposals;
  VEC(GoalFinding) targets;
  size_t next;      // in the proposals; one past them stands for the narrow attempt
  Attempt *attempt; // the one being tried, or taken; NULL once all have failed
  Attempt repairs;  // further edits that `attempt` turned out to need
  unsigned repair_count;
  bool is_narrow;    // `attempt` asks for single members
  bool narrow_first; // the archive holds a member that the user has agreed to lose
  ExcerptPlace placement;
  bool failed_on_order;
  bool is_accepted;
  const char *objection; // why the best attempt failed, as a sentence; or NULL
  Growth growth;
  Attempt *smaller; // a checked narrow form of `attempt`, or NULL
  Growth smaller_growth;
  Fix *fix;
} Goal;

typedef VEC(Goal *) Goals;

static inline const Remedy *goal_remedy(const Goal *goal) {
  return &goal->targets.items[0].finding->remedy;
}

// Findings with the same number belong to one goal.
uint64_t goal_group_of(Link *link, const Remedy *remedy);

// Fills in the proposals of a goal that has all its targets.
void goal_propose(Goal *goal);

// Moves on to the next attempt that is possible, if there is one.
void goal_advance(Goal *goal);

// Asks for each target that is not abandoned. NULL if that cannot be done for all of them, or with
// `partly`, for any: then those that cannot be asked for are abandoned.
Attempt *goal_narrow_attempt(Goal *goal, bool partly);

// The units are lazy, and of one archive or range.
bool can_ask_for(const Proposals *proposals, const Unit *unit);
void attempt_ask_for(Goal *goal, Proposals *proposals, Attempt *attempt, const UnitList *units);

// A strong symbol of the user's that would bring in `unit` and nothing else in its place, or NULL.
const char *unit_own_symbol(Link *link, const Unit *unit);

// Attempts that remove, replace or move inputs, for the remedies of the same names.
void propose_one_copy(Goal *goal);
void propose_order(Goal *goal);
void propose_drop_unit(Goal *goal);

// Has the member `leader` extracted before the linker comes to `earliest`.
void propose_asking_first(Goal *goal, Proposals *proposals, const Unit *leader,
                          const Unit *earliest);

#endif
