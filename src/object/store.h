// The cache of what is slow to derive from inputs, under XDG_CACHE_HOME. Every failure is only a
// miss.
#ifndef REGAUDIT_OBJECT_STORE_H
#define REGAUDIT_OBJECT_STORE_H

#include "object/loader.h"

// Everything that an entry depends on.
typedef struct StoreKey {
  const char *folder; // one for each kind of entry
  const char *recipe;
  Bytes input;
} StoreKey;

// `value` lives as long as the loader.
bool store_find(Loader *loader, StoreKey key, Bytes *value);
void store_add(StoreKey key, Bytes value);

// Keeps one folder within its limits. Does the work at most once an hour.
void store_trim(const char *kind);

#endif
