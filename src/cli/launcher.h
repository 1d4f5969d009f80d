// regaudit-cc and regaudit-c++ are this program under other names, for the places that take a
// compiler as one word: `regaudit-cc ARGS` is `regaudit link -- $REGAUDIT_CC ARGS`.
#ifndef REGAUDIT_CLI_LAUNCHER_H
#define REGAUDIT_CLI_LAUNCHER_H

#include "base/error.h"
#include "base/str.h"

typedef struct CompilerLauncher CompilerLauncher;

// NULL if `program`, which may be a path, is no launcher.
const CompilerLauncher *launcher_find(const char *program);

// Appends the words of the real compiler.
bool launcher_compiler(Arena *arena, const CompilerLauncher *launcher, Strings *words,
                       Error *error);

#endif
