// The untyped steps of a VEC: moving it to a larger home.
#include "base/vec.h"

#include <string.h>

enum {
  // Most lists of larger items hold just one, and a link has such lists for every member.
  LARGEST_SMALL_ITEM = 24
};

void *vec_copy(Arena *arena, const void *items, size_t count, size_t item_size) {
  return count ? memcpy(arena_alloc(arena, count, item_size), items, count * item_size) : NULL;
}

void *vec_grow(Arena *arena, const void *items, size_t count, size_t *capacity, size_t item_size) {
  const size_t least = item_size > LARGEST_SMALL_ITEM ? 1 : 4;
  const bool is_full = count && count == *capacity; // a view of another's items has no capacity
  *capacity = 2 * count > least ? 2 * count : least;
  if (is_full && arena_extend(arena, items, count * item_size, *capacity * item_size))
    return (void *)items;
  void *grown = arena_alloc(arena, *capacity, item_size);
  if (count)
    memcpy(grown, items, count * item_size);
  return grown;
}

// A table by name or by object is sized once and then creeps, so it gets little room to spare.
void *vec_extend(Arena *arena, void *items, size_t *count, size_t *capacity, size_t wanted,
                 size_t item_size) {
  if (!items || wanted > *capacity) {
    const size_t least = wanted + wanted / 8;
    *capacity = least > 2 * *capacity ? least : 2 * *capacity;
    void *grown = arena_alloc(arena, *capacity, item_size);
    items = items ? memcpy(grown, items, *count * item_size) : grown;
  }
  *count = wanted > *count ? wanted : *count;
  return items;
}
