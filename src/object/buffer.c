// Appending to a binary file in memory.
#include "object/buffer.h"

size_t buffer_add_zeros(Buffer *buffer, size_t size) {
  const size_t offset = buffer->bytes.count;
  VEC_EXTEND(buffer->arena, &buffer->bytes, offset + size);
  return offset;
}

size_t buffer_add_bytes(Buffer *buffer, Bytes bytes) {
  const size_t offset = buffer_add_zeros(buffer, bytes.size);
  if (bytes.size)
    memcpy(buffer->bytes.items + offset, bytes.data, bytes.size);
  return offset;
}

size_t buffer_add_string(Buffer *buffer, const char *text) {
  return buffer_add_bytes(buffer, (Bytes){(const uint8_t *)text, strlen(text) + 1});
}

size_t buffer_add_number(Buffer *buffer, size_t size, uint64_t value) {
  const size_t offset = buffer_add_zeros(buffer, size);
  buffer_store(buffer, offset, size, value);
  return offset;
}

size_t buffer_align(Buffer *buffer, size_t alignment, uint8_t padding) {
  while (buffer->bytes.count % alignment)
    buffer_add_number(buffer, 1, padding);
  return buffer->bytes.count;
}

void buffer_store(Buffer *buffer, size_t offset, size_t size, uint64_t value) {
  for (size_t i = 0; i < size; i++, value >>= 8)
    buffer->bytes.items[offset + (buffer->order == ORDER_LITTLE ? i : size - 1 - i)] =
        (uint8_t)value;
}
