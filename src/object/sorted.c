// A radix sort, which passes over the bytes in which all keys agree.
#include "object/sorted.h"

#include "base/pages.h"

#include <string.h>

static uint64_t key_at(const char *items, size_t index, size_t item_size) {
  return *(const uint64_t *)(items + index * item_size);
}

static void sort_by_byte(char *to, const char *from, size_t count, size_t item_size,
                         unsigned shift) {
  size_t starts[UINT8_MAX + 2] = {0};
  for (size_t i = 0; i < count; i++)
    starts[(uint8_t)(key_at(from, i, item_size) >> shift) + 1]++;
  for (size_t byte = 0; byte < UINT8_MAX; byte++)
    starts[byte + 1] += starts[byte];
  for (size_t i = 0; i < count; i++)
    memcpy(to + item_size * starts[(uint8_t)(key_at(from, i, item_size) >> shift)]++,
           from + i * item_size, item_size);
}

void sorted_make(void *items, size_t count, size_t item_size) {
  uint64_t differing = 0;
  for (size_t i = 1; i < count; i++)
    differing |= key_at(items, i, item_size) ^ key_at(items, 0, item_size);
  if (!differing)
    return;
  char *spare = pages_alloc(count * item_size);
  char *sorted = items;
  while (differing) {
    const unsigned shift = (unsigned)__builtin_ctzll(differing);
    char *next = sorted == spare ? items : spare;
    sort_by_byte(next, sorted, count, item_size, shift);
    sorted = next;
    differing &= ~((uint64_t)UINT8_MAX << shift);
  }
  if (sorted == spare)
    memcpy(items, spare, count * item_size);
  pages_free(spare, count * item_size);
}
