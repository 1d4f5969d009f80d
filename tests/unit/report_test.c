// The layout of text reports, and JSON's way there and back.
#include "unit.h"

#include "report/draft.h"
#include "report/json.h"

static const char *render(Arena *arena, Report *report, ReportFormat format, bool verbose) {
  Draft draft = {0};
  report_sort(report);
  document_write(arena, &(Document){.reports = {report, 1, 1}}, format, (Style){.verbose = verbose},
                 draft_open(&draft));
  return (const char *)draft_close(arena, &draft).data;
}

static void add_lost(Arena *arena, Report *report, const char *file, const char *name, Fix *fix) {
  VEC_PUSH(arena, &report->findings,
           (Finding){.rule = RULE_DROPPED_MEMBER,
                     .severity = SEVERITY_WARNING,
                     .file = file,
                     .member = str_format(arena, "%s.o", name),
                     .names = str_split(arena, name, '|'),
                     .registry = "Register",
                     .message = "it is lost",
                     .cause = "nothing references their members",
                     .fix = fix});
}

// `count` archives with one lost member each, and one fix that names them all.
static Report large_report(Arena *arena, unsigned count) {
  Report report = {.output = "app"};
  Fix *fix = ARENA_NEW(arena, Fix);
  VEC_PUSH(arena, &fix->with, "-keep");
  for (unsigned i = 0; i < count; i++) {
    const char *file = str_format(arena, "lib%05u.a", i);
    add_lost(arena, &report, file, str_format(arena, "driver%u", i), fix);
    VEC_PUSH(arena, &fix->replace, file);
    VEC_PUSH(arena, &fix->with, file);
  }
  VEC_PUSH(arena, &fix->with, "-end");
  return report;
}

static void an_archive_is_one_paragraph(void **state) {
  Fix fix = {.replace = str_split(*state, "my k.a", '|'),
             .with = str_split(*state, "-keep|my k.a", '|'),
             .effect = "adds 2 members"};
  Report report = {.output = "app"};
  add_lost(*state, &report, "my k.a", "Mul", &fix);
  add_lost(*state, &report, "my k.a", "AddV2", &fix);
  report.findings.items[0].source = (SourceLine){"mul.cc", 9};
  assert_string_equal(render(*state, &report, AS_TEXT, false),
                      "my k.a: warning: 2 registrations never run, because nothing references "
                      "their members [dropped-member]\n"
                      "    \"AddV2\"  AddV2.o\n"
                      "    \"Mul\"    Mul.o    mul.cc:9\n"
                      "  registry: Register\n"
                      "  fix: replace  'my k.a'\n"
                      "       with     -keep 'my k.a'\n"
                      "       adds 2 members\n");
}

static void quiet_findings_print_nothing(void **state) {
  Report report = {.output = "app", .linker = {"lld", "99.0", "lld 19", false}};
  add_lost(*state, &report, "k.a", "Noted", NULL);
  add_lost(*state, &report, "k.a", "Accepted", NULL);
  report.findings.items[0].severity = SEVERITY_NOTE;
  report.findings.items[1].suppressed = true;
  assert_string_equal(render(*state, &report, AS_TEXT, false), "");
  const char *verbose = render(*state, &report, AS_TEXT, true);
  assert_non_null(strstr(verbose, "\"Noted\""));
  assert_non_null(strstr(verbose, "lld 99.0 has not been measured, so it is simulated as lld 19"));
  assert_null(strstr(verbose, "\"Accepted\""));
}

static void many_archives_fit_a_screen(void **state) {
  Report report = large_report(*state, 1000);
  const char *text = render(*state, &report, AS_TEXT, false);
  assert_true(str_starts_with(text, "app: warning: 1000 registrations in 1000 archives never run"));
  assert_true(str_ends_with(text, "  fix: put      -keep\n       before   lib00000.a\n"
                                  "       and      -end\n       after    lib00999.a\n"));
  assert_in_range(str_split(*state, text, '\n').count, 1, 40);
  assert_non_null(strstr(render(*state, &report, AS_TEXT, true), "\"driver999\""));
}

