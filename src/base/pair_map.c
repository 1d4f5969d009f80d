// Filling a PairMap, which doubles before it is three quarters full.
#include "base/pair_map.h"

enum {
  FIRST_CAPACITY = 16
};

static void grow(Arena *arena, PairMap *map) {
  const PairMap old = *map;
  map->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
  map->entries = ARENA_ARRAY(arena, PairEntry, map->capacity);
  for (size_t i = 0; i < old.capacity; i++)
    if (old.entries[i].value)
      *pair_map_entry(map, old.entries[i].first, old.entries[i].second) = old.entries[i];
}

bool pair_map_put(Arena *arena, PairMap *map, uint64_t first, uint64_t second, void *value) {
  if (4 * map->count >= 3 * map->capacity)
    grow(arena, map);
  PairEntry *entry = pair_map_entry(map, first, second);
  if (entry->value)
    return false;
  *entry = (PairEntry){first, second, value};
  map->count++;
  return true;
}
