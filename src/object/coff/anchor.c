// The string table follows the symbol table directly, and starts with its own size.
#include "object/anchor.h"

#include "object/coff/format.h"

enum {
  SYMBOLS_AT = 8, // and then their count
  BIG_SYMBOLS_AT = 48
};

static void add_symbol(const CoffHeader *header, Buffer *file, size_t name, int32_t section) {
  buffer_add_zeros(file, 4); // the name is in the string table
  buffer_add_number(file, 4, name);
  buffer_add_zeros(file, 4);
  buffer_add_number(file, header->symbol_size == COFF_BIG_SYMBOL_SIZE ? 4 : 2, (uint32_t)section);
  buffer_add_zeros(file, 2);
  buffer_add_number(file, 1, COFF_CLASS_EXTERNAL);
  buffer_add_zeros(file, 1);
}

bool coff_add_anchors(Object *object, const Anchors *anchors, Buffer *file, Error *error) {
  CoffHeader header;
  if (!coff_read_header(object->bytes, &header, error))
    return false;
  Buffer strings = *file;
  buffer_add_bytes(&strings, header.strings.size >= 4 ? header.strings
                                                      : (Bytes){(const uint8_t *)"\0\0\0", 4});
  buffer_add_bytes(file, object->bytes);
  const size_t fields = header.symbol_size == COFF_BIG_SYMBOL_SIZE ? BIG_SYMBOLS_AT : SYMBOLS_AT;
  buffer_store(file, fields, 4, buffer_add_bytes(file, header.symbols));
  buffer_store(file, fields + 4, 4,
               header.record_count + anchors->needed.count + (anchors->own != NULL));
  if (anchors->own)
    add_symbol(&header, file, buffer_add_string(&strings, anchors->own), COFF_ABSOLUTE);
  VEC_EACH (name, &anchors->needed)
    add_symbol(&header, file, buffer_add_string(&strings, *name), COFF_UNDEFINED);
  buffer_store(&strings, 0, 4, strings.bytes.count);
  buffer_add_bytes(file, buffer_bytes(&strings));
  return true;
}
