// The pointers that the dynamic loader fills in. An image lists them in one of two encodings:
// opcode streams, or (since macOS 12) chains threaded through the pointers themselves.
#ifndef REGAUDIT_OBJECT_MACHO_FIXUPS_H
#define REGAUDIT_OBJECT_MACHO_FIXUPS_H

#include "object/macho/file.h"

typedef struct DyldFixup {
  uint64_t address;
  uint64_t addend; // without a symbol, the address pointed at
  uint32_t symbol;
  uint32_t sequence; // of two for one pointer, the later wins
} DyldFixup;

typedef struct Fixups {
  MachoFile *file;
  Arena *scratch;
  VEC(DyldFixup) list;
} Fixups;

// False once there are more of them than the file has room for pointers.
bool fixups_add(Fixups *fixups, uint64_t address, uint32_t symbol, uint64_t addend);

bool fixups_read_opcodes(Fixups *fixups, Error *error);
bool fixups_read_chains(Fixups *fixups, Error *error);

#endif
