// Telling a link from the other commands of a build.
#ifndef REGAUDIT_PROJECT_RECIPE_H
#define REGAUDIT_PROJECT_RECIPE_H

#include "base/str.h"

// Whether a file has the name of a compiler driver or a linker, with or without a target before it
// and a version after it. An audit asks the program about itself, which is safe only with those.
bool program_is_toolchain(Arena *arena, const char *path);

#endif
