// Judging a dropped registration, with the facts that only the whole link can give.
#ifndef REGAUDIT_AUDIT_JUDGE_H
#define REGAUDIT_AUDIT_JUDGE_H

#include "audit/survey.h"

typedef struct Judge {
  Survey *survey;
  Map literals; // the strings in the plain objects
  bool knows_literals;
  PairMap kept_siblings; // (file, registry) -> how they were kept
  bool knows_siblings;
  PairMap class_libraries; // Unit -> how its classes are used
  PairMap warned;          // registries
} Judge;

const Judgement *judge_sighting(Judge *judge, Sighting sighting);

// From now on USE_REGISTRY_WARNS holds for its registry. False if it did already.
bool judge_note_warning(Judge *judge, const Registration *registration);

// Tells its registry from all others.
uint64_t registry_identity(const Registration *registration);

// "no-other-way-in: the unit has no ..."
const char *judgement_describe(Arena *arena, const Judgement *judgement);

#endif
