// The command line and its defaults.
#include "unit.h"

#include "base/text.h"
#include "cli/options.h"

// The error's message, or "".
static const char *parse(Arena *arena, Verb verb, const char *defaults, const char *line,
                         Options *options) {
  Strings words = {0};
  Error error;
  assert_true(shell_split(arena, line, &words, &error));
  return options_parse(arena, verb, defaults, &words, options, &error)
             ? ""
             : str_copy(arena, error.message);
}

static void the_command_keeps_its_own_options(void **state) {
  Options options;
  assert_string_equal(
      parse(*state, VERB_LINK, NULL, "--format=json -j4 --expect a=b -- gcc -v -- x", &options),
      "");
  assert_int_equal(options.format, AS_JSON);
  assert_int_equal(options.jobs, 4);
  assert_string_equal(options.expected.items[0], "a=b");
  assert_string_equal(strings_join(*state, &options.command, " "), "gcc -v -- x");
  assert_string_equal(parse(*state, VERB_LINK, NULL, "gcc -v", &options), "");
  assert_false(options.verbose);
}

static void operands_may_stand_between_options(void **state) {
  Options options;
  assert_string_equal(parse(*state, VERB_SCAN, NULL, "a -v - -- --b", &options), "");
  assert_string_equal(strings_join(*state, &options.operands, " "), "a - --b");
}

static void defaults_yield_and_skip_other_commands(void **state) {
  const char *defaults = "--format html --fail-on warning --linker lld --expect A --tune";
  Options options;
  assert_string_equal(
      parse(*state, VERB_LINK, defaults, "--fail-on never --expect B -- cc", &options), "");
  assert_int_equal(options.fail_on, FAIL_ON_NEVER);
  assert_int_equal(options.expected.count, 2);
  assert_null(options.linker);
  assert_false(options.tune);
  assert_string_equal(parse(*state, VERB_WHY, defaults, "A -- cc", &options), "");
  assert_int_equal(options.format, AS_TEXT);
  assert_string_equal(options.linker, "lld");
}

static void mistakes_are_named(void **state) {
  static const char *const pairs[][2] = {
      {"--dry", "unknown option '--dry'; did you mean '--dry-run'?"},
      {"--fail-on warn",
       "--fail-on takes error|warning|never, not 'warn'; did you mean 'warning'?"},
      {"--output -- cc", "--output needs a value: FILE"},
      {"--dry-run=yes", "--dry-run takes no value"},
      {"--jobs -1", "--jobs takes a number from 1 to 1000000, not '-1'"},
      {"--name x", "--name is not an option of this command"},
  };
  Options options;
  for (size_t i = 0; i < COUNT_OF(pairs); i++)
    assert_string_equal(parse(*state, VERB_LINK, NULL, pairs[i][0], &options), pairs[i][1]);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      ARENA_TEST(the_command_keeps_its_own_options),
      ARENA_TEST(operands_may_stand_between_options),
      ARENA_TEST(defaults_yield_and_skip_other_commands),
      ARENA_TEST(mistakes_are_named),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
