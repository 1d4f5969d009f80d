// The link that made a program, from the build folder around it.
#ifndef REGAUDIT_CLI_PROGRAM_LINK_H
#define REGAUDIT_CLI_PROGRAM_LINK_H

#include "cli/options.h"
#include "command/invocation.h"
#include "project/project.h"

typedef struct ProgramLink {
  Invocation *invocation; // resolved; NULL if there is no link to be had
  const char *obstacle;   // and then why not
  const Project *project;
  const char *folder;      // where it runs
  const char *newer_input; // one that has changed since the program was linked, or NULL
} ProgramLink;

// With a link, this process is left in that link's folder, and the paths of modules and outputs are
// changed to hold there.
ProgramLink program_link_find(Arena *arena, Options *options, const char *program);

#endif
