// The one untyped step of a VEC: moving it to a larger home.
#include "base/vec.h"

#include <string.h>

void *vec_grow(Arena *arena, const void *items, size_t count, size_t *capacity, size_t item_size) {
  *capacity = count < 2 ? 4 : 2 * count;
  void *grown = arena_alloc(arena, *capacity, item_size);
  if (count)
    memcpy(grown, items, count * item_size);
  return grown;
}
