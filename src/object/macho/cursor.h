// Reads the byte streams of a linked image from front to back. Running past the end sets `failed`
// and yields zeros, so a decoder checks once for each record, not once for each field.
#ifndef REGAUDIT_OBJECT_MACHO_CURSOR_H
#define REGAUDIT_OBJECT_MACHO_CURSOR_H

#include "base/bytes.h"

typedef struct Cursor {
  Bytes bytes;
  uint64_t at;
  bool failed;
} Cursor;

static inline bool cursor_has_more(const Cursor *cursor) {
  return !cursor->failed && cursor->at < cursor->bytes.size;
}

static inline uint8_t cursor_byte(Cursor *cursor) {
  if (cursor_has_more(cursor))
    return cursor->bytes.data[cursor->at++];
  cursor->failed = true;
  return 0;
}

// LEB128: seven bits a byte, lowest first; the top bit says that more follow.
static inline uint64_t cursor_number(Cursor *cursor, bool is_signed) {
  uint64_t value = 0;
  for (unsigned shift = 0; shift < 64; shift += 7) {
    const uint8_t byte = cursor_byte(cursor);
    value |= (uint64_t)(byte & 0x7fU) << shift;
    if (byte & 0x80U)
      continue;
    return is_signed && byte & 0x40U && shift < 57 ? value | UINT64_MAX << (shift + 7) : value;
  }
  cursor->failed = true;
  return 0;
}

static inline uint64_t cursor_uleb(Cursor *cursor) {
  return cursor_number(cursor, false);
}

static inline const char *cursor_string(Cursor *cursor) {
  const char *text = cursor->failed ? NULL : bytes_string(cursor->bytes, cursor->at);
  if (!text) {
    cursor->failed = true;
    return "";
  }
  cursor->at += strlen(text) + 1;
  return text;
}

#endif
