// The words of a command that come before its program.
#ifndef REGAUDIT_COMMAND_DRIVER_LAUNCHERS_H
#define REGAUDIT_COMMAND_DRIVER_LAUNCHERS_H

#include "command/driver/line.h"

// The index of the command that argv[at] launches, or `at` if it is no launcher. One that can
// change what the command does is added to Line.launcher.
size_t launcher_read(Arena *arena, Line *line, const Strings *argv, size_t at, Problems *problems);

#endif
