// Commands that may turn an IR object into a native one.
#ifndef REGAUDIT_OBJECT_LTO_RECIPE_H
#define REGAUDIT_OBJECT_LTO_RECIPE_H

#include "object/object.h"

typedef struct CompileCommand {
  Strings words;        // the input, "-o" and the output follow them
  const char *identity; // the words, and the size and time of each program among them
} CompileCommand;

typedef VEC(CompileCommand) Recipes;

// Best first: the link's own compiler, then those on PATH that could have made the object. Only
// programs that exist are listed.
const Recipes *recipes_for(Object *object);

#endif
