// One line on a terminal that says how far a long command has come. A short one never shows it.
#ifndef REGAUDIT_CLI_PROGRESS_H
#define REGAUDIT_CLI_PROGRESS_H

#include "base/arena.h"

#include <stdbool.h>
#include <time.h>

typedef struct Progress {
  Arena *arena;
  bool on_terminal;
  bool is_shown;
  struct timespec start;
} Progress;

Progress progress_start(Arena *arena);

// "auditing 3/200 app". `done` counts those before this one.
void progress_show(Progress *progress, const char *doing, size_t done, size_t total,
                   const char *path);

void progress_clear(Progress *progress);

#endif
