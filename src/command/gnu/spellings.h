// The names of options, as data for command/gnu/options.c.
#ifndef REGAUDIT_COMMAND_GNU_SPELLINGS_H
#define REGAUDIT_COMMAND_GNU_SPELLINGS_H

#include "command/gnu/model.h"

#include <stddef.h>

// Names without dashes, between spaces. One that ends in = needs an argument, joined or separate;
// one that ends in ? may have a joined one.
typedef struct OptionNames {
  unsigned models;
  const char *names; // NULL ends the table
} OptionNames;

extern const OptionNames long_options[];
extern const OptionNames short_options[];

#endif
