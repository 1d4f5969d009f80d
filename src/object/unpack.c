// A zstd frame is known by its first bytes, which no zlib stream has.
#include "object/unpack.h"

#include <zlib.h>
#include <zstd.h>

size_t unpack(Bytes packed, uint8_t *buffer, size_t capacity) {
  if (bytes_start_with(packed, "\x28\xb5\x2f\xfd")) {
    const size_t size = ZSTD_decompress(buffer, capacity, packed.data, packed.size);
    return ZSTD_isError(size) ? 0 : size;
  }
  uLongf size = capacity;
  return uncompress(buffer, &size, packed.data, packed.size) == Z_OK ? size : 0;
}
