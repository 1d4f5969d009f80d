// Questions to a compiler driver: what would you run, and which linker is that?
#ifndef REGAUDIT_COMMAND_DRIVER_PROBE_H
#define REGAUDIT_COMMAND_DRIVER_PROBE_H

#include "command/driver/line.h"

// The probe's stand-ins start with this. They go on with "start" or "end", around the user's
// inputs, or with "FIRST-LAST" for a run of items that the driver need not see.
#define MARKER "--regaudit-marker="

typedef struct Answer {
  Linker linker;
  Strings words; // the linker's, with markers
} Answer;

// The launcher, the driver and its own options, without those that would write a file.
// With `linker`, that one is chosen in place of the line's.
Strings probe_options(Arena *arena, const Line *line, const char *linker);

// Whether a program of unknown name answers as gcc or clang do.
bool probe_is_driver(Arena *arena, const Line *line);

// `linker` is as for probe_options().
bool probe_link(Arena *arena, const Line *line, const char *linker, Answer *answer, Error *error);

// The linker that the driver would run for -fuse-ld=NAME; false if it has none.
bool probe_linker(Arena *arena, const Line *line, const char *name, Linker *linker);

#endif
