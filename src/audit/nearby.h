// Where to look for a library that a program lacks.
#ifndef REGAUDIT_AUDIT_NEARBY_H
#define REGAUDIT_AUDIT_NEARBY_H

#include "link/link.h"

typedef struct NearbyFolder {
  const char *path;
  // It is around a linked program, so its archives may have been on that program's link line.
  bool is_home;
} NearbyFolder;

typedef VEC(NearbyFolder) NearbyFolders;

// For a link: the folders that its line names. For a linked program: its own folder, the lib folder
// beside that, two levels below these, and the folders of its libraries. Never the C library's
// folder, which holds a whole distribution.
NearbyFolders nearby_folders(Arena *arena, const Link *link);

// Shortest first, so that of libx.so, libx.so.2 and libx.so.2.1 the one to link with comes first.
Strings nearby_libraries(Arena *arena, const char *folder);

#endif
