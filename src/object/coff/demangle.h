// Names in Microsoft's C++ mangling, which libiberty does not know.
#ifndef REGAUDIT_OBJECT_COFF_DEMANGLE_H
#define REGAUDIT_OBJECT_COFF_DEMANGLE_H

#include "object/describe.h"

// Worded as libiberty words the Itanium ABI ("vtable for ns::Shape", "Registry::get()::instance"),
// so that both compilers give the same report. NULL if the name is not understood.
const char *msvc_demangle(Arena *arena, const char *name, Detail detail);

#endif
