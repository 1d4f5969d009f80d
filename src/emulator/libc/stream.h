// What the printf family needs of <stdio.h>'s streams and of file descriptors.
#ifndef REGAUDIT_EMULATOR_LIBC_STREAM_H
#define REGAUDIT_EMULATOR_LIBC_STREAM_H

#include "emulator/guest.h"

void stream_write(Guest *guest, Address stream, Bytes text);

// As strerror() words it.
const char *error_text(Guest *guest, int32_t number);

#endif
