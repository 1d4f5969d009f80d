// A temporary folder that also goes when this process crashes or is killed.
#ifndef REGAUDIT_BASE_SCRATCH_H
#define REGAUDIT_BASE_SCRATCH_H

#include "base/error.h"

#include <sys/types.h>

typedef struct Scratch {
  const char *folder;
  pid_t janitor;
  int lifeline;
} Scratch;

// NULL on failure.
Scratch *scratch_open(Arena *arena, Error *error);

// Returns once the folder is gone. `scratch` may be NULL.
void scratch_close(Scratch *scratch);

// The folder alone, for a caller that outlives whatever uses it. NULL on failure.
const char *scratch_make_folder(Arena *arena, Error *error);
void scratch_remove_folder(const char *folder);

#endif
