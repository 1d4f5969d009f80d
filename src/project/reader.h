// What each build system provides behind project.h, and what they share.
#ifndef REGAUDIT_PROJECT_READER_H
#define REGAUDIT_PROJECT_READER_H

#include "project/project.h"

#include <string.h>

typedef struct ProjectReader {
  const char *name;
  bool (*recognises)(Arena *arena, const char *folder);
  bool (*read)(Project *project, Error *error);
} ProjectReader;

extern const ProjectReader bazel_reader;
extern const ProjectReader makefiles_reader;
extern const ProjectReader ninja_reader;

// A step of a build, as a line for the shell.
typedef struct Recipe {
  const char *folder;
  const char *line;
  bool is_link; // the build system says so, and the program may then have any name
  // A response file that exists only while the step runs; or NULL.
  const char *response_file;
  const char *response_text;
} Recipe;

// Adds the links among the recipe's commands.
void project_add_recipe(Project *project, const Recipe *recipe);

// `file` is relative to `folder`.
void project_add_owner(Project *project, const char *folder, const char *file, const char *target);

// NAME for a path that ends in CMakeFiles/NAME.dir, or goes through it; else NULL.
const char *cmake_target_of(Arena *arena, const char *path);

bool folder_has(Arena *arena, const char *folder, const char *name);

// NULL, with an error that names the file, on failure.
const char *project_read_file(Project *project, const char *path, Error *error);

#endif
