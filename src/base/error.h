// Two ways to say that something went wrong. An Error stops the work at hand and travels up to
// the caller. A Problem is something the audit could not understand but can go on without: it is
// recorded, and ends up as an incomplete-audit warning.
#ifndef REGAUDIT_BASE_ERROR_H
#define REGAUDIT_BASE_ERROR_H

#include "base/map.h"
#include "base/vec.h"

#include <stdbool.h>

typedef struct Error {
  char message[1024];
} Error;

void error_format(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

static inline bool error_result(void) {
  return false;
}

// Gives false, so that a failing function can end in `return error_set(...)`. As a macro, it lets
// the static analyzer see that too.
#define error_set(...) (error_format(__VA_ARGS__), error_result())

typedef struct Problem {
  const char *file;    // the file or option concerned
  const char *member;  // NULL unless it is inside an archive
  const char *message; // the cause, without the file's name
} Problem;

typedef struct Problems {
  Arena *arena;
  VEC(Problem) list;
  VEC(Problem) notes; // what was left out as a matter of course
  Map seen;
  bool past_limit; // one of them is that the work was given up
} Problems;

// Copies its strings. It ignores an exact repeat, and all past a limit, as the last one then says.
void problems_add(Problems *problems, const char *file, const char *member, const char *format, ...)
    PRINTF_LIKE(4, 5);

// For something that is met only once. The strings must last as long as `problems`.
void problems_note(Problems *problems, const char *file, const char *member, const char *message);

#endif
