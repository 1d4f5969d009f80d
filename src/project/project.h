// A project is a build that is configured already. Its build system has written every link command
// down somewhere, or will tell; reading them changes nothing in the build.
#ifndef REGAUDIT_PROJECT_PROJECT_H
#define REGAUDIT_PROJECT_PROJECT_H

#include "fix/owners.h"

typedef struct ProjectLink {
  const char *folder; // where the command runs; absolute
  Strings argv;
  const char *output;   // as the command spells it
  const char *obstacle; // why the words are not known, or NULL
} ProjectLink;

typedef VEC(ProjectLink) ProjectLinks;

typedef struct Project {
  Arena *arena;
  const struct ProjectReader *reader;
  const char *build_system; // for people
  const char *folder;       // absolute
  Strings bazel_options;
  ProjectLinks links;
  Owners *owners;
  Problems problems; // parts of the build that could not be read
} Project;

// The build in `folder`, not yet read; NULL if there is none.
Project *project_at(Arena *arena, const char *folder);

// The build that may have made `file`: the nearest above it. NULL if there is none.
Project *project_around(Arena *arena, const char *file);

// Fills in the links and their owners. The error names the file or command at fault.
bool project_read(Project *project, Error *error);

// The link that writes `file`, or NULL.
const ProjectLink *project_link_of(const Project *project, const char *file);

#endif
