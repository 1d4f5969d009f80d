// The cache of compiled IR objects, under XDG_CACHE_HOME. Every failure is only a miss.
#ifndef REGAUDIT_OBJECT_LTO_STORE_H
#define REGAUDIT_OBJECT_LTO_STORE_H

#include "object/loader.h"

// Everything that the compiled object depends on.
typedef struct StoreKey {
  const char *compiler;
  Bytes ir;
} StoreKey;

// `native` lives as long as the loader.
bool store_find(Loader *loader, StoreKey key, Bytes *native);
void store_add(StoreKey key, Bytes native);

// Keeps the cache within its limits. Does the work at most once an hour.
void store_trim(void);

#endif
