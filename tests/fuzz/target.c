// The table of targets, and what they share.
#include "target.h"

#include <fcntl.h>
#include <unistd.h>

// The binary formats share a function, since the loader chooses the reader. Each has its own seeds.
static const struct {
  const char *name;
  Target *target;
} targets[] = {
    {"archive", fuzz_binary},    {"elf", fuzz_binary},        {"dwarf", fuzz_binary},
    {"lto", fuzz_binary},        {"macho", fuzz_binary},      {"tbd", fuzz_binary},
    {"coff", fuzz_binary},       {"audit", fuzz_audit},       {"script", fuzz_script},
    {"response", fuzz_response}, {"baseline", fuzz_baseline}, {"cpu", fuzz_cpu},
    {"report", fuzz_report},     {"owners", fuzz_owners},
};

Target *target_prepare(const char *name) {
  setenv("PATH", "/nonexistent", 1);
  unsetenv("HOME");
  unsetenv("XDG_CACHE_HOME");
  for (size_t i = 0; i < COUNT_OF(targets); i++)
    if (str_equal(name, targets[i].name))
      return targets[i].target;
  fprintf(stderr, "there is no target called %s\n", name ? name : "that");
  exit(2);
}

void target_run(Target *target, Bytes input) {
  Arena *arena = arena_create();
  target(arena, input);
  arena_free(arena);
}

const char *target_file(Bytes input) {
  const int descriptor = open("input", O_WRONLY | O_CREAT, 0600);
  REQUIRE(write(descriptor, input.data, input.size) == (ssize_t)input.size);
  REQUIRE(ftruncate(descriptor, (off_t)input.size) == 0 && close(descriptor) == 0);
  return "input";
}

const Command *target_command(Arena *arena, LinkerKind kind, const Strings *arguments) {
  const bool gnu = kind == LINKER_BFD || kind == LINKER_MOLD || kind == LINKER_MINGW_BFD;
  Linker *linker = ARENA_NEW(arena, Linker);
  *linker = (Linker){kind, "linker", "", gnu ? 2 : 19, 40, NULL, true};
  Words *words = ARENA_NEW(arena, Words);
  // Otherwise each missing library would cost an attempt to ask the linker for its own folders.
  if (kind == LINKER_BFD || kind == LINKER_GOLD || kind == LINKER_MINGW_BFD)
    VEC_PUSH(arena, words, (Word){"-nostdlib", ORIGIN_DRIVER});
  VEC_EACH (argument, arguments)
    VEC_PUSH(arena, words, (Word){*argument, ORIGIN_USER});
  return command_parse(arena, linker, words);
}
