// Symbols and places in the words of the source code.
#ifndef REGAUDIT_OBJECT_DESCRIBE_H
#define REGAUDIT_OBJECT_DESCRIBE_H

#include "object/object.h"

typedef enum Detail {
  DETAIL_NAME,     // Registry::Register
  DETAIL_SIGNATURE // Registry::Register(char const*, int)
} Detail;

typedef struct SourceLine {
  const char *path; // NULL if unknown
  unsigned line;
} SourceLine;

// Demangles C++ and Rust; any other name comes back as it is.
const char *demangle(Arena *arena, const char *name, Detail detail);

// A symbol's name without the underscore that the object's format puts before it.
static inline const char *object_plain_name(const Object *object, const char *name) {
  return object->underscored && name[0] == '_' ? name + 1 : name;
}

// From debug information. For inlined code, the line of the outermost caller that a person wrote.
// A path under the current folder is relative to it.
SourceLine object_code_line(Object *object, Place place);

// Where a variable or function is declared.
SourceLine object_symbol_line(Object *object, uint32_t symbol);

#endif
