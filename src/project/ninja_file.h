// Ninja's language, as far as it takes to work out a step's command:
//
//   rule link                                  a rule's variables are expanded for each edge
//     command = c++ $in -o $out $libs
//   build app: link main.o | libk.a            an edge; what follows | is no part of $in
//     libs = libk.a                            all other variables are expanded as they are read
//
// `ninja -t` would print commands, but not the response files that it deletes after each step.
#ifndef REGAUDIT_PROJECT_NINJA_FILE_H
#define REGAUDIT_PROJECT_NINJA_FILE_H

#include "project/project.h"

typedef struct NinjaScope {
  const struct NinjaScope *parent;
  Map variables;
  Map rules; // name -> Map of unexpanded values
} NinjaScope;

typedef struct NinjaEdge {
  const char *file; // that declares it, as Ninja spells it
  const char *rule_name;
  const Map *rule; // NULL for a phony one
  NinjaScope scope;
  Strings outputs; // the explicit ones
  Strings inputs;
} NinjaEdge;

typedef VEC(NinjaEdge *) NinjaEdges;

// The edges of the project's build.ninja and of all that it includes.
bool ninja_read(Project *project, NinjaEdges *edges, Error *error);

// "" if it is not set; NULL if it refers to itself or grows past a limit.
const char *ninja_variable(Arena *arena, const NinjaEdge *edge, const char *name);

#endif
