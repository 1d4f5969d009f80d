// The names that -march takes, and what each means to the compilers.
#ifndef REGAUDIT_CPU_MODEL_H
#define REGAUDIT_CPU_MODEL_H

#include "base/error.h"
#include "cpu/feature.h"

typedef enum Vendor {
  VENDOR_ANY, // of a model: a level that suits all; of a description: not stated
  VENDOR_INTEL,
  VENDOR_AMD,
  VENDOR_OTHER
} Vendor;

typedef enum Renown {
  KNOWN_TO_ALL,    // gcc 12, and clang 14 and 19
  KNOWN_TO_RECENT, // only later compilers
  KNOWN_TO_ONE     // only gcc, or only clang
} Renown;

typedef struct CpuModel {
  const char *name;
  Strings spellings; // the name and its aliases
  Vendor vendor;
  bool long_mode; // runs 64-bit code
  Renown renown;
  FeatureSet features; // what every compiler turns on
  FeatureSet widest;   // what any compiler turns on
} CpuModel;

typedef struct CpuCatalog {
  FeatureNames features;
  VEC(CpuModel) models; // a vendor's older ones first
  Map by_name;
} CpuCatalog;

const CpuCatalog *cpu_catalog_create(Arena *arena);

// `name` is in lower case. NULL if there is no such model.
const CpuModel *cpu_model_named(const CpuCatalog *catalog, const char *name, size_t length);

// Says that `name` is no model, and what may have been meant. Returns false.
bool cpu_model_unknown(Arena *arena, const CpuCatalog *catalog, const char *name, Error *error);

// The x86-64 levels are the models of VENDOR_ANY with long mode; -mtune takes none of them.
bool cpu_model_is_level(const CpuModel *model);

// The lowest x86-64 level that has all of `features`, or else the highest that has any of them.
const CpuModel *cpu_level_for(const CpuCatalog *catalog, FeatureSet features);

// The model with the fewest features that has all of `features`, or NULL.
const CpuModel *cpu_oldest_model(const CpuCatalog *catalog, FeatureSet features);

// What the processors sold under a model's name can run.
FeatureSet cpu_model_runs(const CpuModel *model);

#endif
