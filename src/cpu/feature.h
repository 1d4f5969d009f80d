// Instruction set extensions of x86, and sets of them. CPUs are sets, not levels: a Phenom has
// POPCNT but no SSSE3, and a Core 2 is the reverse.
#ifndef REGAUDIT_CPU_FEATURE_H
#define REGAUDIT_CPU_FEATURE_H

#include "base/str.h"

#include <stdint.h>

// Each comes after those that it implies.
typedef enum Feature {
#define FEATURE(id, ...) FEATURE_##id,
#include "cpu/features.def"
#undef FEATURE
  FEATURE_COUNT,
  NO_FEATURE = FEATURE_COUNT
} Feature;

typedef struct FeatureSet {
  uint64_t bits[2];
} FeatureSet;

#define FEATURES_EACH(feature, set)                                                                \
  for (Feature feature = features_next((set), 0); feature != NO_FEATURE;                           \
       feature = features_next((set), feature + 1))

static inline bool features_have(FeatureSet set, Feature feature) {
  return feature < FEATURE_COUNT && (set.bits[feature / 64] >> (feature % 64) & 1);
}

static inline FeatureSet features_with(FeatureSet set, Feature feature) {
  if (feature < FEATURE_COUNT)
    set.bits[feature / 64] |= (uint64_t)1 << (feature % 64);
  return set;
}

static inline FeatureSet features_of(Feature feature) {
  return features_with((FeatureSet){{0}}, feature);
}

static inline FeatureSet features_union(FeatureSet a, FeatureSet b) {
  return (FeatureSet){{a.bits[0] | b.bits[0], a.bits[1] | b.bits[1]}};
}

static inline FeatureSet features_common(FeatureSet a, FeatureSet b) {
  return (FeatureSet){{a.bits[0] & b.bits[0], a.bits[1] & b.bits[1]}};
}

static inline FeatureSet features_minus(FeatureSet a, FeatureSet b) {
  return (FeatureSet){{a.bits[0] & ~b.bits[0], a.bits[1] & ~b.bits[1]}};
}

static inline bool features_empty(FeatureSet set) {
  return !(set.bits[0] | set.bits[1]);
}

static inline bool features_within(FeatureSet part, FeatureSet whole) {
  return features_empty(features_minus(part, whole));
}

static inline int features_count(FeatureSet set) {
  return __builtin_popcountll(set.bits[0]) + __builtin_popcountll(set.bits[1]);
}

// The first member from `from` on, or NO_FEATURE.
Feature features_next(FeatureSet set, Feature from);

#endif
