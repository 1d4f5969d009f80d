// gcc names only collect2, which then searches for the linker. To ask it takes as long as a small
// link, so its answer is kept for as long as that search would meet the same programs.
#ifndef REGAUDIT_COMMAND_DRIVER_COLLECT2_H
#define REGAUDIT_COMMAND_DRIVER_COLLECT2_H

#include "command/driver/line.h"

typedef struct Collect2 {
  const char *key;    // all that the search depends on; NULL if that cannot be known
  Strings candidates; // the programs that it may choose
} Collect2;

// False if the driver may give collect2 another PATH than ours, as a script or a launcher can.
bool collect2_is_foreseeable(Arena *arena, const Line *line);

// `plan` is what the driver printed for -###, and `link` is collect2's command in it. `choices`
// are its -fuse-ld= words, which the question must have too.
Collect2 collect2_survey(Arena *arena, const Line *line, const char *plan, const Strings *link,
                         const Strings *choices);

// False unless both the program and its version are remembered.
bool collect2_recall(Arena *arena, const Collect2 *collect2, Linker *linker);

// `output` is where `linker` was read from.
void collect2_remember(Arena *arena, const Collect2 *collect2, const Linker *linker,
                       const char *output);

#endif
