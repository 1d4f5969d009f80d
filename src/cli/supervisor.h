// Runs the user's command and the audit side by side, each in a process of its own. The process
// that the build system started reads no input file, so nothing in one can make it fail.
#ifndef REGAUDIT_CLI_SUPERVISOR_H
#define REGAUDIT_CLI_SUPERVISOR_H

#include "base/bytes.h"
#include "base/str.h"

typedef struct Supervision {
  const Strings *argv; // NULL to run only the audit
  // Writes strings, each with its NUL, to `channel`. NULL to run only the command.
  void (*audit)(void *context, int channel, int notices);
  void *context;
  unsigned timeout; // seconds that the audit may go on after the command
  bool verbose;     // lets the audit use stderr
} Supervision;

typedef struct CommandResult {
  int status;                // of the command, or 128 plus `signal_number`
  int signal_number;         // what killed the command or interrupted the whole, or 0
  bool interrupted;          // there is then no answer
  Bytes answer;              // as far as the audit got
  const char *audit_failure; // why it did not finish, or NULL
} CommandResult;

// For the audit: waits for the command to end. False if it failed, or if none is run.
bool supervised_command_succeeds(int notices);

// When this returns, no child and no temporary file is left.
CommandResult supervise(Arena *arena, const Supervision *supervision);

// Complains that `program` cannot be run, and returns 126 or 127 as a shell does.
int refuse_command(const char *program, int cause);

// Becomes the command, or else refuses it.
int become_command(Arena *arena, const Strings *argv);

// Ends this process as the command ended, if that was by a signal; else returns its status.
int pass_on(const CommandResult *outcome);

#endif
