// A trial is the user's line after some edits, simulated. Units and findings belong to one
// simulation, so comparing two trials goes through identities that do not.
#ifndef REGAUDIT_FIX_TRIAL_H
#define REGAUDIT_FIX_TRIAL_H

#include "audit/audit.h"
#include "base/pair_map.h"
#include "command/edit.h"
#include "fix/excerpt.h"

typedef VEC(const Input *) InputList;
typedef uint64_t FindingKey;

typedef struct Trial {
  Arena *arena;
  EditedCommand edited;
  Link *link;
  const Audit *first;
  Excerpts *excerpts; // NULL unless this is for a repair
  PairMap copies;     // from the identity of an original to its linked copy
  // Made on first use.
  Audit *audit;
  PairMap mentions;
  PairMap findings;
  PairMap lost_names;
  PairMap faults;
} Trial;

// The line as it is, which has been audited already.
Trial *trial_of_audit(Audit *audit);

// It has an arena of its own, which trial_free() frees.
Trial *trial_run(const Trial *first, const Invocation *invocation, const Edits *edits);
void trial_free(Trial *trial);

Audit *trial_audit(Trial *trial);

// The same for the file that it is in.
const void *unit_home(const Unit *unit);

// This trial's unit for a unit of any trial, or NULL. A linked copy stands for its original.
const Unit *trial_unit(Trial *trial, const Unit *unit);
bool trial_loads(Trial *trial, const Unit *unit);

// Each place where the line names the unit's file, in order.
InputList trial_mentions(Trial *trial, const Unit *unit);

// The same for the same finding in any trial. `finding` is one of this trial's.
FindingKey trial_key(const Trial *trial, const Finding *finding);

// Whether it has that error or warning, suppressed or not.
bool trial_has_finding(Trial *trial, FindingKey key);

// Its error or warning that calls one of the names of `finding`, of any trial, lost in the same
// unit; or NULL. A finding's key holds only the first of its entries.
const Finding *trial_still_loses(Trial *trial, const Finding *finding);

bool trial_has_fault(Trial *trial, const Fault *fault);

#endif
