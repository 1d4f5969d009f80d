// Splits a linker's words into options and files, whatever their spelling.
#ifndef REGAUDIT_COMMAND_GNU_OPTIONS_H
#define REGAUDIT_COMMAND_GNU_OPTIONS_H

#include "command/gnu/reader.h"

typedef struct Option {
  const char *name;     // in full and without dashes; NULL for a file
  const char *argument; // or NULL
  WordSpan words;
} Option;

typedef VEC(Option) GnuOptionList;

// An unknown option is recorded as a problem and left out.
GnuOptionList options_split(GnuReader *reader);

// Whether `name` is one of the `names`, which stand between spaces.
bool option_is(const char *name, const char *names);

// Acts on the options that hold for the whole line, wherever they stand.
void settings_apply(GnuReader *reader, const Option *option);

#endif
