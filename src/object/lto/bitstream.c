// A bitcode file is a row of blocks, each with its length in front. The symbol table and the string
// table each have a block that defines one abbreviation, and then uses it for one blob.
#include "object/lto/bitstream.h"

#define BITCODE_MAGIC "BC\xc0\xde"
#define WRAPPER_MAGIC "\xde\xc0\x17\x0b" // Apple's targets put a header before the bitcode

enum {
  ENTER_BLOCK = 1,
  DEFINE_ABBREVIATION = 2,
  FIRST_ABBREVIATION = 4,
  ENCODING_BLOB = 5,
  STRINGS_BLOCK = 23,
  SYMBOLS_BLOCK = 25
};

// Past the end, it yields zeros.
typedef struct Bits {
  Bytes bytes;
  uint64_t at;
} Bits;

static uint64_t read_fixed(Bits *bits, unsigned width) {
  uint64_t value = 0;
  for (unsigned i = 0; i < width; i++, bits->at++)
    if (bits->at / 8 < bits->bytes.size)
      value |= (uint64_t)(bits->bytes.data[bits->at / 8] >> bits->at % 8 & 1) << i;
  return value;
}

// The top bit of each piece says that another follows.
static uint64_t read_variable(Bits *bits, unsigned width) {
  uint64_t value = 0;
  for (unsigned shift = 0; shift < 64; shift += width - 1) {
    value |= read_fixed(bits, width - 1) << shift;
    if (!read_fixed(bits, 1))
      break;
  }
  return value;
}

static void align_to_word(Bits *bits) {
  bits->at = (bits->at + 31) & ~(uint64_t)31;
}

static bool read_blob(Bytes block, unsigned width, Bytes *blob) {
  Bits bits = {block, 0};
  if (read_fixed(&bits, width) != DEFINE_ABBREVIATION || read_variable(&bits, 5) != 2)
    return false;
  const bool literal_code = read_fixed(&bits, 1) == 1 && read_variable(&bits, 8) == 1;
  const bool then_blob = read_fixed(&bits, 1) == 0 && read_fixed(&bits, 3) == ENCODING_BLOB;
  if (!literal_code || !then_blob || read_fixed(&bits, width) != FIRST_ABBREVIATION)
    return false;
  const uint64_t size = read_variable(&bits, 6);
  align_to_word(&bits);
  return bytes_slice(block, bits.at / 8, size, blob);
}

static bool read_block(Bits *bits, BitcodeTables *tables, Error *error) {
  const uint64_t id = read_variable(bits, 8);
  const uint64_t width = read_variable(bits, 4);
  align_to_word(bits);
  const uint64_t size = 4 * read_fixed(bits, 32);
  Bytes block;
  if (!bytes_slice(bits->bytes, bits->at / 8, size, &block))
    return error_set(error, "a block of its bitcode runs past the end of the file");
  bits->at += 8 * size;
  Bytes *table = id == STRINGS_BLOCK   ? &tables->strings
                 : id == SYMBOLS_BLOCK ? &tables->symbols
                                       : NULL;
  return !table || (width <= 32 && read_blob(block, (unsigned)width, table)) ||
         error_set(error, "the block of a bitcode table is damaged");
}

bool bitstream_recognizes(Bytes bytes) {
  return bytes_start_with(bytes, BITCODE_MAGIC) || bytes_start_with(bytes, WRAPPER_MAGIC);
}

static bool unwrap(Bytes file, Bytes *bitcode) {
  *bitcode = file;
  if (bytes_start_with(file, WRAPPER_MAGIC) && file.size >= 16)
    bytes_slice(file, load_u32(file.data + 8, ORDER_LITTLE), load_u32(file.data + 12, ORDER_LITTLE),
                bitcode);
  return bytes_start_with(*bitcode, BITCODE_MAGIC);
}

// Padding may follow the last block.
bool bitstream_find_tables(Bytes file, BitcodeTables *tables, Error *error) {
  Bits bits = {.at = 32};
  if (!unwrap(file, &bits.bytes))
    return error_set(error, "its bitcode wrapper is damaged or truncated");
  while (bytes_has(bits.bytes, bits.at / 8, 8) && read_fixed(&bits, 2) == ENTER_BLOCK)
    if (!read_block(&bits, tables, error))
      return false;
  return tables->strings.data ||
         error_set(error, "its bitcode has no string table, so it may be truncated");
}
