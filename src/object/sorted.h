// Sorting an array by its items' first field, a uint64_t, and binary search in such an array.
#ifndef REGAUDIT_OBJECT_SORTED_H
#define REGAUDIT_OBJECT_SORTED_H

#include <stddef.h>
#include <stdint.h>

// Stable, and for thousands of items many times as fast as qsort().
void sorted_make(void *items, size_t count, size_t item_size);

// How many items have a first field below `key`.
static inline size_t sorted_count_below(const void *items, size_t count, size_t item_size,
                                        uint64_t key) {
  size_t low = 0;
  for (size_t high = count; low < high;) {
    const size_t middle = low + (high - low) / 2;
    if (*(const uint64_t *)((const char *)items + middle * item_size) < key)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

// The last item whose first field is at most `key`, or NULL.
static inline const void *sorted_last_until(const void *items, size_t count, size_t item_size,
                                            uint64_t key) {
  const size_t until =
      key == UINT64_MAX ? count : sorted_count_below(items, count, item_size, key + 1);
  return until ? (const char *)items + (until - 1) * item_size : NULL;
}

#endif
