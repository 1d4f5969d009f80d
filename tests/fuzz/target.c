// The table of targets, and what they share.
#include "target.h"

#include "report/draft.h"
#include "report/json.h"

#include <fcntl.h>
#include <unistd.h>

// The binary formats share a function, since the loader chooses the reader. Each has its own seeds.
static const struct {
  const char *name;
  FuzzTarget *target;
} targets[] = {
    {"archive", fuzz_binary},    {"elf", fuzz_binary},        {"dwarf", fuzz_binary},
    {"lto", fuzz_binary},        {"macho", fuzz_binary},      {"tbd", fuzz_binary},
    {"coff", fuzz_binary},       {"audit", fuzz_audit},       {"script", fuzz_script},
    {"response", fuzz_response}, {"baseline", fuzz_baseline}, {"cpu", fuzz_cpu},
    {"report", fuzz_report},     {"owners", fuzz_owners},     {"symbol", fuzz_symbol},
    {"emulator", fuzz_emulator},
};

FuzzTarget *target_prepare(const char *name) {
  setenv("PATH", "/nonexistent", 1);
  setenv("MAKELEVEL", "1", 1); // so that a Makefile is read
  unsetenv("HOME");
  unsetenv("XDG_CACHE_HOME");
  for (size_t i = 0; i < COUNT_OF(targets); i++)
    if (str_equal(name, targets[i].name))
      return targets[i].target;
  fprintf(stderr, "there is no target called %s\n", name ? name : "that");
  exit(2);
}

void target_run(FuzzTarget *target, Bytes input) {
  Arena *arena = arena_create();
  target(arena, input);
  arena_free(arena);
}

const char *target_file(const char *name, Bytes input) {
  const int descriptor = open(name, O_WRONLY | O_CREAT, 0600);
  REQUIRE(write(descriptor, input.data, input.size) == (ssize_t)input.size);
  REQUIRE(ftruncate(descriptor, (off_t)input.size) == 0 && close(descriptor) == 0);
  return name;
}

const Command *target_command(Arena *arena, LinkerKind kind, const Strings *arguments) {
  const bool gnu = kind == LINKER_BFD || kind == LINKER_MOLD || kind == LINKER_MINGW_BFD;
  Linker *linker = ARENA_NEW(arena, Linker);
  *linker = (Linker){kind, "linker", "", gnu ? 2 : 19, 40, NULL, true, NULL};
  Words *words = ARENA_NEW(arena, Words);
  // Otherwise each missing library would cost an attempt to ask the linker for its own folders.
  if (kind == LINKER_BFD || kind == LINKER_GOLD || kind == LINKER_MINGW_BFD)
    VEC_PUSH(arena, words, (Word){"-nostdlib", ORIGIN_DRIVER});
  VEC_EACH (argument, arguments)
    VEC_PUSH(arena, words, (Word){*argument, ORIGIN_USER});
  return command_parse(arena, linker, words);
}

void target_write(Arena *arena, const Document *document, ReportFormat format) {
  Draft draft;
  document_write(arena, document, format, (Style){.verbose = true}, draft_open(&draft));
  const Bytes text = draft_close(arena, &draft);
  REQUIRE(!memchr(text.data, '\033', text.size));
  if (format == AS_JSON || format == AS_SARIF) {
    Error error;
    json_t *value = json_parse(arena, (const char *)text.data, &error);
    REQUIRE(value);
    json_decref(value);
  }
}
