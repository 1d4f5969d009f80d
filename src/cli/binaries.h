// The binaries that some operands stand for: files, and all that folders hold.
#ifndef REGAUDIT_CLI_BINARIES_H
#define REGAUDIT_CLI_BINARIES_H

#include "object/loader.h"

typedef VEC(const File *) Files;

// Each file once. One that is named and is no binary becomes a problem of the loader. Complains and
// is false if an operand does not exist.
bool binaries_open(Arena *arena, Loader *loader, const Strings *operands, Files *files);

#endif
