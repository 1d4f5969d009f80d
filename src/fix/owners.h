// The owners file, which a build system writes to say which of its targets made each input of a
// link. doc/owners.md defines the format.
#ifndef REGAUDIT_FIX_OWNERS_H
#define REGAUDIT_FIX_OWNERS_H

#include "base/error.h"

typedef struct Owners Owners;

// NULL on failure. The error gives the cause; the caller adds the path.
Owners *owners_read(Arena *arena, const char *path, Error *error);

#endif
