// A command that compiles and links at once: its objects are compiled again, out of the way.
#ifndef REGAUDIT_COMMAND_DRIVER_COMPILE_H
#define REGAUDIT_COMMAND_DRIVER_COMPILE_H

#include "command/driver/line.h"

// Compiles each ITEM_SOURCE, and makes the object its one word for the linker. On failure there is
// a problem that names the source.
bool compile_sources(Invocation *invocation, unsigned jobs);

#endif
