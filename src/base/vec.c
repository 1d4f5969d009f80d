// The untyped steps of a VEC: moving it to a larger home.
#include "base/vec.h"

#include <string.h>

void *vec_copy(Arena *arena, const void *items, size_t count, size_t item_size) {
  return count ? memcpy(arena_alloc(arena, count, item_size), items, count * item_size) : NULL;
}

void *vec_grow(Arena *arena, const void *items, size_t count, size_t *capacity, size_t item_size) {
  *capacity = count < 2 ? 4 : 2 * count;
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
