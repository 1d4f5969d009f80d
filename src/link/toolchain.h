// Which files are the compiler's or the C library's. Those register nothing of the user's.
#ifndef REGAUDIT_LINK_TOOLCHAIN_H
#define REGAUDIT_LINK_TOOLCHAIN_H

#include "command/command.h"

// By its name: the C or C++ library, or the compiler's support.
bool runtime_is_library(const char *path);

// `input` may be NULL.
bool file_is_toolchain(const char *path, const Input *input);

#endif
