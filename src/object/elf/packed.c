// Relocation tables that store differences as LEB128 numbers: LLVM's CREL in relocatable objects,
// and Android's APS2 in shared libraries.
#include "object/elf/relocation.h"
#include "object/leb128.h"

enum {
  CREL_NEW_SYMBOL = 1,
  CREL_NEW_TYPE = 2,
  CREL_NEW_ADDEND = 4, // in the table's header: entries may have it
  CREL_SHIFT = 3
};

enum {
  SHARES_INFO = 1,
  SHARES_STRIDE = 2,
  SHARES_ADDEND = 4,
  HAS_ADDEND = 8
};

static uint64_t truncated(const Elf *elf, uint64_t value) {
  return elf->wide ? value : (uint32_t)value;
}

static int64_t advanced(const Elf *elf, int64_t addend, Cursor *cursor) {
  return elf_signed_word(elf, (uint64_t)addend + (uint64_t)cursor_sleb(cursor));
}

// An entry starts with its offset's step and its flags as one number, which may need 67 bits.
static void next_crel(const Elf *elf, Cursor *cursor, unsigned shift, Relocation *relocation) {
  const unsigned flag_bits = relocation->has_addend ? 3 : 2;
  const uint8_t first = cursor_byte(cursor);
  uint64_t step = (first & 0x7fU) >> flag_bits;
  if (first & 0x80)
    step += cursor_uleb(cursor) << (7 - flag_bits);
  relocation->offset = truncated(elf, relocation->offset + (step << shift));
  if (first & CREL_NEW_SYMBOL)
    relocation->symbol += (uint32_t)cursor_sleb(cursor);
  if (first & CREL_NEW_TYPE)
    relocation->type += (uint32_t)cursor_sleb(cursor);
  if (first & CREL_NEW_ADDEND && relocation->has_addend)
    relocation->addend = advanced(elf, relocation->addend, cursor);
}

bool elf_unpack_crel(const Elf *elf, Bytes table, Arena *arena, Relocations *relocations) {
  Cursor cursor = {.bytes = table};
  const uint64_t header = cursor_uleb(&cursor);
  if (header >> 3 > table.size)
    return false;
  relocations->count = relocations->capacity = (size_t)(header >> 3);
  relocations->items = ARENA_ARRAY(arena, Relocation, relocations->count);
  Relocation relocation = {.has_addend = (header & CREL_NEW_ADDEND) != 0};
  for (size_t i = 0; i < relocations->count; i++) {
    next_crel(elf, &cursor, header & CREL_SHIFT, &relocation);
    relocations->items[i] = relocation;
  }
  return !cursor.overrun && cursor.at == table.size;
}

static void unpack_group(const Elf *elf, Cursor *cursor, uint64_t count, Relocation *relocation,
                         Relocations *relocations) {
  const uint64_t flags = (uint64_t)cursor_sleb(cursor);
  const uint64_t stride = flags & SHARES_STRIDE ? (uint64_t)cursor_sleb(cursor) : 0;
  if (flags & SHARES_INFO)
    elf_split_info(elf, truncated(elf, (uint64_t)cursor_sleb(cursor)), relocation);
  if (!(flags & HAS_ADDEND))
    relocation->addend = 0;
  else if (flags & SHARES_ADDEND)
    relocation->addend = advanced(elf, relocation->addend, cursor);
  for (uint64_t i = 0; i < count && !cursor->overrun; i++) {
    const uint64_t step = flags & SHARES_STRIDE ? stride : (uint64_t)cursor_sleb(cursor);
    relocation->offset = truncated(elf, relocation->offset + step);
    if (!(flags & SHARES_INFO))
      elf_split_info(elf, truncated(elf, (uint64_t)cursor_sleb(cursor)), relocation);
    if (flags & HAS_ADDEND && !(flags & SHARES_ADDEND))
      relocation->addend = advanced(elf, relocation->addend, cursor);
    VEC_PUSH(elf->arena, relocations, *relocation);
  }
}

// A group can stand for any number of relocations, but each needs a word of the file to fill.
bool elf_unpack_android(const Elf *elf, Bytes table, bool has_addend, Relocations *relocations) {
  if (!bytes_start_with(table, "APS2"))
    return false;
  Cursor cursor = {.bytes = table, .at = 4};
  uint64_t left = (uint64_t)cursor_sleb(&cursor);
  if (left > elf->bytes.size / elf_word_size(elf))
    return false;
  Relocation relocation = {.offset = (uint64_t)cursor_sleb(&cursor), .has_addend = has_addend};
  while (left && !cursor.overrun) {
    const uint64_t count = (uint64_t)cursor_sleb(&cursor);
    if (count > left)
      return false;
    left -= count;
    unpack_group(elf, &cursor, count, &relocation, relocations);
  }
  return !cursor.overrun;
}
