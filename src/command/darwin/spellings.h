// How the options are spelled: which ones name an input, and how many arguments the others take.
#ifndef REGAUDIT_COMMAND_DARWIN_SPELLINGS_H
#define REGAUDIT_COMMAND_DARWIN_SPELLINGS_H

#include "command/darwin/darwin.h"

typedef struct Spelling {
  const char *name;   // NULL if the option is not known
  const char *joined; // the argument, if it is part of the same word
  unsigned arguments; // how many further words it takes
  bool names_input;
  Naming naming;
  Linkage linkage;
} Spelling;

Spelling darwin_spelling(const char *word);

// The option that names an input in this way, or NULL if there is none. For NAMING_LIBRARY the
// name is joined to it.
const char *darwin_option_for(Naming naming, Linkage linkage);

#endif
