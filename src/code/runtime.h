// What regaudit knows by name: the C and C++ runtime, and nothing else. Its code is never walked,
// since a call to it registers nothing, but a few of its functions move data that must be followed.
#ifndef REGAUDIT_CODE_RUNTIME_H
#define REGAUDIT_CODE_RUNTIME_H

#include <stdbool.h>

typedef enum RuntimeRole {
  ROLE_NONE, // not in the table
  ROLE_INERT,
  ROLE_NO_RETURN,
  ROLE_STACK_PROBE, // preserves every register
  ROLE_ALLOCATE,
  ROLE_PLACE,       // placement new
  ROLE_AT_EXIT,     // (destructor, ...)
  ROLE_GUARD_ENTER, // (guard)
  ROLE_GUARD_LEAVE,
  ROLE_LENGTH,       // strlen
  ROLE_COPY,         // memcpy
  ROLE_COPY_RANGE,   // (to, start, end)
  ROLE_FILL,         // memset
  ROLE_COPY_TEXT,    // strcpy
  ROLE_DUPLICATE,    // strdup, realloc: the result holds what the first argument did
  ROLE_FORMAT,       // snprintf: the first argument receives the others
  ROLE_TREE_INSERT,  // (side, node, parent, header)
  ROLE_LIST_INSERT,  // (node, position)
  ROLE_SWAP,         // (new pointer, place): the result is the old one
  ROLE_COMPARE_SWAP, // (expected, new pointer, place)
  ROLE_WALK,         // the result points into what the first argument does
  // std::string of libstdc++. The first argument is the string.
  ROLE_STRING_EMPTY,
  ROLE_STRING_FROM_TEXT,
  ROLE_STRING_FROM_COUNTED,
  ROLE_STRING_FROM_RANGE,
  ROLE_STRING_FROM_STRING,
  ROLE_STRING_REPLACE, // (position, length, text, count)
  ROLE_STRING_ADD_TEXT,
  ROLE_STRING_ADD_COUNTED,
  ROLE_STRING_ADD_STRING,
  ROLE_STRING_DATA,
  ROLE_STRING_SIZE
} RuntimeRole;

// Names are given without the format's underscore.
RuntimeRole runtime_role(const char *name);

bool runtime_never_returns(const char *name);

// Whether the name lies in the standard library's or the compiler's namespace.
bool runtime_is_name(const char *name);

// Whether a file, or a symbol version, belongs to the C or C++ library or the compiler's support.
bool runtime_is_library(const char *path);
bool runtime_is_version(const char *version);

// Whether a DLL of this name, which may be NULL, is part of Windows or of a C or C++ runtime.
bool runtime_is_dll(const char *name);

bool name_is_constructor(const char *name);
bool name_is_destructor(const char *name);

// These two accept NULL.
bool name_is_vtable(const char *name);
bool name_is_type_info(const char *name);

// The flag that makes a static variable's initializer run once.
bool name_is_guard(const char *name);

#endif
