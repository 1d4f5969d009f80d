// The loader opens each file once and owns all that is parsed from it. A simulation changes none
// of this, so trying a fix or another linker costs no second read.
#ifndef REGAUDIT_OBJECT_LOADER_H
#define REGAUDIT_OBJECT_LOADER_H

#include "object/object.h"

typedef struct Archive Archive;

// Members may share a name; the Member itself is the identity.
typedef struct Member {
  Archive *archive;
  const char *name;
  uint64_t offset; // of its header
  uint64_t size;
  Bytes bytes;      // of a thin member: empty until member_object() maps it
  const char *path; // of a thin member's own file; otherwise NULL
  Object *object;
  IndexRun listing; // known after archive_index(); empty unless the names stand in a row
  bool opened;
  bool indexed; // the index names it; known after archive_index()
} Member;

typedef VEC(IndexEntry) ArchiveIndex;

struct Archive {
  Loader *loader;
  const char *file;
  VEC(Member) members; // without the index and the table of long names
  bool thin;
  bool bsd;
  bool has_index;
  struct ArchiveState *state;
};

typedef enum FileKind {
  FILE_UNREADABLE, // missing, damaged, or of no known format
  FILE_OBJECT,
  FILE_ARCHIVE
} FileKind;

// Two paths to one file give the same File, which keeps the first path.
typedef struct File {
  FileKind kind;
  const char *path;
  const char *failure; // why it is unreadable
  bool foreign;        // unreadable because it is no binary of a known format
  Object *object;
  Archive *archive;
} File;

typedef struct LoaderOptions {
  const char *architecture; // the slice to take from a universal file; NULL for the first
  Strings compiler;         // the link's driver and its target options, for IR; may be empty
  unsigned jobs;            // how many conversions may run at once; 0 for one a processor
} LoaderOptions;

Loader *loader_create(const LoaderOptions *options);
void loader_free(Loader *loader);

Arena *loader_arena(Loader *loader);
Names *loader_names(Loader *loader);

// Damage met inside files that did open. Whether an unreadable File matters is its caller's call.
Problems *loader_problems(Loader *loader);

// Where a module keeps what it has for the whole loader; NULL at first.
void **loader_state(Loader *loader, const char *module);

// Never NULL.
const File *loader_open(Loader *loader, const char *path);

// The same for bytes in memory, which must outlive the loader.
const File *loader_open_bytes(Loader *loader, const char *path, Bytes bytes);

// Converts those of `objects` that are IR only, in parallel, ahead of object_native().
void loader_prepare_native(Loader *loader, Object *const *objects, size_t count);

// In the index's own order; empty without one.
const ArchiveIndex *archive_index(Archive *archive);

Object *member_open(Member *member);

// NULL if the member is damaged (a problem is recorded) or is no object at all.
static inline Object *member_object(Member *member) {
  return member->opened ? member->object : member_open(member);
}

#endif
