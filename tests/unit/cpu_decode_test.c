// The instruction that stands for each extension, once assembled, is found to need that extension.
#include "unit.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "code/cpu_decode.h"

#include <unistd.h>

// An older CPU runs these as something else.
static bool never_faults(Feature feature) {
  return feature == FEATURE_LZCNT || feature == FEATURE_PRFCHW || feature == FEATURE_PREFETCHWT1 ||
         feature == FEATURE_CLFLUSHOPT || feature == FEATURE_CLDEMOTE ||
         feature == FEATURE_WBNOINVD;
}

static FeatureSet sampled_features(void) {
  FeatureSet set = {{0}};
  for (Feature feature = NO_FEATURE + 1; feature < FEATURE_LIMIT; feature++)
    if (!(feature_info(feature)->traits & (TRAIT_RECENT | TRAIT_FLAGLESS | TRAIT_UNLISTED)))
      set = features_with(set, feature);
  return set;
}

static Object *assemble(Arena *arena, Loader *loader, const char *code) {
  char folder[] = "/tmp/regaudit-test-XXXXXX";
  assert_non_null(mkdtemp(folder));
  const char *source = path_join(arena, folder, "all.s");
  const char *object = path_join(arena, folder, "all.o");
  const Strings argv = str_split(arena, str_format(arena, "as %s -o %s", source, object), ' ');
  ProcessResult result;
  Error error;
  assert_true(file_write(source, (Bytes){(const uint8_t *)code, strlen(code)}, &error));
  assert_true(process_run(arena, &argv, &result, &error));
  assert_string_equal(result.output, "");
  Object *assembled = loader_open(loader, object)->object;
  unlink(source);
  unlink(object);
  rmdir(folder);
  return assembled;
}

static void each_instruction_needs_its_extension(void **state) {
  Strings lines = {0};
  FEATURES_EACH (feature, sampled_features())
    VEC_PUSH(*state, &lines, str_format(*state, "%s\n", feature_info(feature)->instruction));
  Loader *loader = loader_create(&(LoaderOptions){0});
  Target at = {.object = assemble(*state, loader, strings_join(*state, &lines, ""))};
  while (!str_equal(target_section(at)->name, ".text"))
    at.place.section++;
  const CpuDecoder *decoder = cpu_decoder_create(*state);
  FEATURES_EACH (feature, sampled_features()) {
    CpuInstruction instruction;
    assert_true(cpu_decode(decoder, at, &instruction));
    if (features_have(instruction.needs, feature) == never_faults(feature) ||
        !features_within(instruction.needs, features_needed(features_of(feature))))
      fail_msg("%s needs %s", instruction.mnemonic, features_describe(*state, instruction.needs));
    at.place.offset += instruction.length;
  }
  loader_free(loader);
}

int main(void) {
#ifdef __x86_64__
  const struct CMUnitTest tests[] = {ARENA_TEST(each_instruction_needs_its_extension)};
  return cmocka_run_group_tests(tests, NULL, NULL);
#else
  (void)each_instruction_needs_its_extension;
  return 77; // skipped: the assembler at hand is for another machine
#endif
}
