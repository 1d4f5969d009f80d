// An attempt that is right in itself may need a second edit elsewhere on the line.
#ifndef REGAUDIT_FIX_REPAIR_H
#define REGAUDIT_FIX_REPAIR_H

#include "fix/goal.h"
#include "fix/judge.h"

// Adds to Goal.repairs what might answer these objections to `trial`, which are all the goal's
// doing. False if one of them has no answer. `claimed` holds the units that repairs of the same
// trial already bring in.
bool repair(Goal *goal, Trial *trial, const Objections *objections, PairMap *claimed);

#endif
