// Taking paths apart, and putting them together.
#ifndef REGAUDIT_BASE_PATH_H
#define REGAUDIT_BASE_PATH_H

#include "base/arena.h"

const char *path_base(const char *path);
const char *path_folder(Arena *arena, const char *path);

// `name` itself if it is absolute.
const char *path_join(Arena *arena, const char *folder, const char *name);

// Absolute, and without symbolic links; `path` itself if there is no such file.
const char *path_real(Arena *arena, const char *path);

// The way from `folder` to `path`, such as "../lib/x.a". The file itself need not exist.
const char *path_relative(Arena *arena, const char *folder, const char *path);

// For people: an absolute path without the "/../" that a compiler driver puts in its folders.
const char *path_without_detours(Arena *arena, const char *path);

// That folder of regaudit's cache, which need not exist. NULL if the user has no home.
const char *path_in_cache(Arena *arena, const char *name);

#endif
