// What reading one command may cost. Files that name each other twice over can stand for any amount
// of text, so the limits apply to all of them together, each counted whenever it is read.
#ifndef REGAUDIT_COMMAND_BUDGET_H
#define REGAUDIT_COMMAND_BUDGET_H

#include "base/error.h"

// A zeroed one has all to spend. Once a limit is passed, every request is refused at once.
typedef struct Budget {
  size_t files;
  size_t bytes;
  size_t words;
  size_t paths;
  Map mentions;
  const char *culprit; // the file or library at which a limit was passed, or NULL
  Error excess;        // which limit
} Budget;

// The text of a response file, script or list. NULL, with the cause, if it is unreadable or past a
// limit. A pipe is refused, since the command would miss what is read from it here.
const char *budget_read(Budget *budget, Arena *arena, const char *path, Error *error);

// Whether the search for `name` may try that many more paths.
bool budget_search(Budget *budget, const char *name, size_t paths);

// Whether the line may name this input once more; `whole` if that links all of it again.
bool budget_mention(Budget *budget, Arena *arena, const char *path, bool whole);

// Records the limit that was passed, if any was. Returns whether one was.
bool budget_report(const Budget *budget, Problems *problems);

#endif
