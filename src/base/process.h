// Child processes whose output regaudit reads: a driver asked for its plan, a compiler asked to
// convert a member. They are never run through a shell.
#ifndef REGAUDIT_BASE_PROCESS_H
#define REGAUDIT_BASE_PROCESS_H

#include "base/error.h"
#include "base/str.h"

#include <sys/types.h>

typedef struct Process {
  pid_t id;
  int output; // its standard output and standard error, together
} Process;

typedef struct ProcessResult {
  int status; // the exit status, or 128 plus the signal
  const char *output;
} ProcessResult;

// Starts argv[0] from PATH, with no input and with messages in the C locale.
bool process_start(Arena *arena, const Strings *argv, Process *process, Error *error);
bool process_finish(Arena *arena, Process *process, ProcessResult *result, Error *error);

// Both steps. True whenever the program ran, whatever its status.
bool process_run(Arena *arena, const Strings *argv, ProcessResult *result, Error *error);

// The same in another folder, with its standard error kept apart in `messages`.
bool process_run_in(Arena *arena, const char *folder, const Strings *argv, ProcessResult *result,
                    const char **messages, Error *error);

// The line of a failed command's output that says most.
const char *process_complaint(Arena *arena, const char *output);

// How many children to run at once: `jobs`, or one a processor if that is 0.
size_t process_job_count(unsigned jobs);

// The file that execvp() would run for `name`, or NULL.
const char *process_find_program(Arena *arena, const char *name);

#endif
