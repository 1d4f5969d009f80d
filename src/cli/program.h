// The PROGRAM of `check` and `why`, and the modules that it opens.
#ifndef REGAUDIT_CLI_PROGRAM_H
#define REGAUDIT_CLI_PROGRAM_H

#include "cli/options.h"

// The file that the user means: one of that name, else a command on PATH, and in place of
// libtool's script or a version manager's the program behind it.
const char *program_locate(Arena *arena, const char *name);

// The linked program at `path`, with its libraries and modules, in a loader of its own. NULL,
// after complaining, if it or a module is not what it has to be.
Link *program_open(Arena *arena, const Options *options, const char *path);

// Complain and are false if a module is missing, or could never be loaded into this program.
bool modules_exist(const Options *options);
bool modules_fit(const Options *options, Link *link);

#endif
