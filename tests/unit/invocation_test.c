// What can be told of a command without running anything.
#include "unit.h"

#include "command/driver/identity.h"
#include "command/invocation.h"

static bool may_link(Arena *arena, const char *command) {
  const Strings argv = quoting_gnu(arena, command);
  Error error;
  return invocation_read(arena, &argv, &error)->may_link;
}

static void links_are_recognised(void **state) {
  static const char *const commands[] = {
      "gcc main.o",
      "cc -MD -MF x.d main.c -o app",
      "aarch64-linux-gnu-g++-12 a.o -Xlinker -E -Wl,-S",
      "clang -v -lmain",
      "gcc -o -c a.o",
      "ccache distcc gcc a.o",
      "env -u A B=c nice -n 5 timeout 10 sccache c++ a.o",
      "mold -run g++ a.o",
      "ld -E -S -M a.o",
      "ld.lld -V a.o",
      "lld-link /out:a.exe a.obj",
      "./mystery -E a.o libb.so.1",
      "bash wrapper.sh a.o -o app",
      "sh -c 'cc a.o -o app'",
      "test-cc a.o",
  };
  for (size_t i = 0; i < COUNT_OF(commands); i++)
    if (!may_link(*state, commands[i]))
      fail_msg("is a link: %s", commands[i]);
}

static void other_commands_are_not(void **state) {
  static const char *const commands[] = {
      "gcc -c a.c -o a.o",
      "g++ -E a.cc",
      "cc -S a.c",
      "cc -MM a.c",
      "clang -fsyntax-only a.c",
      "gcc --version",
      "g++ -V",
      "gcc -v",
      "gcc -print-file-name=libc.a",
      "gcc -Wl,--version a.o",
      "g++ all.h -o all.h.gch",
      "g++ -x c++-header all -o all.gch",
      "gcc -include a.o -I b.o",
      "ccache gcc -c a.c",
      "ccache -s",
      "env",
      "env A=b",
      "ld --version a.o",
      "ld -m elf_x86_64 -V",
      "ar rcs liba.a a.o",
      "x86_64-linux-gnu-gcc-ar-12 rcs liba.a a.o",
      "libtool -static -o liba.a a.o",
      "./mystery -E a.c -o a.i",
      "sh -c 'exit 3'",
      "sh -c 'cc -c a.c -o a.o'",
      "true",
  };
  for (size_t i = 0; i < COUNT_OF(commands); i++)
    if (may_link(*state, commands[i]))
      fail_msg("is no link: %s", commands[i]);
}

static void response_files_are_split_as_gcc_does(void **state) {
  const Strings words = quoting_gnu(*state, " a\\ b\t'c \"d'\r\n\"e\nf\"g '' \\\\ 'open");
  assert_string_equal(strings_join(*state, &words, "|"), "a b|c \"d|e\nfg||\\|open");
}

static void version_lines_name_their_linker(void **state) {
  static const struct {
    const char *output;
    LinkerKind kind;
    const char *version;
  } rows[] = {
      {"GNU ld (GNU Binutils for Debian) 2.40\n", LINKER_BFD, "2.40"},
      {"GNU ld version 2.35.2-42.el9\n", LINKER_BFD, "2.35.2-42.el9"},
      {"GNU gold (GNU Binutils for Debian 2.40) 1.16\n", LINKER_GOLD, "1.16"},
      {"/opt/mold 3/ld --version\nDebian LLD 14.0.6 (compatible with GNU linkers)", LINKER_LLD,
       "14.0.6"},
      {"mold 2.40.4 (0123abc; compatible with GNU ld)\n", LINKER_MOLD, "2.40.4"},
      {"@(#)PROGRAM:ld  PROJECT:ld64-956.6\n", LINKER_LD64, "956.6"},
  };
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    const Linker linker = linker_from_output(*state, "ld", rows[i].output);
    assert_true(linker.recognised);
    assert_int_equal(linker.kind, rows[i].kind);
    assert_string_equal(linker.version, rows[i].version);
  }
  const Linker other = linker_from_output(*state, "wild", "Wild 0.5 (compatible with GNU linkers)");
  assert_false(other.recognised);
  assert_int_equal(other.kind, LINKER_LLD);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      ARENA_TEST(links_are_recognised),
      ARENA_TEST(other_commands_are_not),
      ARENA_TEST(response_files_are_split_as_gcc_does),
      ARENA_TEST(version_lines_name_their_linker),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
