// Reading text out of a walk's memory. Most of it is a literal that no store has touched, and is
// given where it lies in the file.
#include "startup/memory.h"

enum {
  LONGEST_TEXT = 1024
};

static inline bool is_printable(uint8_t byte) {
  return byte >= ' ' ? byte != 0x7f : byte == '\n' || byte == '\t' || byte == '\x1b';
}

static bool is_utf8(const uint8_t *text, size_t length) {
  unsigned expected = 0;
  for (size_t i = 0; i < length; i++) {
    const uint8_t byte = text[i];
    if (((byte & 0xc0) == 0x80) != (expected > 0) || byte > 0xf4)
      return false;
    expected =
        expected ? expected - 1 : (unsigned)((byte >= 0xc0) + (byte >= 0xe0) + (byte >= 0xf0));
  }
  return expected == 0;
}

// Whether all eight bytes lie from ' ' to '~'.
static inline bool is_plain(uint64_t bytes) {
  const uint64_t each = UINT64_C(0x0101010101010101);
  return !(((bytes - ' ' * each) | (bytes + each) | bytes) & 0x80 * each);
}

// The length of the text that `bytes` starts with; 0 if there is none, or it ends in binary data.
static size_t measure(Bytes bytes) {
  const size_t limit = bytes.size < LONGEST_TEXT ? bytes.size : LONGEST_TEXT;
  size_t length = 0;
  while (length + CELL_SIZE <= limit && is_plain(load_u64(bytes.data + length, ORDER_LITTLE)))
    length += CELL_SIZE;
  uint8_t bits = 0;
  for (; length < limit && is_printable(bytes.data[length]); length++)
    bits |= bytes.data[length];
  if (length < limit && bytes.data[length] != 0)
    return 0;
  return bits < 0x80 || is_utf8(bytes.data, length) ? length : 0;
}

static const char *text_in_file(Arena *arena, Bytes section, uint64_t offset) {
  if (offset >= section.size)
    return NULL;
  const Bytes bytes = {section.data + offset, section.size - (size_t)offset};
  const size_t length = measure(bytes);
  if (length == 0)
    return NULL;
  const char *text = (const char *)bytes.data;
  return length < bytes.size && text[length] == '\0' ? text : str_copy_n(arena, text, length);
}

// The cell at an aligned address, with zeros for the bytes that are not known.
static uint64_t known_bytes(Memory *memory, Value address) {
  const Section *section = memory_region(memory, address)->section;
  const Value value = section && !memory_peek(memory, address)
                          ? value_of_bytes(section->bytes, (uint64_t)address.offset)
                          : memory_read(memory, address, CELL_SIZE);
  uint64_t bytes = value.region == NUMBER_VALUE ? (uint64_t)value.offset : 0;
  for (unsigned blanks = value.blanks; bytes && blanks; blanks &= blanks - 1)
    bytes &= ~(UINT64_C(0xff) << 8 * __builtin_ctz(blanks));
  return bytes;
}

// Up to and with the first byte that cannot be text. Returns how many it read.
static size_t read_run(Memory *memory, Value address, uint8_t *run) {
  unsigned skipped = (unsigned)(address.offset & (CELL_SIZE - 1));
  address.offset &= -CELL_SIZE;
  for (size_t count = 0;; address = value_plus(address, CELL_SIZE), skipped = 0) {
    uint64_t bytes = known_bytes(memory, address) >> 8 * skipped;
    for (unsigned i = skipped; i < CELL_SIZE; i++, bytes >>= 8) {
      run[count++] = (uint8_t)bytes;
      if (!is_printable((uint8_t)bytes) || count == LONGEST_TEXT)
        return count;
    }
  }
}

const char *memory_text(Memory *memory, Value address) {
  const Region *region = memory_region(memory, address);
  if (!region)
    return NULL;
  if (!region->last_page)
    return region->section
               ? text_in_file(memory->arena, region->section->bytes, (uint64_t)address.offset)
               : NULL;
  uint8_t run[LONGEST_TEXT];
  const size_t length = measure((Bytes){run, read_run(memory, address, run)});
  return length ? str_copy_n(memory->arena, (const char *)run, length) : NULL;
}
