// uthash's macros expand here only, and allocate from the `arena` that is in scope.
#include "base/map.h"

#include "base/name.h"

#include <string.h>

#define uthash_malloc(size) arena_alloc(arena, 1, (size))
#define uthash_free(pointer, size) ((void)0)
#define HASH_FUNCTION(key, size, hash) ((hash) = (unsigned)hash_bytes((key), (size)))
#include <uthash.h>

// Most maps hold a few keys, and in a large one each link of a chain is a cache miss.
#undef HASH_INITIAL_NUM_BUCKETS
#undef HASH_INITIAL_NUM_BUCKETS_LOG2
#undef HASH_BKT_CAPACITY_THRESH
#define HASH_INITIAL_NUM_BUCKETS 4U
#define HASH_INITIAL_NUM_BUCKETS_LOG2 2U
#define HASH_BKT_CAPACITY_THRESH 6U

struct MapEntry {
  UT_hash_handle hh;
  void *value;
  char key[];
};

static MapEntry *find(const Map *map, const void *key, size_t key_size) {
  MapEntry *entry = NULL;
  HASH_FIND(hh, map->entries, key, (unsigned)key_size, entry);
  return entry;
}

void *map_get(const Map *map, const void *key, size_t key_size) {
  const MapEntry *entry = find(map, key, key_size);
  return entry ? entry->value : NULL;
}

void *map_get_str(const Map *map, const char *key) {
  return map_get(map, key, strlen(key));
}

void **map_slot(Arena *arena, Map *map, const void *key, size_t key_size) {
  MapEntry *entry = find(map, key, key_size);
  if (!entry) {
    entry = arena_alloc(arena, 1, sizeof *entry + key_size);
    memcpy(entry->key, key, key_size);
    HASH_ADD_KEYPTR(hh, map->entries, entry->key, (unsigned)key_size, entry);
  }
  return &entry->value;
}

void **map_slot_str(Arena *arena, Map *map, const char *key) {
  return map_slot(arena, map, key, strlen(key));
}

bool map_add(Arena *arena, Map *map, const void *key, size_t key_size) {
  void **slot = map_slot(arena, map, key, key_size);
  const bool added = *slot == NULL;
  *slot = (void *)slot;
  return added;
}

bool map_add_str(Arena *arena, Map *map, const char *key) {
  return map_add(arena, map, key, strlen(key));
}
