// Splitting a Windows command line, as in a response file or an object's directives.
#ifndef REGAUDIT_BASE_WINDOWS_WORDS_H
#define REGAUDIT_BASE_WINDOWS_WORDS_H

#include "base/str.h"

// Double quotes group, and two of them inside a group give one. A backslash is an ordinary
// character unless a quote follows it.
Strings msvc_split(Arena *arena, const char *text);

#endif