static void one_edit_in_many_places_takes_a_line_a_place(void **state) {
  Report report = {.output = "app", .fixed_command = str_split(*state, "cc|a b", '|')};
  Fix fixes[4] = {0};
  for (size_t i = 0; i < COUNT_OF(fixes); i++) {
    const char *file = str_format(*state, "%zu.a", i);
    fixes[i].replace = str_split(*state, file, '|');
    fixes[i].with =
        str_split(*state, str_format(*state, i ? "-keep|%s|-end" : "-ux|%s", file), '|');
    add_lost(*state, &report, file, "Op", &fixes[i]);
  }
  assert_string_equal(strstr(render(*state, &report, AS_TEXT, false), "  fix:"),
                      "  fix: put -keep ... -end around each of these:\n"
                      "       1.a\n       2.a\n       3.a\n"
                      "  fix: replace  0.a\n       with     -ux 0.a\n"
                      "The command with every fix:\n  cc 'a b'\n");
}

static Report read_back(Arena *arena, const char *json) {
  Reports reports = {0};
  Error error;
  assert_true(json_read_reports(arena, json, &reports, &error));
  return reports.items[0];
}

static void a_shared_fix_does_not_square_the_size(void **state) {
  Report report = large_report(*state, 5000);
  for (ReportFormat format = AS_TEXT; format <= AS_HTML; format++)
    assert_in_range(strlen(render(*state, &report, format, false)), 1, 8 << 20);
  const Report copy = read_back(*state, render(*state, &report, AS_JSON, false));
  assert_int_equal(VEC_LAST(&copy.findings).fix->replace.count, 5000);
}

static void a_command_comes_back_byte_for_byte(void **state) {
  Report report = {.output = "app"};
  for (int byte = 1; byte < 256; byte++)
    VEC_PUSH(*state, &report.fixed_command, str_format(*state, "\\%c\\udc80", byte));
  VEC_PUSH(*state, &report.fixed_command, "\xf4\x8f\xba\x80 \xf0\x9f\x92\x80 \xed\xb2\x80");
  const Report copy = read_back(*state, render(*state, &report, AS_JSON, false));
  assert_string_equal(strings_join(*state, &copy.fixed_command, "|"),
                      strings_join(*state, &report.fixed_command, "|"));
}

static void damage_is_not_a_clean_report(void **state) {
  static const char *const texts[] = {"",
                                      "[]",
                                      "{}",
                                      "{\"schema\": 1}",
                                      "{\"schema\": 1, \"findings\": {}}",
                                      "{\"schema\": 1, \"findings\": [3]}",
                                      "{\"schema\": 1, \"reports\": [null]}",
                                      "{\"schema\": \"1\", \"findings\": []}",
                                      "{\"a\": \"\\udc8"};
  for (size_t i = 0; i < COUNT_OF(texts); i++) {
    Reports reports = {0};
    Error error;
    assert_false(json_read_reports(*state, texts[i], &reports, &error));
  }
}

static void a_scan_marks_what_a_consumer_loses(void **state) {
  Report report = {.kind = REPORT_SCAN};
  VEC_PUSH(
      *state, &report.registrations,
      (ListedRegistration){
          .file = "k.a", .member = "a.o", .names = str_split(*state, "A", '|'), .registry = "R"});
  VEC_PUSH(
      *state, &report.registrations,
      (ListedRegistration){
          .file = "k.so", .names = str_split(*state, "B", '|'), .registry = "R", .kept = true});
  assert_true(
      str_starts_with(render(*state, &report, AS_TEXT, false),
                      "R: 2 registrations\n    \"A\"  k.a(a.o) *\n    \"B\"  k.so\n* lost unless"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      ARENA_TEST(an_archive_is_one_paragraph),
      ARENA_TEST(quiet_findings_print_nothing),
      ARENA_TEST(many_archives_fit_a_screen),
      ARENA_TEST(one_edit_in_many_places_takes_a_line_a_place),
      ARENA_TEST(a_shared_fix_does_not_square_the_size),
      ARENA_TEST(a_command_comes_back_byte_for_byte),
      ARENA_TEST(damage_is_not_a_clean_report),
      ARENA_TEST(a_scan_marks_what_a_consumer_loses),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
