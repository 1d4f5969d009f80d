// Keep-flags of the GNU and Apple linkers on the line of an MSVC-style one. Portable build scripts
// put them there, and the linker passes over them with a warning that few people read.
#ifndef REGAUDIT_COMMAND_MSVC_FOREIGN_H
#define REGAUDIT_COMMAND_MSVC_FOREIGN_H

#include "command/command.h"

typedef struct ForeignFlag {
  const char *native; // how this linker says it, in general terms; NULL if the word is no such flag
  Strings replacement; // the same for what the word itself names
  bool opens;          // it acts on the libraries that follow, up to a word that `closes`
  bool closes;
} ForeignFlag;

// The word may be a whole "-Wl," list that no driver took apart.
ForeignFlag msvc_foreign_flag(Arena *arena, const char *word);

#endif
