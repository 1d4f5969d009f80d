// Runs a command and sees each program that it starts, however deep down and by whatever path.
//
// A shim on PATH or in CC would miss /usr/bin/c++, and a configure step would write the shim's path
// into the build for good. ptrace changes nothing that the build can see or keep. Only starts and
// ends of processes are reported, not system calls, so the build runs at full speed.
#ifndef REGAUDIT_CLI_TRACER_H
#define REGAUDIT_CLI_TRACER_H

#include "base/error.h"
#include "cli/supervisor.h"

#include <sys/types.h>

typedef struct Tracing {
  const Strings *argv;
  // A process has become `program`, and has not run yet. If this returns a child of ours, the
  // process is held until that child has ended; otherwise it returns 0.
  pid_t (*on_start)(void *context, pid_t id, const char *program);
  // A process of the command, or such a child, has ended with this wait status.
  void (*on_end)(void *context, pid_t id, int status);
  void *context;
} Tracing;

// Fills in the status and the signal. False, with nothing run, if this system allows no tracing.
bool trace_command(Arena *arena, const Tracing *tracing, CommandResult *outcome, Error *error);

#endif
