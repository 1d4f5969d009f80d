// Any bytes stay text in a terminal, and survive a shell.
#include "unit.h"

#include "base/path.h"
#include "base/process.h"
#include "base/text.h"

static void only_printable_characters_pass(void **state) {
  static const char *const pairs[][2] = {
      {"caf\xc3\xa9 \xf0\x9f\x99\x82", "caf\xc3\xa9 \xf0\x9f\x99\x82"},
      {"a\033[2J\n\177", "a\\x1b[2J\\x0a\\x7f"},
      {"\xc2\x9b", "\\xc2\\x9b"},                   // the one-character CSI
      {"\xe2\x80\x8f", "\\xe2\\x80\\x8f"},          // a right-to-left mark
      {"\xc0\xaf", "\\xc0\\xaf"},                   // overlong
      {"\xed\xb2\x80", "\\xed\\xb2\\x80"},          // a surrogate
      {"\xf4\x90\x80\x80", "\\xf4\\x90\\x80\\x80"}, // past Unicode
      {"\xe2\x82", "\\xe2\\x82"},                   // cut short
  };
  for (size_t i = 0; i < COUNT_OF(pairs); i++)
    assert_string_equal(text_safe(*state, pairs[i][0]), pairs[i][1]);
}

static void shortening_keeps_characters_whole(void **state) {
  assert_string_equal(text_shorten(*state, "abcdefghij", 10), "abcdefghij");
  assert_string_equal(text_shorten(*state, "\xc3\xa9\xc3\xa9-cdefg-\xc3\xa9", 6),
                      "\xc3\xa9\xc3\xa9...\xc3\xa9");
}

static void a_shell_gets_every_byte_back(void **state) {
  Strings words = {0};
  for (int byte = 1; byte < 256; byte++) {
    VEC_PUSH(*state, &words, str_format(*state, "%c", byte));
    VEC_PUSH(*state, &words, str_format(*state, "'%c7\\!$x", byte));
  }
  VEC_PUSH(*state, &words, "");
  const char *line = str_format(*state, "printf '%%s|' %s", shell_join(*state, &words));
  assert_ptr_equal(text_safe(*state, line), line);
  const char *argv[] = {"bash", "-c", line};
  ProcessResult result;
  Error error;
  assert_true(process_run(*state, &(Strings){argv, COUNT_OF(argv), 0}, &result, &error));
  assert_string_equal(result.output, str_format(*state, "%s|", strings_join(*state, &words, "|")));
}

static void words_split_as_in_a_shell(void **state) {
  Strings words = {0};
  Error error;
  assert_true(shell_split(*state, " a\\ b\t'c \\d'\"\\\"e\\f\" '' $x\n", &words, &error));
  assert_string_equal(strings_join(*state, &words, "|"), "a b|c \\d\"e\\f||$x");
  assert_false(shell_split(*state, "a 'b", &words, &error));
}

static void a_relative_path_leads_from_its_folder(void **state) {
  assert_string_equal(path_relative(*state, "/no/such/build", "/no/such/./src/../lib/x.a"),
                      "../lib/x.a");
  assert_string_equal(path_relative(*state, ".", "./x.a"), "x.a");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      ARENA_TEST(only_printable_characters_pass),
      ARENA_TEST(shortening_keeps_characters_whole),
      ARENA_TEST(a_shell_gets_every_byte_back),
      ARENA_TEST(words_split_as_in_a_shell),
      ARENA_TEST(a_relative_path_leads_from_its_folder),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
