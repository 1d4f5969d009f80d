// Source lines and demangled names.
#include "workshop.h"

static void write_sources(Workshop *shop) {
  shell(shop, "mkdir src");
  write_text("src/r.h", "void add_first(), add_second();\n"
                        "struct First { [[gnu::always_inline]] First() { add_first(); } };\n"
                        "struct Second { [[gnu::always_inline]] Second() { add_second(); } };\n");
  write_text("src/r.cc", "#include \"r.h\"\n"
                         "static First first;\n"
                         "static Second second;\n"
                         "namespace space { int variable = 1; }\n"
                         "void function() {}\n");
}

static const char *shown(Workshop *shop, SourceLine line) {
  return line.path ? str_format(shop->arena, "%s:%u", line.path, line.line) : "none";
}

static const char *line_of_call(Workshop *shop, Object *object, const char *callee) {
  const uint32_t symbol = find_symbol(object, callee);
  for (uint32_t i = 0; i < object_contents(object)->sections.count; i++) {
    const References *references = object_references(object, i);
    VEC_EACH (reference, references)
      if (reference->symbol == symbol)
        return shown(shop, object_code_line(object, (Place){i, reference->offset}));
  }
  return "no call";
}

static const char *line_of_symbol(Workshop *shop, Object *object, const char *name) {
  return shown(shop, object_symbol_line(object, find_symbol(object, name)));
}

static void a_registration_is_on_the_line_that_declares_it(void **state) {
  Workshop *shop = *state;
  static const char *const compilers[] = {
      "gcc",
      "gcc -O2",
      "gcc -O2 -gdwarf-4 -ffunction-sections",
      "gcc -O2 -gdwarf64 -fdebug-types-section",
      "gcc -O2 -m32 -gz",
      "gcc -O2 -flto",
      "aarch64-linux-gnu-gcc -O2",
      "x86_64-w64-mingw32-gcc-posix -O2",
      "clang",
      "clang -O2 -gdwarf-2",
      "clang-19 -O2 -flto=thin",
      "clang-19 -O2 -gz=zstd -Wa,--crel,--allow-experimental-crel",
      "clang-19 -O2 --target=riscv64",
      "clang-19 -O2 --target=powerpc",
      "clang-19 -O2 --target=arm64-apple-macos12",
      "clang-19 -O2 --target=aarch64-w64-mingw32"};
  write_sources(shop);
  for (size_t i = 0; i < COUNT_OF(compilers); i++) {
    workshop_reload(shop, NULL);
    shell(shop, "%s -g -c src/r.cc; ar rcS %zu.a r.o", compilers[i], i);
    Archive *archive = loader_open(shop->loader, str_format(shop->arena, "%zu.a", i))->archive;
    Object *object = object_native(member_object(archive->members.items));
    const char *lines = str_format(
        shop->arena, "%s: %s %s %s %s", compilers[i], line_of_call(shop, object, "add_first"),
        line_of_call(shop, object, "add_second"), line_of_symbol(shop, object, "variable"),
        line_of_symbol(shop, object, "function"));
    assert_has(lines, ": src/r.cc:2 src/r.cc:3 src/r.cc:4 src/r.cc:5");
  }
}

static void a_library_has_lines_in_itself_or_in_its_debug_file(void **state) {
  Workshop *shop = *state;
  write_sources(shop);
  shell(shop, "gcc -g -fPIC -shared src/r.cc -o r.so; objcopy --only-keep-debug r.so r.debug\n"
              "objcopy --strip-debug --add-gnu-debuglink=r.debug r.so split.so\n"
              "strip r.so -o stripped.so");
  assert_string_equal(line_of_symbol(shop, open_object(shop, "r.so"), "variable"), "src/r.cc:4");
  assert_string_equal(line_of_symbol(shop, open_object(shop, "split.so"), "function"),
                      "src/r.cc:5");
  assert_string_equal(line_of_symbol(shop, open_object(shop, "stripped.so"), "function"), "none");
  shell(shop, "cp split.so stale.so; echo >>r.debug");
  workshop_reload(shop, NULL);
  assert_string_equal(line_of_symbol(shop, open_object(shop, "stale.so"), "function"), "none");
}

static void a_dll_has_lines(void **state) {
  Workshop *shop = *state;
  write_sources(shop);
  write_text("add.cc", "void add_first() {} void add_second() {}\n");
  shell(shop, "x86_64-w64-mingw32-g++-posix -g -shared src/r.cc add.cc -o r.dll");
  assert_string_equal(line_of_symbol(shop, open_object(shop, "r.dll"), "_Z8functionv"),
                      "src/r.cc:5");
}

static void a_path_opens_from_here_or_stays_as_the_compiler_had_it(void **state) {
  Workshop *shop = *state;
  write_sources(shop);
  shell(shop, "gcc -g -fdebug-prefix-map=\"$PWD\"=/sandbox/7 -c ./src/r.cc -o moved.o\n"
              "cd src; gcc -g -c r.cc");
  assert_string_equal(line_of_symbol(shop, open_object(shop, "src/r.o"), "function"), "src/r.cc:5");
  assert_string_equal(line_of_symbol(shop, open_object(shop, "moved.o"), "function"), "src/r.cc:5");
}

static void names_are_demangled(void **state) {
  const char *const name = "_ZN8Registry8RegisterEPKci";
  assert_string_equal(demangle(*state, name, DETAIL_NAME), "Registry::Register");
  assert_string_equal(demangle(*state, name, DETAIL_SIGNATURE),
                      "Registry::Register(char const*, int)");
  assert_string_equal(demangle(*state, "_ZN4core3fmt5write17h0123456789abcdefE", DETAIL_NAME),
                      "core::fmt::write");
  assert_string_equal(demangle(*state, "_RNvC7plugins4init", DETAIL_NAME), "plugins::init");
  assert_string_equal(demangle(*state, "_RNtC0_1f", DETAIL_NAME), "::f"); // a crate without a name
  assert_string_equal(demangle(*state, "i", DETAIL_NAME), "i");
  assert_string_equal(demangle(*state, "_Zbroken", DETAIL_NAME), "_Zbroken");
}

// Each parameter is a template of the one before, twice.
static void a_name_that_doubles_at_each_step_stays_mangled(void **state) {
  const char *name = "_Z1f1AIiiE";
  for (const char *digit = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *digit; digit++)
    name = str_format(*state, "%sS_IS%c_S%c_E", name, *digit, *digit);
  assert_string_equal(demangle(*state, name, DETAIL_SIGNATURE), name);
  assert_string_equal(demangle(*state, name, DETAIL_NAME), "f");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      WORKSHOP_TEST(a_registration_is_on_the_line_that_declares_it),
      WORKSHOP_TEST(a_library_has_lines_in_itself_or_in_its_debug_file),
      WORKSHOP_TEST(a_dll_has_lines),
      WORKSHOP_TEST(a_path_opens_from_here_or_stays_as_the_compiler_had_it),
      ARENA_TEST(names_are_demangled),
      ARENA_TEST(a_name_that_doubles_at_each_step_stays_mangled),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
