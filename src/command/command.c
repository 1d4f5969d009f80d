// Hands a linker's words to the reader of that linker's dialect.
#include "command/command.h"

#include "command/darwin/darwin.h"
#include "command/gnu/gnu.h"
#include "command/msvc/msvc.h"

const Command *command_parse(Arena *arena, const Linker *linker, const Words *words) {
  return command_parse_after(arena, linker, words, NULL);
}

const Command *command_parse_after(Arena *arena, const Linker *linker, const Words *words,
                                   const Command *earlier) {
  Command *command = ARENA_NEW(arena, Command);
  *command = (Command){
      .linker = *linker, .words = *words, .problems = {.arena = arena}, .earlier = earlier};
  switch (linker->kind) {
  case LINKER_BFD:
  case LINKER_GOLD:
  case LINKER_LLD:
  case LINKER_MOLD:
  case LINKER_MINGW_BFD:
  case LINKER_MINGW_LLD:
    gnu_parse(arena, command);
    break;
  case LINKER_LD64:
  case LINKER_LD64_LLD:
    darwin_parse(arena, command);
    break;
  case LINKER_LLD_LINK:
    msvc_parse(arena, command);
    break;
  }
  budget_report(&command->budget, &command->problems);
  return command;
}
