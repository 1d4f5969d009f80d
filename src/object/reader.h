// What the loader and the readers of formats know of each other. Nothing outside src/object
// includes this. To add a format, give it a FileFormat and a row in open.c.
#ifndef REGAUDIT_OBJECT_READER_H
#define REGAUDIT_OBJECT_READER_H

#include "object/loader.h"

typedef struct FileFormat {
  // By the first few bytes. A damaged file of this format is still recognized.
  bool (*recognizes)(Bytes bytes);
  // Gets loader, file, member, bytes, id and cache; sets the rest from the file's headers.
  bool (*open)(Object *object, Error *error);
  // A container has this in place of `open`. It narrows `bytes` to the object or archive that it
  // holds for `architecture`, which may be NULL.
  bool (*unwrap)(Bytes *bytes, const char *architecture, Error *error);
  // Of a container that `unwrap` accepts for no architecture: what that leaves out, or NULL.
  const char *(*left_out)(Arena *arena, Bytes bytes);
} FileFormat;

// NULL for an archive, and for what is no binary of a known format.
const FileFormat *format_of(Bytes bytes);

const LoaderOptions *loader_options(Loader *loader);

// Runs `release(resource)` when the loader is freed, latest first.
void loader_on_free(Loader *loader, void (*release)(void *resource), void *resource);

// One that no reader has opened yet.
Object *loader_new_object(Loader *loader, const char *file, const char *member, Bytes bytes);

// The contents of a regular file, for as long as the loader lives.
bool loader_read(Loader *loader, const char *path, Bytes *bytes, Error *error);

// These bytes will hardly be read again, and need not count as memory in use.
void loader_page_out(Loader *loader, Bytes bytes);

// Opens bytes of a known format as an object. The strings and bytes must outlive the loader.
Object *loader_open_object(Loader *loader, const char *file, const char *member, Bytes bytes,
                           Error *error);

// Names in a string table may overlap, so a small file could spell terabytes of them. A reader
// that measures or hashes names spends their lengths from a budget set by the table's size.
typedef struct NameBudget {
  uint64_t left;
} NameBudget;

static inline NameBudget name_budget(uint64_t table_size) {
  const uint64_t ample = 64 * table_size + (16 << 20);
  const uint64_t most = 2 * table_size + (256 << 20);
  return (NameBudget){ample < most ? ample : most};
}

static inline bool name_budget_spend(NameBudget *budget, size_t length, Error *error) {
  if (length > budget->left)
    return error_set(error,
                     "its names overlap past the limit of 64 times their table's size, or 256 MiB");
  budget->left -= length;
  return true;
}

#endif
