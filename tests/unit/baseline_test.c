// What a baseline's lines mean, and what writing keeps.
#include "unit.h"

#include "base/file.h"
#include "report/baseline.h"

#include <unistd.h>

static Finding finding_of(Arena *arena, const char *names) {
  return (Finding){.rule = RULE_DROPPED_MEMBER,
                   .severity = SEVERITY_WARNING,
                   .file = "../lib/libk.a",
                   .member = "src/add.o",
                   .names = str_split(arena, names, '|')};
}

static bool accepts(Arena *arena, const char *text, Finding finding) {
  Baseline baseline = {.arena = arena};
  Error error;
  assert_true(baseline_parse(&baseline, "b", text, &error));
  baseline_apply(&baseline, "bin/libtool.so.1", &(Findings){&finding, 1, 1});
  return finding.suppressed;
}

static void every_name_must_be_accepted(void **state) {
  const Finding finding = finding_of(*state, "Add|AddV2");
  assert_false(accepts(*state, "dropped-member libk.a add.o Add", finding));
  assert_false(accepts(*state, "dropped-library * * *", finding));
  assert_false(accepts(*state, "dropped-member libk.a - *", finding));
  assert_true(accepts(*state, "\tdropped-member  libk.a add.o Add # why\n\n* * * ???V2", finding));
}

static void a_written_entry_accepts_its_name_alone(void **state) {
  static const char *const names[] = {"*",     "-", "a b", " ",      "#",        "\"",
                                      "[a-z]", "?", "a\\", "\n\xff", "a\xc2\xa0"};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    Finding written = finding_of(*state, names[i]);
    const char *lines = baseline_accept(*state, "libtool.so.2", &(Findings){&written, 1, 1});
    for (size_t j = 0; j < COUNT_OF(names); j++)
      assert_int_equal(accepts(*state, lines, finding_of(*state, names[j])), i == j);
    assert_false(accepts(*state, lines, finding_of(*state, "a")));
  }
}

static void a_section_is_for_matching_outputs(void **state) {
  const Finding finding = finding_of(*state, "Add");
  assert_true(accepts(*state, "[libtool.so]\n* * * *", finding));
  assert_true(accepts(*state, "[ lib[st]ool.so.1 ] # why\n* * * Add", finding));
  assert_false(accepts(*state, "[server]\n* * * *", finding));
  assert_false(accepts(*state, "[tool]\n* * * *\n[lib*]\n* * * Mul", finding));
  assert_true(accepts(*state, "* * * *\n[server]", finding));
  assert_true(accepts(*state, "[server]\n[*]\n* * * *", finding));
  assert_true(accepts(*state, "[d]ropped-member * * [A]d[d]", finding));
}

static void a_name_of_an_earlier_release_accepts_its_correction(void **state) {
  const char *const part = "dropped-member libk.a add.o add";
  assert_true(accepts(*state, part, finding_of(*state, "aten::add")));
  assert_false(accepts(*state, part, finding_of(*state, "aten::addmm")));
  assert_false(accepts(*state, part, finding_of(*state, "aten::add|aten::mul")));
  assert_false(accepts(*state, part, finding_of(*state, "add|add.out")));
  assert_true(accepts(*state, "dropped-member libk.a add.o -", finding_of(*state, "Add|Mul")));
  assert_false(accepts(*state, "dropped-member libk.a mul.o -", finding_of(*state, "Add")));
}

static bool accepts_titled(Arena *arena, const char *lines, const char *names, const char *titles) {
  Finding finding = finding_of(arena, names);
  finding.entries = finding_of(arena, titles).names;
  return accepts(arena, lines, finding);
}

static void a_registration_may_gain_a_second_name(void **state) {
  const char *const driver = "dropped-member libk.a add.o net.null";
  assert_true(accepts_titled(*state, driver, "net.null|eth", "net.null.eth"));
  assert_false(accepts_titled(*state, driver, "net.null|eth|tap", "net.null.eth|tap"));
  const char *const test = "dropped-member libk.a add.o Suite\ndropped-member libk.a add.o One";
  assert_false(accepts_titled(*state, test, "Suite|One|Two", "Suite.One|Suite.Two"));
  assert_false(accepts_titled(*state, test, "Suite|Two", "Suite.Two"));
}

static void a_bad_line_is_named(void **state) {
  static const char *const pairs[][2] = {
      {"\ndroped-member a b c",
       "b:2: unknown rule 'droped-member'; did you mean 'dropped-member'?"},
      {"init-order a b", "b:1: a field is missing"},
      {"init-order a b c d", "b:1: more than"},
      {"init-order a b \"c", "b:1: field 4 has a stray quote"},
      {"init-order a b c\\", "b:1: field 4 has a stray quote"},
      {"[tool", "b:1: this is neither an entry nor a section"},
      {"[bin/tool]", "b:1: a section takes an output's file name"},
      {"[]", "b:1: a section takes an output's file name"},
      {"#\n<<<<<<< HEAD", "b:2: unknown rule"},
      {BASELINE_HEADER "99999999999999999999", "b:1: format version 99999999999999999999 needs"},
  };
  for (size_t i = 0; i < COUNT_OF(pairs); i++) {
    Error error;
    assert_false(baseline_parse(&(Baseline){.arena = *state}, "b", pairs[i][0], &error));
    assert_string_equal(str_copy_n(*state, error.message, strlen(pairs[i][1])), pairs[i][1]);
  }
}

static void adding_sorts_and_keeps_comments(void **state) {
  const char old[] = "# Ours.\n\n# about z\ninit-order z * *\ninit-order m - A # m\n# end\n";
  char path[] = "baseline_test.XXXXXX";
  close(mkstemp(path));
  Error error;
  size_t added = 0;
  assert_true(file_write(path, (Bytes){(const uint8_t *)old, strlen(old)}, &error));
  assert_true(baseline_add_to_file(*state, path,
                                   "init-order z - B\ninit-order a - C\ninit-order a - C\n",
                                   BASELINE_AS_THE_FILE, &added, &error));
  const char *text = file_read_text(*state, path, &error);
  unlink(path);
  assert_int_equal(added, 1);
  assert_string_equal(text, BASELINE_HEADER "1\n# Ours.\n\ninit-order a - C\ninit-order m - A # m\n"
                                            "# about z\ninit-order z * *\n# end\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      ARENA_TEST(every_name_must_be_accepted),
      ARENA_TEST(a_written_entry_accepts_its_name_alone),
      ARENA_TEST(a_section_is_for_matching_outputs),
      ARENA_TEST(a_name_of_an_earlier_release_accepts_its_correction),
      ARENA_TEST(a_registration_may_gain_a_second_name),
      ARENA_TEST(a_bad_line_is_named),
      ARENA_TEST(adding_sorts_and_keeps_comments),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
