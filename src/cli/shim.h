// Version managers of rbenv's family (pyenv, nodenv) put a script on PATH in place of each program.
#ifndef REGAUDIT_CLI_SHIM_H
#define REGAUDIT_CLI_SHIM_H

#include "base/arena.h"

// The program that the script at `path` would start here; NULL if it is no shim, or finds none.
const char *shim_target(Arena *arena, const char *path);

#endif
