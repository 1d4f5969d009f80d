// A folder as an input. Bazel shows an aspect a tree artifact as its folder, and gives the linker
// the files in it.
#ifndef REGAUDIT_COMMAND_DRIVER_FOLDER_H
#define REGAUDIT_COMMAND_DRIVER_FOLDER_H

#include "base/error.h"
#include "base/str.h"

// The paths of the objects in and below it, sorted. If some may be missing, a problem says so.
Strings folder_objects(Arena *arena, const char *folder, Problems *problems);

#endif
