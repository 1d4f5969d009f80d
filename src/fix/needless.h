// The reverse of a fix: which libraries are linked whole for nothing.
#ifndef REGAUDIT_FIX_NEEDLESS_H
#define REGAUDIT_FIX_NEEDLESS_H

#include "audit/audit.h"
#include "command/invocation.h"
#include "fix/owners.h"

// An archive that is linked whole, or a target with alwayslink.
typedef struct WholeLibrary {
  const char *name; // its target, or else its file
  bool needless;
  uint64_t bytes; // what it adds, if it is needless
} WholeLibrary;

typedef VEC(WholeLibrary) WholeLibraries;

// Lists those of the link, and adds to `notes` a needless-keep with its checked fix for each that
// is needless. `audit` is that of Invocation.command; `owners` may be NULL.
WholeLibraries needless_keeps_find(Audit *audit, const Invocation *invocation, Owners *owners,
                                   Findings *notes);

#endif
