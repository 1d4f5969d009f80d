// What is called a compiler is often a script, and does more than it is asked: after `gcc "$@"` it
// strips the output, splits off its debug information or removes the objects. It does so after
// `gcc -###` too. So a question names none of the user's files, only stand-ins in a temporary
// folder, which keep the file's own name:
//
//   asked     cc -### /tmp/regaudit-Ab/0/main.o -o /tmp/regaudit-Ab/1/app
//   answered  ld /tmp/regaudit-Ab/0/main.o -Map /tmp/regaudit-Ab/1/app.map
//   restored  ld obj/main.o -Map bin/app.map
#ifndef REGAUDIT_COMMAND_DRIVER_STAND_IN_H
#define REGAUDIT_COMMAND_DRIVER_STAND_IN_H

#include "command/driver/line.h"

typedef struct StandIns {
  Arena *arena;
  const char *root;
  bool exists;     // if not, no file can be made below `root`, by us or by the driver
  Strings folders; // what root/0/, root/1/ and so on stand for, each with its slash
} StandIns;

StandIns stand_ins_open(Arena *arena, const Line *line);
void stand_ins_close(const StandIns *stand_ins);

// For a file that the driver would write, and for one that it must find.
const char *stand_in_for_output(StandIns *stand_ins, const char *path);
const char *stand_in_for_input(StandIns *stand_ins, const char *path);

// As item_append(), with a stand-in for each file that the item names.
void stand_ins_append(StandIns *stand_ins, const Line *line, const Item *item, Strings *out);

// `word` as it would be had the driver seen the real files.
const char *stand_ins_restore(const StandIns *stand_ins, const char *word);

#endif
