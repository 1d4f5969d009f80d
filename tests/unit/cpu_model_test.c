// Holds the tables of CPUs and extensions against real compilers: gcc, or those in
// $CPU_TEST_COMPILERS.
#include "unit.h"

#include "base/process.h"
#include "cpu/flags.h"
#include "cpu/target.h"

#include <string.h>

static Strings compilers(Arena *arena) {
  const char *named = getenv("CPU_TEST_COMPILERS");
  return str_split(arena, named ? named : "gcc", ' ');
}

static ProcessResult preprocess(Arena *arena, const char *compiler, const char *flags) {
  const Strings argv =
      str_split(arena, str_format(arena, "%s %s -dM -E -xc /dev/null", compiler, flags), ' ');
  ProcessResult result;
  Error error;
  assert_true(process_run(arena, &argv, &result, &error));
  return result;
}

static FeatureSet defined_by(const CpuCatalog *catalog, const char *macros) {
  FeatureSet set = features_of(FEATURE_CMOV); // which has no macro
  for (const char *at = strstr(macros, "#define __"); at; at = strstr(at, "#define __")) {
    at += strlen("#define ");
    set = features_with(set, feature_named(&catalog->features, at, strcspn(at, " ")));
  }
  return set;
}

static void assert_within(Arena *arena, FeatureSet part, FeatureSet whole, const char *what) {
  if (!features_within(part, whole))
    fail_msg("%s: %s", what, features_describe(arena, features_minus(part, whole)));
}

static Strings march_names(Arena *arena, const char *compiler) {
  const char *list = strstr(preprocess(arena, compiler, "-march=none").output, "are: ");
  assert_non_null(list);
  list += strlen("are: ");
  Strings names = str_split(arena, str_copy_n(arena, list, strcspn(list, ";\n")), ' ');
  VEC_EACH (name, &names)
    *name = str_copy_n(arena, *name, strcspn(*name, ","));
  return names;
}

static void check_name(Arena *arena, const CpuCatalog *catalog, const char *compiler,
                       const char *name) {
  const CpuModel *model = cpu_model_named(catalog, name, strlen(name));
  if (!model) {
    fail_msg("%s knows -march=%s", compiler, name);
    return;
  }
  const char *flag = str_format(arena, "-march=%s", name);
  const FeatureSet defined = defined_by(catalog, preprocess(arena, compiler, flag).output);
  // Newer versions of clang dropped these, and give PREFETCHW in the place of 3DNow!.
  const FeatureSet dropped = features_with_trait(TRAIT_GCC_ONLY);
  const bool has_3dnow = features_have(model->features, FEATURE_3DNOW);
  assert_within(arena, features_minus(model->features, dropped), defined, flag);
  assert_within(arena, defined,
                features_with(model->widest, has_3dnow ? FEATURE_PRFCHW : NO_FEATURE), flag);
}

static void every_march_name_means_what_the_compiler_says(void **state) {
  const CpuCatalog *catalog = cpu_catalog_create(*state);
  const Strings all = compilers(*state);
  VEC_EACH (compiler, &all) {
    const Strings names = march_names(*state, *compiler);
    assert_true(names.count > 30);
    VEC_EACH (name, &names)
      if (!str_equal(*name, "native"))
        check_name(*state, catalog, *compiler, *name);
  }
}

static void every_flag_turns_on_what_the_table_says(void **state) {
  const CpuCatalog *catalog = cpu_catalog_create(*state);
  const FeatureSet base = cpu_level_for(catalog, (FeatureSet){{0}})->features;
  const Strings all = compilers(*state);
  VEC_EACH (compiler, &all)
    for (Feature feature = FEATURE_MMX; feature < FEATURE_LIMIT; feature++) {
      const FeatureInfo *info = feature_info(feature);
      if (info->traits & (TRAIT_RECENT | TRAIT_GCC_ONLY))
        continue;
      const char *flags = str_format(*state, "-march=x86-64 -m%s", info->flag);
      const FeatureSet defined = defined_by(catalog, preprocess(*state, *compiler, flags).output);
      const FeatureSet implied = features_implied(features_of(feature));
      assert_within(*state, implied, defined, flags);
      assert_within(*state, defined,
                    features_union(base, features_implied(features_needed(implied))), flags);
    }
}

// A virtual machine may hide any extension.
static void flags_never_enable_what_is_hidden(void **state) {
  const CpuCatalog *catalog = cpu_catalog_create(*state);
  const CpuModel *model = cpu_model_named(catalog, "icelake-server", strlen("icelake-server"));
  const Strings all = compilers(*state);
  FEATURES_EACH (hidden, features_minus(model->features, catalog->models.items[0].features)) {
    const CpuDescription cpu = {
        .features = features_usable(features_minus(model->features, features_of(hidden))),
        .long_mode = true,
        .vendor = VENDOR_INTEL};
    if (hidden <= FEATURE_SSE2)
      continue;
    const Vocabulary vocabulary = cpu_common_vocabulary(&cpu, DIALECT_CMAKE);
    const CpuFlags flags = cpu_flags_choose(catalog, &cpu, &vocabulary, false);
    const Strings words = cpu_flags_spell(*state, &flags, DIALECT_CMAKE);
    const char *line = strings_join(*state, &words, " ");
    VEC_EACH (compiler, &all) {
      const FeatureSet defined = defined_by(catalog, preprocess(*state, *compiler, line).output);
      assert_within(*state, defined, cpu.features, line);
      assert_within(*state, cpu.features, defined, line);
    }
  }
}

static void a_name_is_read_as_people_write_it(void **state) {
  Error error;
  const CpuTarget *level = cpu_target_parse(*state, "X86_64-v2", &error);
  assert_true(features_have(level->features, FEATURE_SSE4_2));
  assert_false(features_have(level->features, FEATURE_AES));
  assert_true(
      features_have(cpu_target_parse(*state, "-march=haswell", &error)->features, FEATURE_AES));
  assert_false(cpu_target_parse(*state, "i686", &error)->long_mode);
}

static void a_wrong_name_gets_the_nearest_ones(void **state) {
  static const char *const EXPECTED[][2] = {{"haswel", "haswell"}, {"core2duo", "core2"},
                                            {"zen3", "znver3"},    {"phenom", "amdfam10"},
                                            {"sse4.2", "nehalem"}, {"armv8-a", "not supported"},
                                            {"", "x86-64-v2"}};
  for (size_t i = 0; i < COUNT_OF(EXPECTED); i++) {
    Error error;
    assert_null(cpu_target_parse(*state, EXPECTED[i][0], &error));
    if (!strstr(error.message, EXPECTED[i][1]))
      fail_msg("%s", error.message);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
#ifdef __x86_64__
      ARENA_TEST(every_march_name_means_what_the_compiler_says),
      ARENA_TEST(every_flag_turns_on_what_the_table_says),
      ARENA_TEST(flags_never_enable_what_is_hidden),
#endif
      ARENA_TEST(a_name_is_read_as_people_write_it),
      ARENA_TEST(a_wrong_name_gets_the_nearest_ones)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
