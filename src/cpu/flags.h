// The shortest compiler flags for a described CPU: a -march that it can run, -mX for what else
// it has, and -mno-X for what it hides.
#ifndef REGAUDIT_CPU_FLAGS_H
#define REGAUDIT_CPU_FLAGS_H

#include "cpu/description.h"

typedef enum FlagsDialect {
  DIALECT_GCC,
  DIALECT_CLANG,
  DIALECT_BAZEL,
  DIALECT_CMAKE
} FlagsDialect;

// What the compiler is taken to understand.
typedef struct Vocabulary {
  bool recent_models;    // also the names that gcc 12 or clang 14 lacks
  Strings refused_names; // except these
  FeatureSet no_flag;    // the features that must not be named
} Vocabulary;

typedef struct CpuFlags {
  const CpuModel *march; // NULL if the compiler knows no name that the CPU can run
  FeatureSet on;
  FeatureSet off;
  const CpuModel *tune; // or NULL
  CpuCaches caches;     // zero where none is to be given
} CpuFlags;

// What gcc 12, clang 14 and later versions all accept, and what the description's compiler did.
Vocabulary cpu_common_vocabulary(const CpuDescription *cpu, FlagsDialect dialect);

// With `tune`, also cache sizes, and a -mtune that the description only repeats from -march.
CpuFlags cpu_flags_choose(const CpuCatalog *catalog, const CpuDescription *cpu,
                          const Vocabulary *vocabulary, bool tune);

// No word has a space in it.
Strings cpu_flags_spell(Arena *arena, const CpuFlags *flags, FlagsDialect dialect);

#endif
