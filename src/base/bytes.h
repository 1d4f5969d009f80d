// A checked view of bytes that someone else owns. Every offset or size that a file claims passes
// through bytes_has() before it is used; after that, the load_*() functions read without checks.
#ifndef REGAUDIT_BASE_BYTES_H
#define REGAUDIT_BASE_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct Bytes {
  const uint8_t *data;
  size_t size;
} Bytes;

typedef enum ByteOrder {
  ORDER_LITTLE,
  ORDER_BIG
} ByteOrder;

static inline Bytes bytes_of_text(const char *text) {
  return (Bytes){(const uint8_t *)text, strlen(text)};
}

static inline bool bytes_has(Bytes bytes, uint64_t offset, uint64_t size) {
  return offset <= bytes.size && size <= bytes.size - offset;
}

static inline bool bytes_slice(Bytes bytes, uint64_t offset, uint64_t size, Bytes *slice) {
  if (!bytes_has(bytes, offset, size))
    return false;
  *slice = (Bytes){offset ? bytes.data + offset : bytes.data, (size_t)size};
  return true;
}

static inline bool bytes_start_with(Bytes bytes, const char *prefix) {
  const size_t length = strlen(prefix);
  return bytes.size >= length && memcmp(bytes.data, prefix, length) == 0;
}

// Where `part`, which is not empty, first occurs, or NULL.
static inline const uint8_t *bytes_find(Bytes bytes, Bytes part) {
  for (size_t from = 0; bytes_has(bytes, from, part.size);) {
    const uint8_t *at = memchr(bytes.data + from, part.data[0], bytes.size - from - part.size + 1);
    if (!at || memcmp(at, part.data, part.size) == 0)
      return at;
    from = (size_t)(at - bytes.data) + 1;
  }
  return NULL;
}

static inline bool bytes_contain(Bytes bytes, const char *text) {
  return bytes_find(bytes, bytes_of_text(text)) != NULL;
}

// The NUL-terminated string at `offset`, or NULL if it runs past the end.
static inline const char *bytes_string(Bytes bytes, uint64_t offset) {
  if (offset >= bytes.size || !memchr(bytes.data + offset, 0, bytes.size - (size_t)offset))
    return NULL;
  return (const char *)bytes.data + offset;
}

static inline uint16_t load_u16(const uint8_t *at, ByteOrder order) {
  return (uint16_t)(order == ORDER_LITTLE ? at[0] | at[1] << 8 : at[1] | at[0] << 8);
}

static inline bool order_is_foreign(ByteOrder order) {
  return (order == ORDER_LITTLE) != (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
}

static inline uint32_t load_u32(const uint8_t *at, ByteOrder order) {
  uint32_t value = 0;
  memcpy(&value, at, sizeof value);
  return order_is_foreign(order) ? __builtin_bswap32(value) : value;
}

static inline uint64_t load_u64(const uint8_t *at, ByteOrder order) {
  uint64_t value = 0;
  memcpy(&value, at, sizeof value);
  return order_is_foreign(order) ? __builtin_bswap64(value) : value;
}

#endif
