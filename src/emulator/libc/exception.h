// C++ exceptions of the Itanium ABI.
#ifndef REGAUDIT_EMULATOR_LIBC_EXCEPTION_H
#define REGAUDIT_EMULATOR_LIBC_EXCEPTION_H

#include "emulator/guest.h"

Address exception_allocate(Guest *guest, uint64_t size);

// Goes on at a landing pad, or the program dies. `destructor` may be 0.
_Noreturn void exception_throw(Guest *guest, Address object, Address type, Address destructor);

#endif
