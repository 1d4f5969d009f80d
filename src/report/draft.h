// A stream that writes to memory.
#ifndef REGAUDIT_REPORT_DRAFT_H
#define REGAUDIT_REPORT_DRAFT_H

#include "base/arena.h"
#include "base/bytes.h"

#include <stdio.h>

// Must stay where it is between draft_open() and draft_close().
typedef struct Draft {
  FILE *stream;
  char *data;
  size_t size;
} Draft;

FILE *draft_open(Draft *draft);

// A NUL follows the last byte.
Bytes draft_close(Arena *arena, Draft *draft);

#endif
