// Open addressing. A slot holds the hash beside the entry's address, so that a miss touches no key.
// The walks make a few small maps each, where uthash's buckets and handles took 5% of an audit.
#include "base/map.h"

#include "base/name.h"

#include <string.h>

enum {
  FIRST_SLOT_COUNT = 8
};

typedef struct Entry {
  void *value;
  char key[];
} Entry;

typedef struct Slot {
  Entry *entry; // NULL in an empty slot
  uint32_t hash;
  uint32_t key_size;
} Slot;

struct MapEntries {
  Slot *slots;
  size_t slot_count; // a power of two, at least twice `count`
  size_t count;
};

// The slot that holds `key`, or the empty one where it belongs.
static Slot *slot_for(const MapEntries *entries, const void *key, size_t key_size, uint32_t hash) {
  const size_t mask = entries->slot_count - 1;
  for (size_t at = hash & mask;; at = (at + 1) & mask) {
    Slot *slot = &entries->slots[at];
    if (!slot->entry || (slot->hash == hash && slot->key_size == key_size &&
                         memcmp(slot->entry->key, key, key_size) == 0))
      return slot;
  }
}

static void grow(Arena *arena, MapEntries *entries) {
  const size_t slot_count = entries->slot_count ? 2 * entries->slot_count : FIRST_SLOT_COUNT;
  Slot *slots = ARENA_ARRAY(arena, Slot, slot_count);
  for (size_t i = 0; i < entries->slot_count; i++) {
    if (!entries->slots[i].entry)
      continue;
    size_t at = entries->slots[i].hash & (slot_count - 1);
    while (slots[at].entry)
      at = (at + 1) & (slot_count - 1);
    slots[at] = entries->slots[i];
  }
  entries->slots = slots;
  entries->slot_count = slot_count;
}

void *map_get(const Map *map, const void *key, size_t key_size) {
  if (!map->entries)
    return NULL;
  const Slot *slot = slot_for(map->entries, key, key_size, (uint32_t)hash_bytes(key, key_size));
  return slot->entry ? slot->entry->value : NULL;
}

void *map_get_str(const Map *map, const char *key) {
  return map_get(map, key, strlen(key));
}

void **map_slot(Arena *arena, Map *map, const void *key, size_t key_size) {
  if (!map->entries)
    map->entries = ARENA_NEW(arena, MapEntries);
  if (map->entries->count == map->entries->slot_count / 2)
    grow(arena, map->entries);
  const uint32_t hash = (uint32_t)hash_bytes(key, key_size);
  Slot *slot = slot_for(map->entries, key, key_size, hash);
  if (!slot->entry) {
    *slot = (Slot){arena_alloc(arena, 1, sizeof(Entry) + key_size), hash, (uint32_t)key_size};
    memcpy(slot->entry->key, key, key_size);
    map->entries->count++;
  }
  return &slot->entry->value;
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

void *map_get_pointer(const Map *map, const void *key) {
  const uintptr_t address = (uintptr_t)key;
  return map_get(map, &address, sizeof address);
}

void **map_slot_pointer(Arena *arena, Map *map, const void *key) {
  const uintptr_t address = (uintptr_t)key;
  return map_slot(arena, map, &address, sizeof address);
}
