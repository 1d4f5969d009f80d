// printf's format strings.
#ifndef REGAUDIT_EMULATOR_LIBC_FORMAT_H
#define REGAUDIT_EMULATOR_LIBC_FORMAT_H

#include "emulator/libc/access.h"

// Steps over a width or a precision.
uint32_t read_count(const char **format);

// Steps over a length modifier, such as "ll", and gives the size of the integer that it means.
unsigned read_length_modifier(const Guest *guest, const char **format);

// Steps over a mangled name's length and identifier, and gives that; "" if there is none.
const char *read_identifier(Guest *guest, const char **mangled);

typedef struct NumberStyle {
  char letter;       // printf's; 0 for "d", "u" or "f", by the type
  int32_t precision; // negative if it has none
  bool plus;
  bool alternate;
} NumberStyle;

// The next argument as text. `type` is the letter with which its type is mangled.
Bytes format_number(Guest *guest, char type, NumberStyle style, CallArguments *arguments);

// What printf() would write. An unknown argument, where that is tolerated, comes out as "?".
Bytes format_text(Guest *guest, const char *format, CallArguments *arguments);

#endif
