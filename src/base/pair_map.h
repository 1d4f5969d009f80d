// A hash map from two integers to a pointer, for inner loops: open addressing, and a lookup that is
// inlined. A Map spends several times as much on hashing and comparing such a key as bytes. A
// zeroed PairMap is empty and ready.
#ifndef REGAUDIT_BASE_PAIR_MAP_H
#define REGAUDIT_BASE_PAIR_MAP_H

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct PairEntry {
  uint64_t first;
  uint64_t second;
  void *value; // NULL in an empty entry
} PairEntry;

typedef struct PairMap {
  PairEntry *entries;
  size_t count;
  size_t capacity; // a power of two
} PairMap;

// Its high half depends on every bit of both.
static inline uint64_t pair_hash(uint64_t first, uint64_t second) {
  return (first * UINT64_C(0xc2b2ae3d27d4eb4f) + second) * UINT64_C(0x9e3779b97f4a7c15);
}

// The entry that holds the key, or the empty one where it belongs. The map must have entries.
static inline PairEntry *pair_map_entry(const PairMap *map, uint64_t first, uint64_t second) {
  for (size_t at = (size_t)(((pair_hash(first, second) >> 32) * map->capacity) >> 32);;
       at = (at + 1) & (map->capacity - 1)) {
    PairEntry *entry = &map->entries[at];
    if (!entry->value || (entry->first == first && entry->second == second))
      return entry;
  }
}

// NULL when the key is absent.
static inline void *pair_map_get(const PairMap *map, uint64_t first, uint64_t second) {
  return map->entries ? pair_map_entry(map, first, second)->value : NULL;
}

// Where the key's value is kept; it holds NULL for a new key. Valid until another key is added.
void **pair_map_slot(Arena *arena, PairMap *map, uint64_t first, uint64_t second);

// `value` must not be NULL. False, and nothing changes, if the key has a value already.
bool pair_map_put(Arena *arena, PairMap *map, uint64_t first, uint64_t second, void *value);

// For a map used as a set: true if the key is new.
static inline bool pair_map_add(Arena *arena, PairMap *map, uint64_t first, uint64_t second) {
  return pair_map_put(arena, map, first, second, map);
}

// With an address as the key.
static inline void *pair_map_get_pointer(const PairMap *map, const void *key) {
  return pair_map_get(map, (uintptr_t)key, 0);
}

static inline void **pair_map_slot_pointer(Arena *arena, PairMap *map, const void *key) {
  return pair_map_slot(arena, map, (uintptr_t)key, 0);
}

#endif
