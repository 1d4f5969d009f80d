// Tries every -march name, and keeps the one that needs the fewest further flags.
#include "cpu/flags.h"

Vocabulary cpu_common_vocabulary(const CpuDescription *cpu, FlagsDialect dialect) {
  FeatureSet no_flag = features_minus(features_with_trait(TRAIT_RECENT), cpu->mentioned);
  if (dialect != DIALECT_GCC)
    no_flag = features_union(no_flag, features_with_trait(TRAIT_GCC_ONLY));
  return (Vocabulary){.no_flag = no_flag};
}

static bool is_understood(const CpuModel *model, const CpuDescription *cpu,
                          const Vocabulary *vocabulary) {
  if (strings_contain(&vocabulary->refused_names, model->name))
    return false;
  if (model->vendor == VENDOR_OTHER && model != cpu->march)
    return false;
  return model->renown == KNOWN_TO_ALL ||
         (model->renown == KNOWN_TO_RECENT && (vocabulary->recent_models || model == cpu->march));
}

// A model may be stripped of what no compiler emits unasked, and so keep its tuning on a virtual
// machine. One that is tuned for vectors which the CPU lacks is simply another CPU.
static bool is_safe(const CpuModel *model, const CpuDescription *cpu, FeatureSet allowed) {
  const FeatureSet excess = features_minus(model->widest, allowed);
  if (model->long_mode != cpu->long_mode)
    return false;
  if (cpu->vendor != VENDOR_ANY && model->vendor != cpu->vendor)
    return features_empty(excess);
  const FeatureSet disputed = features_minus(model->widest, model->features);
  return features_within(excess, features_union(features_with_trait(TRAIT_BY_HAND), disputed));
}

// Without the members that the flag of another one turns on.
static FeatureSet fewest_to_enable(FeatureSet set) {
  FeatureSet fewest = set;
  FEATURES_EACH (feature, set) {
    const FeatureSet alone = features_of(feature);
    fewest = features_minus(fewest, features_minus(features_implied(alone), alone));
  }
  return fewest;
}

// Without the members that the -mno flag of another one turns off.
static FeatureSet fewest_to_disable(FeatureSet set) {
  FeatureSet fewest = {{0}};
  FEATURES_EACH (feature, set)
    if (features_empty(features_common(features_implied(features_of(feature)), fewest)))
      fewest = features_with(fewest, feature);
  return fewest;
}

static CpuFlags flags_over(const CpuModel *model, const CpuDescription *cpu, FeatureSet allowed,
                           FeatureSet no_flag) {
  const FeatureSet missing = features_minus(cpu->features, model->features);
  CpuFlags flags = {.march = model, .on = fewest_to_enable(features_minus(missing, no_flag))};
  const FeatureSet enabled = features_union(model->widest, features_implied(flags.on));
  flags.off = fewest_to_disable(features_minus(enabled, allowed));
  return flags;
}

// Lower is better: fewest words, then the pasted name, the same vendor, and the most covered.
static int cost_of(const CpuFlags *flags, const CpuDescription *cpu) {
  const CpuModel *model = flags->march;
  const FeatureSet lost =
      features_minus(cpu->features, features_union(model->features, features_implied(flags->on)));
  const int words = features_count(features_union(features_union(flags->on, flags->off), lost));
  int distance = model->vendor == VENDOR_ANY ? 2 : 3;
  if (model == cpu->march)
    distance = 0;
  else if (model->vendor == (cpu->vendor == VENDOR_ANY ? VENDOR_INTEL : cpu->vendor))
    distance = 1;
  const int uncovered = features_count(features_minus(cpu->features, model->features));
  return (words * 4 + distance) * FEATURE_LIMIT + uncovered;
}

static const CpuModel *tune_for(const CpuDescription *cpu, const CpuModel *march,
                                const Vocabulary *vocabulary, bool asked) {
  const CpuModel *tune = cpu->tune || !asked ? cpu->tune : cpu->march;
  if (!tune || tune == march || cpu_model_is_level(tune) || (tune == cpu->march && !asked))
    return NULL;
  return is_understood(tune, cpu, vocabulary) ? tune : NULL;
}

CpuFlags cpu_flags_choose(const CpuCatalog *catalog, const CpuDescription *cpu,
                          const Vocabulary *vocabulary, bool tune) {
  const FeatureSet allowed = features_union(cpu->features, cpu->unknown);
  const FeatureSet no_flag =
      features_union(vocabulary->no_flag, features_with_trait(TRAIT_FLAGLESS));
  CpuFlags best = {0};
  VEC_EACH (model, &catalog->models) {
    if (!is_understood(model, cpu, vocabulary) || !is_safe(model, cpu, allowed))
      continue;
    const CpuFlags flags = flags_over(model, cpu, allowed, no_flag);
    if (features_empty(features_common(flags.off, no_flag)) &&
        (!best.march || cost_of(&flags, cpu) < cost_of(&best, cpu)))
      best = flags;
  }
  best.tune = tune_for(cpu, best.march, vocabulary, tune);
  best.caches = tune ? cpu->caches : (CpuCaches){0};
  return best;
}

static void add_parameter(Arena *arena, Strings *words, const char *name, unsigned value) {
  if (value)
    VEC_PUSH(arena, words, str_format(arena, "--param=%s=%u", name, value));
}

Strings cpu_flags_spell(Arena *arena, const CpuFlags *flags, FlagsDialect dialect) {
  Strings words = {0};
  if (flags->march)
    VEC_PUSH(arena, &words, str_format(arena, "-march=%s", flags->march->name));
  FEATURES_EACH (feature, flags->on)
    VEC_PUSH(arena, &words, str_format(arena, "-m%s", feature_info(feature)->flag));
  FEATURES_EACH (feature, flags->off)
    VEC_PUSH(arena, &words, str_format(arena, "-mno-%s", feature_info(feature)->flag));
  if (flags->tune)
    VEC_PUSH(arena, &words, str_format(arena, "-mtune=%s", flags->tune->name));
  // clang warns that these are unused, which -Werror makes fatal.
  if (dialect != DIALECT_CLANG) {
    add_parameter(arena, &words, "l1-cache-size", flags->caches.l1_kib);
    add_parameter(arena, &words, "l1-cache-line-size", flags->caches.line_bytes);
    add_parameter(arena, &words, "l2-cache-size", flags->caches.l2_kib);
  }
  if (dialect == DIALECT_BAZEL)
    VEC_EACH (word, &words)
      *word = str_format(arena, "--copt=%s", *word);
  return words;
}
