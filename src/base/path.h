// Paths that are resolved against the file system.
#ifndef REGAUDIT_BASE_PATH_H
#define REGAUDIT_BASE_PATH_H

#include "base/arena.h"

// The way from `folder` to `path`, such as "../lib/x.a". The file itself need not exist.
const char *path_relative(Arena *arena, const char *folder, const char *path);

#endif
