// A stand-in is an archive whose registrars survive a plain link. It has the members of the
// original, and each member that holds a registry now refers to those that fill it, by anchors
// (object/anchor.h). So whoever uses the registry gets them, once, from any linker.
//
// A registrar without such a holder is referred to by one member, the root, and something else has
// to ask for that. On ELF the stand-in is then a script, which names an object that does, and the
// archive. Elsewhere the consumer needs one flag.
#ifndef REGAUDIT_QUERY_STAND_IN_H
#define REGAUDIT_QUERY_STAND_IN_H

#include "query/registrars.h"

typedef struct StandInFile {
  const char *suffix; // after the stand-in's own name
  Bytes bytes;
} StandInFile;

typedef struct StandIn {
  VEC(StandInFile) files; // the one without a suffix is last
  const char *root;       // the symbol that a consumer has to ask for, or NULL
  Strings holders;        // the anchors of members that a consumer pulls in by using them
  Strings wanted;         // the anchors of all that it is then to have
} StandIn;

typedef struct StandInOptions {
  const char *name;   // without a folder
  const char *anchor; // a C name for the root, which then brings in all that is wanted; or NULL
} StandInOptions;

// `link` and `roles` are as for registrars_find(). `sample` is an object of the archives.
bool stand_in_make(Link *link, const Roles *roles, Object *sample, const StandInOptions *options,
                   StandIn *stand_in, Error *error);

// The archive behind a stand-in that is a script; for any other file, `path` itself.
const char *stand_in_archive(Arena *arena, const char *path);

#endif
