// Builds the catalog from models.def, and answers questions about names and levels.
#include "cpu/model.h"

#include <string.h>

enum {
  NEAREST_SHOWN = 4
};

typedef struct ModelRow {
  const char *spellings;
  Vendor vendor;
  unsigned bits;
  Renown renown;
  const char *base;
  const char *added;
  const char *sometimes;
} ModelRow;

static const ModelRow ROWS[] = {
#define MODEL(...) {__VA_ARGS__},
#include "cpu/models.def"
#undef MODEL
};

static FeatureSet parse_set(const CpuCatalog *catalog, const char *text) {
  FeatureSet set = {{0}};
  while (*text) {
    const size_t length = strcspn(text, " ");
    set = features_with(set, feature_named(&catalog->features, text, length));
    text += length + (text[length] == ' ');
  }
  return set;
}

static CpuModel model_from_row(Arena *arena, const CpuCatalog *catalog, const ModelRow *row) {
  CpuModel model = {.spellings = str_split(arena, row->spellings, ' '),
                    .vendor = row->vendor,
                    .long_mode = row->bits == 64,
                    .renown = row->renown,
                    .features = parse_set(catalog, row->added)};
  model.name = model.spellings.items[0];
  const CpuModel *base = cpu_model_named(catalog, row->base, strlen(row->base));
  if (base) {
    // Only in 64-bit code is SAHF an extension.
    const bool loses_sahf = model.long_mode && !base->long_mode;
    const FeatureSet lost = features_of(loses_sahf ? FEATURE_SAHF : NO_FEATURE);
    model.features = features_union(model.features, features_minus(base->features, lost));
  }
  model.widest = features_union(model.features, parse_set(catalog, row->sometimes));
  return model;
}

const CpuCatalog *cpu_catalog_create(Arena *arena) {
  CpuCatalog *catalog = ARENA_NEW(arena, CpuCatalog);
  catalog->features = feature_names_create(arena);
  catalog->models.items = ARENA_ARRAY(arena, CpuModel, COUNT_OF(ROWS));
  catalog->models.count = COUNT_OF(ROWS);
  for (size_t i = 0; i < COUNT_OF(ROWS); i++) {
    CpuModel *model = &catalog->models.items[i];
    *model = model_from_row(arena, catalog, &ROWS[i]);
    VEC_EACH (spelling, &model->spellings)
      *map_slot_str(arena, &catalog->by_name, *spelling) = model;
  }
  return catalog;
}

const CpuModel *cpu_model_named(const CpuCatalog *catalog, const char *name, size_t length) {
  return map_get(&catalog->by_name, name, length);
}

// What vendors and emulators call CPUs that compilers know under another name.
static const char *const TRADE_NAMES[][2] = {
    {"phenom", "amdfam10"},   {"k10", "amdfam10"},       {"bulldozer", "bdver1"},
    {"piledriver", "bdver2"}, {"steamroller", "bdver3"}, {"excavator", "bdver4"},
    {"bobcat", "btver1"},     {"jaguar", "btver2"},      {"zen", "znver1"},
    {"ryzen", "znver1"},      {"epyc", "znver1"},        {"zen2", "znver2"},
    {"zen3", "znver3"},       {"zen4", "znver4"},        {"zen5", "znver5"},
    {"conroe", "core2"},      {"kabylake", "skylake"},   {"coffeelake", "skylake"},
    {"amd64", "x86-64"},      {"qemu64", "x86-64"},      {"generic", "x86-64"}};

// Names that a slip could have produced, or else those that start alike.
static Strings nearest_names(Arena *arena, const CpuCatalog *catalog, const char *name) {
  Strings all = {0};
  VEC_EACH (model, &catalog->models)
    strings_append(arena, &all, &model->spellings);
  VEC_PUSH(arena, &all, "native");
  Strings nearest = {0};
  for (size_t i = 0; i < COUNT_OF(TRADE_NAMES); i++)
    if (str_equal(name, TRADE_NAMES[i][0]))
      VEC_PUSH(arena, &nearest, TRADE_NAMES[i][1]);
  if (!nearest.count)
    nearest = str_nearest(arena, name, &all, NEAREST_SHOWN);
  for (size_t length = strlen(name) > 8 ? 8 : strlen(name); length >= 2 && !nearest.count; length--)
    VEC_EACH (candidate, &all)
      if (strncmp(*candidate, name, length) == 0 && nearest.count < NEAREST_SHOWN)
        VEC_PUSH(arena, &nearest, *candidate);
  return nearest;
}

static bool names_another_machine(const char *name) {
  static const char *const PREFIXES[] = {
      "armv", "arm64", "aarch", "cortex", "neoverse", "apple", "power",    "ppc",
      "rv32", "rv64",  "riscv", "mips",   "s390",     "loong", "graviton", NULL};
  return str_starts_with_any(name, PREFIXES);
}

bool cpu_model_unknown(Arena *arena, const CpuCatalog *catalog, const char *name, Error *error) {
  if (names_another_machine(name))
    return error_set(error, "the CPU '%.80s' is not supported: only x86 is", name);
  const Feature feature = feature_named(&catalog->features, name, strlen(name));
  const CpuModel *oldest = feature ? cpu_oldest_model(catalog, features_of(feature)) : NULL;
  if (oldest)
    return error_set(error, "'%s' is an extension, not a CPU name; the nearest CPU with it is %s",
                     name, oldest->name);
  const Strings nearest = nearest_names(arena, catalog, name);
  if (nearest.count)
    return error_set(error, "unknown CPU '%.80s'; the nearest names are: %s", name,
                     strings_join(arena, &nearest, ", "));
  return error_set(error,
                   "unknown CPU '%.80s'; use a -march name, such as core2, nehalem, haswell, "
                   "znver2 or x86-64-v2",
                   name);
}

bool cpu_model_is_level(const CpuModel *model) {
  return model->vendor == VENDOR_ANY && model->long_mode;
}

const CpuModel *cpu_level_for(const CpuCatalog *catalog, FeatureSet features) {
  const CpuModel *level = NULL;
  int most = -1;
  VEC_EACH (model, &catalog->models) {
    const int covered = features_count(features_common(model->features, features));
    if (cpu_model_is_level(model) && covered > most) {
      level = model;
      most = covered;
    }
  }
  return level;
}

const CpuModel *cpu_oldest_model(const CpuCatalog *catalog, FeatureSet features) {
  const CpuModel *oldest = NULL;
  VEC_EACH (model, &catalog->models) {
    if (!model->long_mode || model->vendor == VENDOR_ANY || model->renown == KNOWN_TO_ONE ||
        !features_within(features, cpu_model_runs(model)))
      continue;
    if (!oldest || features_count(model->features) < features_count(oldest->features))
      oldest = model;
  }
  return oldest;
}

FeatureSet cpu_model_runs(const CpuModel *model) {
  // Compilers leave AES out of westmere to broadwell because a few cheap parts lack it.
  const bool has_aes = features_have(model->features, FEATURE_PCLMUL);
  return features_with(model->widest, has_aes ? FEATURE_AES : NO_FEATURE);
}
