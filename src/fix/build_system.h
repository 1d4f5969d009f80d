// People do not type link lines: their build system does. This says each fix again in the
// language of the build system that ran the link.
#ifndef REGAUDIT_FIX_BUILD_SYSTEM_H
#define REGAUDIT_FIX_BUILD_SYSTEM_H

#include "audit/finding.h"
#include "fix/owners.h"

// Call it after the fix planner. It sets Finding.owner and Fix.build_edit, and may add to
// Finding.details and Finding.advice. With `owners` NULL, the build system is recognised from the
// line and its surroundings; if none is, nothing changes.
//
// The findings should be in the order of the report, since an edit may build on an earlier one.
//
// A build_edit has one or more lines, without a final newline, that can be pasted as they are:
// what explains them is written as comments.
void build_system_explain(Arena *arena, const Link *link, Owners *owners, Findings *findings);

#endif
