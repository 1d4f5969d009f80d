// The .tbd stubs of each version, and the reading of a Darwin line.
#include "unit.h"

#include "command/darwin/darwin.h"
#include "object/loader.h"

// The stub's exports for arm64, sorted, with "?" after a weak one; then the libraries to look for.
static const char *summary(Arena *arena, const char *text) {
  Loader *loader = loader_create(&(LoaderOptions){.architecture = "arm64"});
  const File *file =
      loader_open_bytes(loader, "libx.tbd", (Bytes){(const uint8_t *)text, strlen(text)});
  assert_int_equal(file->kind, FILE_OBJECT);
  assert_string_equal(file->object->dynamic.soname, "@rpath/libx.dylib");
  Strings words = {0};
  VEC_EACH (global, object_globals(file->object))
    VEC_PUSH(arena, &words,
             str_format(arena, "%s%s", names_text(loader_names(loader), global->name),
                        global->binding == BINDING_WEAK ? "?" : ""));
  strings_sort_unique(&words);
  strings_append(arena, &words, &file->object->dynamic.reexported);
  const char *joined = strings_join(arena, &words, " ");
  loader_free(loader);
  return joined;
}

static void version_2_has_underscores_before_classes(void **state) {
  assert_string_equal(summary(*state, "--- !tapi-tbd-v2\r\n"
                                      "archs: [ armv7, arm64 ]\r\n"
                                      "install-name: '@rpath/libx.dylib' # a comment\r\n"
                                      "exports:\r\n"
                                      "  - archs: [ armv7 ]\r\n"
                                      "    symbols: [ _old ]\r\n"
                                      "  - archs: [ armv7, arm64 ]\r\n"
                                      "    re-exports: [ /usr/lib/liby.dylib ]\r\n"
                                      "    objc-classes: [ _K ]\r\n"
                                      "    weak-def-symbols: [ _w ]\r\n"
                                      "undefineds:\r\n"
                                      "  - archs: [ arm64 ]\r\n"
                                      "    symbols: [ _wanted ]\r\n"
                                      "...\r\n"),
                      "_OBJC_CLASS_$_K _OBJC_METACLASS_$_K _w? /usr/lib/liby.dylib");
}

static void version_4_describes_what_it_reexports(void **state) {
  assert_string_equal(summary(*state, "--- !tapi-tbd\n"
                                      "tbd-version: 4\n"
                                      "targets: [ x86_64-macos, arm64e-macos ]\n"
                                      "install-name: \"@rpath/libx.dylib\"\n"
                                      "reexported-libraries:\n"
                                      "  - targets: [ arm64e-macos ]\n"
                                      "    libraries: [ '/inner', '/outer' ]\n"
                                      "exports:\n"
                                      "  - symbols:\n"
                                      "      - _a\n"
                                      "      - 'it''s'\n"
                                      "    targets: [ arm64e-macos ]\n"
                                      "--- !tapi-tbd\n"
                                      "targets: [ arm64e-macos ]\n"
                                      "install-name: /inner\n"
                                      "exports:\n"
                                      "  - targets: [ arm64e-macos ]\n"
                                      "    symbols: [ _b,\n"
                                      "               '_c$1' ]\n"
                                      "...\n"),
                      "_a _b _c$1 it's /outer");
}

static void version_5_is_json(void **state) {
  assert_string_equal(
      summary(*state,
              "{\"tapi_tbd_version\": 5, \"main_library\": {"
              "\"target_info\": [{\"target\": \"x86_64-macos\"}, {\"target\": \"arm64-macos\"}],"
              "\"install_names\": [{\"name\": \"@rpath/libx.dylib\"}],"
              "\"exported_symbols\": ["
              "{\"text\": {\"global\": [\"_f\"], \"weak\": [\"_w\"]}},"
              "{\"targets\": [\"x86_64-macos\"], \"data\": {\"global\": [\"_intel\"]}}]}}"),
      "_f _w?");
}

static const Command *parse(Arena *arena, LinkerKind kind, const char *line) {
  const Strings texts = str_split(arena, line, ' ');
  Words words = {0};
  VEC_EACH (text, &texts)
    VEC_PUSH(arena, &words, (Word){*text, ORIGIN_USER});
  return command_parse(arena, &(Linker){.kind = kind, .name = "ld64"}, &words);
}

static void the_arguments_of_options_are_no_inputs(void **state) {
  const Command *command =
      parse(*state, LINKER_LD64,
            "-lto_library lto -platform_version ios 15.0 17.0 -sectcreate a b c -arch arm64 m.o "
            "-force_load x.a -dependency_info d -o app");
  assert_int_equal(command->problems.list.count, 0);
  assert_int_equal(command->inputs.count, 2);
  assert_string_equal(command->inputs.items[1].path, "x.a");
  assert_true(command->inputs.items[1].whole_archive);
  assert_int_equal(command->inputs.items[1].words.count, 2);
  assert_string_equal(command->architecture, "arm64");
}

static void only_lld_obeys_noall_load(void **state) {
  assert_true(parse(*state, LINKER_LD64, "-all_load -noall_load")->darwin->all_load);
  assert_false(parse(*state, LINKER_LD64_LLD, "-all_load -noall_load")->darwin->all_load);
}

static bool has_offsets(Arena *arena, const char *line) {
  return darwin_uses_init_offsets(parse(arena, LINKER_LD64, line));
}

static void offsets_start_with_a_version_of_each_system(void **state) {
  assert_false(has_offsets(*state, "-arch x86_64 -platform_version macos 12.0 14.0"));
  assert_true(has_offsets(*state, "-arch x86_64 -macosx_version_min 12.0 -dylib"));
  assert_false(has_offsets(*state, "-arch arm64 -platform_version ios 13.3 17.0"));
  assert_true(has_offsets(*state, "-arch arm64 -platform_version ios 13.4 17.0"));
  assert_false(has_offsets(*state, "-platform_version macos 14.0 14.0 -undefined dynamic_lookup"));
}

int main(void) {
  const struct CMUnitTest tests[] = {ARENA_TEST(version_2_has_underscores_before_classes),
                                     ARENA_TEST(version_4_describes_what_it_reexports),
                                     ARENA_TEST(version_5_is_json),
                                     ARENA_TEST(the_arguments_of_options_are_no_inputs),
                                     ARENA_TEST(only_lld_obeys_noall_load),
                                     ARENA_TEST(offsets_start_with_a_version_of_each_system)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
