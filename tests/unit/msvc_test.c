// Microsoft's spellings: words, options and mangled names.
#include "unit.h"

#include "base/windows_words.h"
#include "command/msvc/foreign.h"
#include "command/msvc/msvc.h"
#include "object/describe.h"

#include <string.h>

static const char *split(Arena *arena, const char *text) {
  const Strings words = msvc_split(arena, text);
  return strings_join(arena, &words, "|");
}

static void words_are_split_as_on_windows(void **state) {
  assert_string_equal(split(*state, " a\tb\r\n c "), "a|b|c");
  assert_string_equal(split(*state, "/LIBPATH:\"C:\\Program Files\\x\" it's"),
                      "/LIBPATH:C:\\Program Files\\x|it's");
  assert_string_equal(split(*state, "a\\\\\"b c\" d\\\"e \"f\"\"g\" \"\" \"open"),
                      "a\\b c|d\"e|f\"g||open");
  assert_string_equal(split(*state, "\\\\server\\share\\"), "\\\\server\\share\\");
}

static const Command *parse(Arena *arena, const char *line) {
  const Strings texts = msvc_split(arena, line);
  Words words = {0};
  VEC_EACH (text, &texts)
    VEC_PUSH(arena, &words, (Word){*text, ORIGIN_USER});
  return command_parse(arena, &(Linker){.kind = LINKER_LLD_LINK, .name = "lld-link"}, &words);
}

static void collection_is_the_default_without_debug(void **state) {
  assert_true(parse(*state, "/nologo")->gc_sections);
  assert_false(parse(*state, "-Debug:FULL")->gc_sections);
  assert_true(parse(*state, "/DEBUG:none")->gc_sections);
  assert_true(parse(*state, "/OPT:icf,Ref /debug")->gc_sections);
  assert_false(parse(*state, "/opt:ref /OPT:NOREF")->gc_sections);
}

static void options_are_read_in_any_case(void **state) {
  const Command *command =
      parse(*state, "/Dll -OUT:x.dll /include:a /EXPORT:b=c,DATA /export:d=e.f "
                    "/NODEFAULTLIB:libcmt /no/such.obj");
  assert_int_equal(command->output_kind, OUTPUT_SHARED);
  assert_string_equal(command->output, "x.dll");
  assert_string_equal(strings_join(*state, &command->msvc->included, " "), "a");
  assert_string_equal(strings_join(*state, &command->msvc->exported, " "), "c");
  assert_false(command->msvc->no_default_libraries);
  assert_int_equal(command->problems.list.count, 1);
  assert_string_equal(command->problems.list.items[0].file, "/no/such.obj");
}

static const char *translate(Arena *arena, const char *word) {
  const ForeignFlag flag = msvc_foreign_flag(arena, word);
  return flag.native ? strings_join(arena, &flag.replacement, " ") : "native";
}

static void foreign_flags_are_translated(void **state) {
  assert_string_equal(translate(*state, "--whole-archive"), "");
  assert_string_equal(translate(*state, "-Wl,--whole-archive,a.lib,--no-whole-archive,b.lib"),
                      "/WHOLEARCHIVE:a.lib b.lib");
  assert_string_equal(translate(*state, "-Wl,-force_load,a.lib"), "/WHOLEARCHIVE:a.lib");
  assert_string_equal(translate(*state, "--undefined=f"), "/INCLUDE:f");
  assert_string_equal(translate(*state, "-wholearchive:a.lib"), "native");
  assert_string_equal(translate(*state, "whole-archive"), "native");
}

static void names_are_demangled(void **state) {
  static const char *const names[][2] = {
      {"?add@Registry@@QEAAXPEBDP6APEAUBase@@XZ@Z", "Registry::add"},
      {"??0?$Reg@UFoo@ns@@@ns@@QEAA@PEBD@Z", "ns::Reg<ns::Foo>::Reg"},
      {"??1Foo@ns@@UEAA@XZ", "ns::Foo::~Foo"},
      {"??_7Foo@ns@@6B@", "vtable for ns::Foo"},
      {"??_R0?AUFoo@ns@@@8", "typeinfo for ns::Foo"},
      {"?r@?1??get@Registry@@SAAEAU2@XZ@4U2@A", "Registry::get()::r"},
      {"??__Einl@ns@@YAXXZ", "dynamic initializer for ns::inl"},
      {"??__E?r@?$Auto@UFoo@ns@@@ns@@2U?$Reg@UFoo@ns@@@2@A@@YAXXZ",
       "dynamic initializer for ns::Auto<ns::Foo>::r"},
      {"?f@?A0x1234ABCD@@YAXXZ", "(anonymous namespace)::f"},
      {"??$make@$0BA@V?$vector@H@std@@@@YAXXZ", "make<16, std::vector<int> >"},
      {"??AMap@@QEAAAEAHH@Z", "Map::operator[]"},
      {"??BHandle@@QEBA_NXZ", "Handle::operator bool"},
      {"?cut@Short", "?cut@Short"},
      {"?f@5@YAXXZ", "?f@5@YAXXZ"}};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    assert_string_equal(demangle(*state, names[i][0], DETAIL_NAME), names[i][1]);
  assert_string_equal(demangle(*state, names[0][0], DETAIL_SIGNATURE),
                      "Registry::add(char const*, Base* (*)())");
}

static void endless_names_stay_mangled(void **state) {
  static const char *const pieces[] = {"PEA", "V?$t@", "P6AX", "V?$t@$1?f@?1?"};
  for (size_t i = 0; i < COUNT_OF(pieces); i++) {
    Strings parts = {0};
    VEC_PUSH(*state, &parts, "?v@@3");
    for (int repeat = 0; repeat < 100000; repeat++)
      VEC_PUSH(*state, &parts, pieces[i]);
    const char *name = strings_join(*state, &parts, "");
    assert_ptr_equal(demangle(*state, name, DETAIL_NAME), name);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {ARENA_TEST(words_are_split_as_on_windows),
                                     ARENA_TEST(collection_is_the_default_without_debug),
                                     ARENA_TEST(options_are_read_in_any_case),
                                     ARENA_TEST(foreign_flags_are_translated),
                                     ARENA_TEST(names_are_demangled),
                                     ARENA_TEST(endless_names_stay_mangled)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
