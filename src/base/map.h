// A hash map from bytes to a pointer: uthash, with its memory in an arena. A zeroed Map is empty
// and ready. Keys are copied; a struct used as a key must have no padding.
#ifndef REGAUDIT_BASE_MAP_H
#define REGAUDIT_BASE_MAP_H

#include "base/arena.h"

#include <stdbool.h>

typedef struct MapEntry MapEntry;

typedef struct Map {
  MapEntry *entries;
} Map;

// NULL when the key is absent.
void *map_get(const Map *map, const void *key, size_t key_size);
void *map_get_str(const Map *map, const char *key);

// Where the key's value is kept; it holds NULL for a new key. The address stays valid.
void **map_slot(Arena *arena, Map *map, const void *key, size_t key_size);
void **map_slot_str(Arena *arena, Map *map, const char *key);

// For a map used as a set: true if the key is new.
bool map_add(Arena *arena, Map *map, const void *key, size_t key_size);
bool map_add_str(Arena *arena, Map *map, const char *key);

#endif
