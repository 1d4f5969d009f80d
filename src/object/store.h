// The cache of what is slow to derive from inputs, under XDG_CACHE_HOME. Every failure is only a
// miss.
#ifndef REGAUDIT_OBJECT_STORE_H
#define REGAUDIT_OBJECT_STORE_H

#include "object/loader.h"

#include <sys/stat.h>

// Everything that an entry depends on.
typedef struct StoreKey {
  const char *folder; // one for each kind of entry
  const char *recipe;
  Bytes input;
} StoreKey;

// Text that changes whenever the file does. NULL for one that has just been changed, since it could
// be changed again without its times showing it.
const char *store_identity(Arena *arena, const struct stat *status);
const char *store_file_identity(Arena *arena, const char *path);

// Likewise for this program, since another build of one version may derive something else.
const char *store_own_identity(Loader *loader);

// The same for the bytes that were mapped: NULL too if the file has been replaced since.
const char *store_image_identity(Arena *arena, const Object *image);

// `status` is from before the image's file was opened.
void store_note_image(const Object *image, const struct stat *status);

// `value` lives as long as the loader, and is aligned as an arena's memory is.
bool store_find(Loader *loader, StoreKey key, Bytes *value);
void store_add(StoreKey key, Bytes value);

// Whether adding to this folder can succeed, for one who would first have to make the value.
bool store_accepts(Loader *loader, const char *kind);

// Keeps one folder within its limits. Does the work at most once an hour.
void store_trim(const char *kind);

#endif
