// The path of a source file as a report shows it.
#ifndef REGAUDIT_OBJECT_SOURCE_PATH_H
#define REGAUDIT_OBJECT_SOURCE_PATH_H

#include "base/arena.h"

// `path` is as the compiler had it, and `folder`, which may be NULL, is where the compiler ran.
const char *source_path(Arena *arena, const char *folder, const char *path);

#endif
