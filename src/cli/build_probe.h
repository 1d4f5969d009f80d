// A build system finds out what the toolchain can do by linking throwaway programs, and reads the
// answer from the exit status or from an empty standard error. Such a probe references one function
// of a library and so loses all its registrations. To say so would turn the answer into "no".
#ifndef REGAUDIT_CLI_BUILD_PROBE_H
#define REGAUDIT_CLI_BUILD_PROBE_H

#include "command/invocation.h"

#include <sys/types.h>

// Whose probe this command is, such as "Autoconf" or "a configure script"; NULL if it is nobody's.
// Call it in the command's own folder: that is evidence, and so is who started its `process`. It
// runs nothing.
const char *build_probe_author(const Invocation *invocation, pid_t process);

#endif
