// The table of extensions, and what follows from one needing another.
#include "cpu/feature.h"

#include <string.h>

enum {
  LONGEST_SPELLING = 40
};

#define LIST(...)                                                                                  \
  { __VA_ARGS__ }

static const FeatureInfo FEATURES[FEATURE_LIMIT] = {
#define FEATURE(id, flag, title, traits, implied, needed, spellings, cpuid, instruction)           \
  [FEATURE_##                                                                                      \
      id] = {flag, title, traits, LIST implied, LIST needed, spellings, LIST cpuid, instruction},
#include "cpu/features.def"
#undef FEATURE
};

_Static_assert(FEATURE_LIMIT <= 8 * sizeof(FeatureSet), "FeatureSet needs another word");

const FeatureInfo *feature_info(Feature feature) {
  return &FEATURES[feature];
}

Feature features_next(FeatureSet set, Feature after) {
  for (Feature feature = after + 1; feature < FEATURE_LIMIT; feature++)
    if (features_have(set, feature))
      return feature;
  return NO_FEATURE;
}

FeatureSet features_with_trait(FeatureTrait trait) {
  FeatureSet set = {{0}};
  for (Feature feature = NO_FEATURE + 1; feature < FEATURE_LIMIT; feature++)
    if (FEATURES[feature].traits & trait)
      set = features_with(set, feature);
  return set;
}

static FeatureSet pair_set(const Feature pair[2]) {
  return features_with(features_of(pair[0]), pair[1]);
}

static FeatureSet directly_needed(Feature feature) {
  return features_union(pair_set(FEATURES[feature].implied), pair_set(FEATURES[feature].needed));
}

// The order of the table lets one pass close a set.
FeatureSet features_implied(FeatureSet set) {
  for (Feature feature = FEATURE_LIMIT - 1; feature > NO_FEATURE; feature--)
    if (features_have(set, feature))
      set = features_union(set, pair_set(FEATURES[feature].implied));
  // Not in the table, because SSE4.2 works without it: some virtual machines hide POPCNT alone.
  return features_have(set, FEATURE_SSE4_2) ? features_with(set, FEATURE_POPCNT) : set;
}

FeatureSet features_needed(FeatureSet set) {
  for (Feature feature = FEATURE_LIMIT - 1; feature > NO_FEATURE; feature--)
    if (features_have(set, feature))
      set = features_union(set, directly_needed(feature));
  return set;
}

FeatureSet features_usable(FeatureSet set) {
  FeatureSet usable = {{0}};
  FEATURES_EACH (feature, set)
    if (features_within(directly_needed(feature), usable))
      usable = features_with(usable, feature);
  return usable;
}

const char *features_describe(Arena *arena, FeatureSet set) {
  Strings titles = {0};
  FEATURES_EACH (feature, set)
    VEC_PUSH(arena, &titles, FEATURES[feature].title);
  if (titles.count < 2)
    return titles.count ? titles.items[0] : "nothing";
  const char *last = titles.items[--titles.count];
  return str_format(arena, "%s and %s", strings_join(arena, &titles, ", "), last);
}

// Returns the key's length, which is 0 for text that is too long to be a name.
static size_t spelling_key(const char *text, size_t length, char key[LONGEST_SPELLING]) {
  size_t used = 0;
  for (size_t i = 0; i < length && length <= LONGEST_SPELLING; i++)
    if (!strchr("_.-", text[i]))
      key[used++] = (char)(text[i] >= 'A' && text[i] <= 'Z' ? text[i] - 'A' + 'a' : text[i]);
  return used;
}

static void add_spelling(Arena *arena, FeatureNames *names, const char *text, Feature feature) {
  char key[LONGEST_SPELLING];
  const size_t length = spelling_key(text, strlen(text), key);
  if (!length)
    return;
  Feature *value = ARENA_NEW(arena, Feature);
  *value = feature;
  *map_slot(arena, &names->by_spelling, key, length) = value;
}

FeatureNames feature_names_create(Arena *arena) {
  FeatureNames names = {0};
  for (Feature feature = NO_FEATURE + 1; feature < FEATURE_LIMIT; feature++) {
    add_spelling(arena, &names, FEATURES[feature].flag, feature);
    const Strings others = str_split(arena, FEATURES[feature].spellings, ' ');
    VEC_EACH (other, &others)
      add_spelling(arena, &names, *other, feature);
  }
  return names;
}

Feature feature_named(const FeatureNames *names, const char *text, size_t length) {
  char key[LONGEST_SPELLING];
  const size_t used = spelling_key(text, length, key);
  const Feature *feature = used ? map_get(&names->by_spelling, key, used) : NULL;
  return feature ? *feature : NO_FEATURE;
}
