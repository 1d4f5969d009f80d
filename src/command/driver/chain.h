// CMake writes a link for Ninja as `: && c++ main.o -o app && :`, with the shell's empty command in
// the places of the steps that could come before and after it. People paste that line as it is.
#ifndef REGAUDIT_COMMAND_DRIVER_CHAIN_H
#define REGAUDIT_COMMAND_DRIVER_CHAIN_H

#include "base/error.h"
#include "base/str.h"

// Takes the empty steps off such a line, whether it is given as words or as one word. Any other
// command stays as it is. Fails if there is more than one step.
bool chain_unwrap(Arena *arena, Strings *argv, Error *error);

// The link of `sh -c ': && LINK && :'`, if the shell would pass its words as they stand; else
// `argv` itself.
Strings chain_inside_shell(Arena *arena, const Strings *argv);

#endif
