// What the two halves of the archive reader, and the loader, know of each other.
#ifndef REGAUDIT_OBJECT_ARCHIVE_H
#define REGAUDIT_OBJECT_ARCHIVE_H

#include "object/loader.h"

typedef struct ArchiveState {
  Bytes index_bytes;
  unsigned index_word; // 4 or 8
  bool index_bsd;
  bool index_read;
  bool cut; // the members end early, and that has been reported
  ArchiveIndex index;
  size_t unread_listings; // of members whose globals have not been read
} ArchiveState;

bool archive_recognizes(Bytes bytes);

// Damage is recorded as a problem, and the members before it remain.
Archive *archive_open(Loader *loader, const char *path, Bytes bytes);

// NULL if no member's header is at `offset`.
Member *archive_member_at(const Archive *archive, uint64_t offset);

// The globals of a member with a listing have been read.
void archive_note_listing_read(Archive *archive);

// Whether the index names a member past the last one: the sign of a cut between two members.
bool archive_index_overruns(const Archive *archive);

#endif
