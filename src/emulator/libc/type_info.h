// Run-time type information of the Itanium C++ ABI, and the standard's exception classes.
#ifndef REGAUDIT_EMULATOR_LIBC_TYPE_INFO_H
#define REGAUDIT_EMULATOR_LIBC_TYPE_INFO_H

#include "emulator/libc/access.h"

// As it is mangled, such as "St9exception".
const char *type_name(Guest *guest, Address type);

// Whether a handler for `wanted` takes an object of `type`. If so, `object` becomes what the
// handler gets: the base class's address, or the value of a pointer.
bool type_is_caught_as(Guest *guest, Address type, Address wanted, Address *object);

// The result of what(), or NULL if the object is no std::exception.
const char *exception_message(Guest *guest, Address type, Address object);

// `name` is that of a class in namespace std, such as "out_of_range". `message` may be NULL.
_Noreturn void throw_standard(Guest *guest, const char *name, const char *message);

#endif
