// Filling a PairMap, which doubles before it is three quarters full.
#include "base/pair_map.h"

enum {
  FIRST_CAPACITY = 8
};

static void grow(Arena *arena, PairMap *map) {
  const PairMap old = *map;
  map->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
  map->entries = ARENA_ARRAY(arena, PairEntry, map->capacity);
  for (size_t i = 0; i < old.capacity; i++)
    if (old.entries[i].value)
      *pair_map_entry(map, old.entries[i].first, old.entries[i].second) = old.entries[i];
}

void **pair_map_slot(Arena *arena, PairMap *map, uint64_t first, uint64_t second) {
  if (4 * map->count >= 3 * map->capacity)
    grow(arena, map);
  PairEntry *entry = pair_map_entry(map, first, second);
  map->count += !entry->value;
  entry->first = first;
  entry->second = second;
  return &entry->value;
}

bool pair_map_put(Arena *arena, PairMap *map, uint64_t first, uint64_t second, void *value) {
  void **slot = pair_map_slot(arena, map, first, second);
  const bool is_new = !*slot;
  *slot = is_new ? value : *slot;
  return is_new;
}
