// Findings that a report for people explains together.
#ifndef REGAUDIT_REPORT_GROUP_H
#define REGAUDIT_REPORT_GROUP_H

#include "report/merge.h"

typedef struct FindingGroup {
  const char *key;
  MergedFindings findings;
  size_t registrations; // one for each name, or for a finding without one
} FindingGroup;

typedef VEC(FindingGroup *) FindingGroups;

// Splits findings by a key, in the order of first appearance. A NULL key gives a group of one.
FindingGroups merged_split(Arena *arena, const MergedFindings *findings,
                           const char *(*key_of)(Arena *arena, const MergedFinding *merged));

// The key of findings with one rule, severity and cause, in the same links; NULL without a cause.
// Those without a fix are kept apart, so that a group's fixes restore all that it names.
// The functions below need a group that was split by this key, or by a finer one.
const char *merged_cause(Arena *arena, const MergedFinding *merged);

// "2 registrations SCOPE never run, because ...", or a lone registration's own message.
const char *group_sentence(Arena *arena, const FindingGroup *group, const char *scope);

// Each text once.
typedef struct GroupExplanation {
  Strings owners;
  Strings details;
  Strings advice;
} GroupExplanation;

GroupExplanation group_explanation(Arena *arena, const FindingGroup *group);

// The fixes that a link needs for a group, and all the links that need the very same.
typedef struct FixSet {
  VEC(const FindingOccurrence *) occurrences; // one for each fix
  Strings links;
} FixSet;

typedef VEC(FixSet *) FixSets;

FixSets group_fixes(Arena *arena, const FindingGroup *group, const Strings *labels);

#endif
