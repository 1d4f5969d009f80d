// What the two halves of the archive reader, and the loader, know of each other.
#ifndef REGAUDIT_OBJECT_ARCHIVE_H
#define REGAUDIT_OBJECT_ARCHIVE_H

#include "object/loader.h"

typedef struct ArchiveState {
  Bytes bytes;
  const char *identity;    // for the cache, or NULL
  struct Summary *summary; // NULL unless the cache had one
  Bytes index_bytes;
  unsigned index_word; // 4 or 8
  bool index_bsd;
  bool index_read;
  bool cut;        // the members end early, and that has been reported
  bool is_damaged; // in that way, or in its index
  ArchiveIndex index;
  size_t members_read; // whose globals have been
} ArchiveState;

bool archive_recognizes(Bytes bytes);

// Damage is recorded as a problem, and the members before it remain.
Archive *archive_open(Loader *loader, const char *path, Bytes bytes, const char *identity);

// NULL if no member's header is at `offset`.
Member *archive_member_at(const Archive *archive, uint64_t offset);

// The globals of one more member have been read.
void archive_note_member_read(Archive *archive);

// Whether the index names a member past the last one: the sign of a cut between two members.
bool archive_index_overruns(const Archive *archive);

#endif
