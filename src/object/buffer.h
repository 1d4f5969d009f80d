// A binary file in the making.
#ifndef REGAUDIT_OBJECT_BUFFER_H
#define REGAUDIT_OBJECT_BUFFER_H

#include "base/bytes.h"
#include "base/vec.h"

typedef struct Buffer {
  Arena *arena;
  ByteOrder order;
  VEC(uint8_t) bytes;
} Buffer;

// Each of these appends, and returns the offset of what it appended.
size_t buffer_add_zeros(Buffer *buffer, size_t size);
size_t buffer_add_bytes(Buffer *buffer, Bytes bytes);
size_t buffer_add_string(Buffer *buffer, const char *text); // with its NUL
size_t buffer_add_number(Buffer *buffer, size_t size, uint64_t value);

// Pads to a multiple of `alignment`, and returns the new size.
size_t buffer_align(Buffer *buffer, size_t alignment, uint8_t padding);

// Overwrites a number that is already there.
void buffer_store(Buffer *buffer, size_t offset, size_t size, uint64_t value);

static inline Bytes buffer_bytes(const Buffer *buffer) {
  return (Bytes){buffer->bytes.items, buffer->bytes.count};
}

#endif
