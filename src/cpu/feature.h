// Instruction set extensions of x86, and sets of them. CPUs are sets, not levels: a Phenom has
// POPCNT but no SSSE3, and a Core 2 is the reverse.
#ifndef REGAUDIT_CPU_FEATURE_H
#define REGAUDIT_CPU_FEATURE_H

#include "base/map.h"
#include "base/str.h"

#include <stdint.h>

// Each comes after those that it needs.
typedef enum Feature {
  NO_FEATURE,
#define FEATURE(id, ...) FEATURE_##id,
#include "cpu/features.def"
#undef FEATURE
  FEATURE_LIMIT
} Feature;

typedef enum FeatureTrait {
  TRAIT_FLAGLESS = 1, // only -march turns it on
  // Compilers emit it only where the source asks for it, and firmware or hypervisors often hide it.
  TRAIT_BY_HAND = 2,
  TRAIT_UNLISTED = 4, // /proc/cpuinfo and sysctl do not show it
  TRAIT_GCC_ONLY = 8, // some clang refuses its flag
  TRAIT_RECENT = 16   // gcc 12 and clang 14 refuse its flag
} FeatureTrait;

typedef enum CpuidRegister {
  CPUID_EAX,
  CPUID_EBX,
  CPUID_ECX,
  CPUID_EDX
} CpuidRegister;

typedef struct CpuidBit {
  uint32_t leaf;
  uint32_t subleaf;
  CpuidRegister in;
  unsigned bit;
} CpuidBit;

typedef struct FeatureInfo {
  const char *flag;  // what follows -m
  const char *title; // for messages
  unsigned traits;
  Feature implied[2]; // what its flag turns on in every compiler
  Feature needed[2];  // what it turns on in some
  const char *spellings;
  CpuidBit cpuid;
  const char *instruction; // in AT&T syntax, to try on an assembler
} FeatureInfo;

typedef struct FeatureSet {
  uint64_t bits[2];
} FeatureSet;

#define FEATURES_EACH(feature, set)                                                                \
  for (Feature feature = features_next((set), NO_FEATURE); feature != NO_FEATURE;                  \
       feature = features_next((set), feature))

static inline bool features_have(FeatureSet set, Feature feature) {
  return set.bits[feature / 64] >> (feature % 64) & 1;
}

static inline FeatureSet features_with(FeatureSet set, Feature feature) {
  if (feature != NO_FEATURE)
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

// The next member, or NO_FEATURE.
Feature features_next(FeatureSet set, Feature after);

const FeatureInfo *feature_info(Feature feature);
FeatureSet features_with_trait(FeatureTrait trait);

// The set, and all that its flags turn on in every compiler.
FeatureSet features_implied(FeatureSet set);

// The set, and all that its members cannot work without.
FeatureSet features_needed(FeatureSet set);

// The set without those members that need something outside it.
FeatureSet features_usable(FeatureSet set);

// "AVX2, FMA and BMI2".
const char *features_describe(Arena *arena, FeatureSet set);

// Finds a feature by its name in flags, macros, /proc/cpuinfo or sysctl. Those differ mostly in
// case and punctuation, so both are ignored.
typedef struct FeatureNames {
  Map by_spelling;
} FeatureNames;

FeatureNames feature_names_create(Arena *arena);
Feature feature_named(const FeatureNames *names, const char *text, size_t length);

#endif
