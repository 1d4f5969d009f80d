// What the parts of the Darwin command reader share. Nothing outside this folder includes it.
#ifndef REGAUDIT_COMMAND_DARWIN_READER_H
#define REGAUDIT_COMMAND_DARWIN_READER_H

#include "command/darwin/darwin.h"

typedef struct DarwinReader {
  Arena *arena;
  Command *command;
  DarwinOptions *options;
  uint32_t lazy_range; // the open --start-lib, or 0
  uint32_t lazy_ranges;
} DarwinReader;

// Acts on an option that holds for the whole line.
void darwin_apply_setting(DarwinReader *reader, const DarwinFlag *flag);

// Works out what depends on several options, once all have been applied.
void darwin_finish_settings(DarwinReader *reader);

// Turns the -L and -F options into the folders that are searched.
void darwin_settle_folders(DarwinReader *reader);

// The lines of a file that an option names; none, with a problem recorded, if it cannot be read.
Strings darwin_read_lines(DarwinReader *reader, const char *path);

#endif
