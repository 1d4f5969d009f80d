// printf's format strings.
#ifndef REGAUDIT_EMULATOR_LIBC_FORMAT_H
#define REGAUDIT_EMULATOR_LIBC_FORMAT_H

#include "emulator/libc/access.h"

// Steps over a width or a precision.
uint32_t read_count(const char **format);

// Steps over a length modifier, such as "ll", and gives the size of the integer that it means.
unsigned read_length_modifier(const Guest *guest, const char **format);

// What printf() would write. An unknown argument, where that is tolerated, comes out as "?".
Bytes format_text(Guest *guest, const char *format, Arguments *arguments);

#endif
