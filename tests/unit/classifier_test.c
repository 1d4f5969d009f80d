// The table that judges a lost registration, over plain facts.
#include "unit.h"

#include "base/name.h"
#include "registration/classifier.h"

#define FACTS(...) facts_of((const UseFact[]){__VA_ARGS__, USE_FACT_COUNT})
#define NAMED_FACTORY USE_HAS_NAME, USE_HANDS_CODE, USE_HAS_OWN_CODE

static uint32_t facts_of(const UseFact *facts) {
  uint32_t set = 0;
  for (; *facts != USE_FACT_COUNT; facts++)
    set |= UINT32_C(1) << *facts;
  return set;
}

static bool holds(void *context, UseFact fact) {
  return *(const uint32_t *)context >> fact & 1;
}

static const Judgement *judge(uint32_t facts) {
  return classify(holds, &facts);
}

static void expect_rule(uint32_t facts, const char *name, Standing standing) {
  assert_string_equal(judge(facts)->name, name);
  assert_int_equal(judge(facts)->standing, standing);
}

static void what_can_only_be_registered_is_wanted(void **state) {
  (void)state;
  expect_rule(FACTS(NAMED_FACTORY), "no-other-way-in", STANDING_FACTORY);
  expect_rule(FACTS(USE_SETS_UP_ONLY), "set-up-only", STANDING_FACTORY);
  expect_rule(FACTS(USE_SETS_UP_ONLY, USE_HAS_API), "set-up-only", STANDING_FACTORY);
  expect_rule(FACTS(NAMED_FACTORY, USE_HAS_API), "unrelated-exports", STANDING_FACTORY);
  expect_rule(FACTS(NAMED_FACTORY, USE_HAS_API, USE_MOSTLY_PAYLOAD), "mostly-payload",
              STANDING_FACTORY);
  expect_rule(FACTS(NAMED_FACTORY, USE_HAS_API, USE_API_SHARES_CODE, USE_SPELLED),
              "named-by-program", STANDING_FACTORY);
}

static void what_serves_its_own_unit_is_not_missed(void **state) {
  (void)state;
  expect_rule(FACTS(USE_HAS_NAME, USE_HANDS_VARIABLE, USE_HAS_API, USE_READ_BY_API), "setting",
              STANDING_INCIDENTAL);
  expect_rule(FACTS(USE_HAS_NAME, USE_READ_BY_PAYLOAD, USE_BESIDE_FACTORY), "setting",
              STANDING_INCIDENTAL);
  expect_rule(FACTS(USE_SETS_UP_ONLY, USE_HAS_API, USE_API_DOES_WORK), "set-up-for-api",
              STANDING_INCIDENTAL);
  expect_rule(FACTS(NAMED_FACTORY, USE_DELEGATES, USE_HAS_API, USE_API_DOES_WORK), "set-up-for-api",
              STANDING_INCIDENTAL);
  expect_rule(FACTS(USE_HANDS_CODE, USE_HAS_OWN_CODE, USE_PREPARES_EXPORT), "unused-service",
              STANDING_INCIDENTAL);
  expect_rule(FACTS(NAMED_FACTORY, USE_KEYS_ITSELF), "own-key", STANDING_INCIDENTAL);
  expect_rule(FACTS(USE_HAS_NAME, USE_NAME_IS_SENTENCE), "message", STANDING_INCIDENTAL);
}

static void what_is_called_by_name_is_merely_unused(void **state) {
  (void)state;
  expect_rule(FACTS(NAMED_FACTORY, USE_HAS_API, USE_NEEDED_BY_OTHERS), "needed-by-others",
              STANDING_UNUSED);
  expect_rule(FACTS(USE_HANDS_CODE, USE_IN_LIBRARY, USE_NEEDED_BY_OTHERS, USE_MOSTLY_PAYLOAD),
              "needed-by-others", STANDING_UNUSED);
  expect_rule(FACTS(NAMED_FACTORY, USE_ENTRY_IS_EXPORTED, USE_SIBLINGS_BY_NAME), "kept-by-name",
              STANDING_UNUSED);
  expect_rule(
      FACTS(NAMED_FACTORY, USE_IN_LIBRARY, USE_HAS_API, USE_MOSTLY_PAYLOAD, USE_LISTS_EXPORTS),
      "kept-by-name", STANDING_UNUSED);
  expect_rule(FACTS(NAMED_FACTORY, USE_HAS_API, USE_API_SHARES_CODE), "unused-api",
              STANDING_UNUSED);
  expect_rule(FACTS(USE_HANDS_CODE, USE_IN_LIBRARY, USE_IS_HOOK, USE_HAS_API, USE_API_DOES_WORK),
              "library-hook", STANDING_UNUSED);
  expect_rule(FACTS(USE_HANDS_CODE, USE_IN_LIBRARY, USE_HAS_API, USE_IS_VAST, USE_MOSTLY_PAYLOAD),
              "library-hook", STANDING_UNUSED);
}

// Otherwise a finding could come and go with the order in which units are looked at.
static void a_registry_that_warns_never_silences_a_loss(void **state) {
  (void)state;
  const uint32_t warns = FACTS(USE_REGISTRY_WARNS);
  uint64_t seed = 1;
  for (int i = 0; i < 20000; i++) {
    seed = hash_combine(seed, 1);
    const uint32_t facts = (uint32_t)(seed >> 20) & ~warns;
    const Standing before = judge(facts)->standing;
    assert_int_equal(judge(facts | warns)->standing,
                     before == STANDING_INCIDENTAL ? STANDING_INCIDENTAL : STANDING_FACTORY);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(what_can_only_be_registered_is_wanted),
                                     cmocka_unit_test(what_serves_its_own_unit_is_not_missed),
                                     cmocka_unit_test(what_is_called_by_name_is_merely_unused),
                                     cmocka_unit_test(a_registry_that_warns_never_silences_a_loss)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
