// Reading variable-length numbers in a row. Past the end, a cursor yields zeros and remembers it,
// so that a parser checks once.
#ifndef REGAUDIT_OBJECT_LEB128_H
#define REGAUDIT_OBJECT_LEB128_H

#include "base/bytes.h"

typedef struct Cursor {
  Bytes bytes;
  size_t at;
  bool overrun;
} Cursor;

static inline uint8_t cursor_byte(Cursor *cursor) {
  if (cursor->at < cursor->bytes.size)
    return cursor->bytes.data[cursor->at++];
  cursor->overrun = true;
  return 0;
}

static inline uint64_t cursor_leb(Cursor *cursor, bool is_signed) {
  uint64_t value = 0;
  for (unsigned shift = 0; shift < 64; shift += 7) {
    const uint8_t byte = cursor_byte(cursor);
    value |= (uint64_t)(byte & 0x7f) << shift;
    if (!(byte & 0x80))
      return is_signed && byte & 0x40 && shift < 57 ? value | UINT64_MAX << (shift + 7) : value;
  }
  cursor->overrun = true;
  return 0;
}

static inline uint64_t cursor_uleb(Cursor *cursor) {
  return cursor_leb(cursor, false);
}

static inline int64_t cursor_sleb(Cursor *cursor) {
  return (int64_t)cursor_leb(cursor, true);
}

static inline const char *cursor_string(Cursor *cursor) {
  const char *text = bytes_string(cursor->bytes, cursor->at);
  if (!text) {
    cursor->at = cursor->bytes.size;
    cursor->overrun = true;
    return "";
  }
  cursor->at += strlen(text) + 1;
  return text;
}

#endif
