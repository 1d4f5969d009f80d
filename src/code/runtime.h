// What regaudit knows by name: the C and C++ runtime, and nothing else.
#ifndef REGAUDIT_CODE_RUNTIME_H
#define REGAUDIT_CODE_RUNTIME_H

#include "link/toolchain.h"

// Names are given without the format's underscore.
bool runtime_never_returns(const char *name);

// Whether the name lies in the standard library's or the compiler's namespace.
bool runtime_is_name(const char *name);

// Whether a symbol version belongs to the C or C++ library or the compiler's support.
bool runtime_is_version(const char *version);

// Whether a DLL of this name, which may be NULL, is part of Windows or of a C or C++ runtime.
bool runtime_is_dll(const char *name);

bool name_is_constructor(const char *name);
bool name_is_destructor(const char *name);

// These two accept NULL.
bool name_is_vtable(const char *name);
bool name_is_type_info(const char *name);

// A counter, a record or a function that a compiler adds for coverage or for a sanitizer.
bool name_is_instrumentation(const char *name);

// The flag that makes a static variable's initializer run once.
bool name_is_guard(const char *name);

#endif
