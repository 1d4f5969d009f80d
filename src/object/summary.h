// What the cache keeps of an archive. For the archive reader alone.
#ifndef REGAUDIT_OBJECT_SUMMARY_H
#define REGAUDIT_OBJECT_SUMMARY_H

#include "object/loader.h"

typedef struct Summary Summary;

// Gives the archive its members. NULL, and nothing has changed, if the cache has no summary of it.
Summary *summary_find(Archive *archive);

// False if the index must be read from the archive.
bool summary_read_index(Summary *summary, ArchiveIndex *index);

// Stands in for the opening of a new object.
void summary_describe(const Summary *summary, Member *member, Object *object);

// For an archive of whose members all globals have been read. It may do nothing.
void summary_write(const Archive *archive);

#endif
