// Comparisons that other models share with <string.h>'s.
#ifndef REGAUDIT_EMULATOR_LIBC_TEXT_H
#define REGAUDIT_EMULATOR_LIBC_TEXT_H

#include "emulator/guest.h"

// Notes both as keys. The difference of the first bytes that differ, or else of the sizes.
int32_t compare_keys(Guest *guest, Bytes a, Bytes b);

#endif
