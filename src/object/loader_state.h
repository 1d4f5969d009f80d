// What a loader holds. Private to loader.c, which serves the readers, and open.c, which calls them.
#ifndef REGAUDIT_OBJECT_LOADER_STATE_H
#define REGAUDIT_OBJECT_LOADER_STATE_H

#include "base/map.h"
#include "base/pair_map.h"
#include "object/reader.h"

typedef struct Cleanup {
  void (*function)(void *resource);
  void *resource;
} Cleanup;

struct Loader {
  Arena *arena;
  Names *names;
  Problems problems;
  LoaderOptions options;
  Map by_path;
  PairMap by_identity;
  Map states;
  VEC(Bytes) mappings;
  VEC(Cleanup) releases;
  uint32_t object_count;
  unsigned depth;
};

#endif
