// Hands a linker's words to the reader of that linker's dialect.
#include "command/command.h"

const Command *command_parse(Arena *arena, const Linker *linker, const Words *words) {
  Command *command = ARENA_NEW(arena, Command);
  *command = (Command){.linker = *linker, .words = *words, .problems = {.arena = arena}};
  switch (linker->kind) {
  default:
    problems_add(&command->problems, linker->name, NULL, "this linker's options are not modelled");
    break;
  }
  return command;
}
