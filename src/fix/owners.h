// Which of a build system's targets made each file of a link. It comes from an owners file
// (doc/reference/owners.md), or from what the build system leaves in its folder.
#ifndef REGAUDIT_FIX_OWNERS_H
#define REGAUDIT_FIX_OWNERS_H

#include "base/error.h"
#include "base/map.h"
#include "base/str.h"

typedef enum Alwayslink {
  ALWAYSLINK_OFF,
  ALWAYSLINK_ON,
  ALWAYSLINK_UNAVAILABLE // the target's rule has no such attribute
} Alwayslink;

typedef struct BuildTarget {
  const char *name;
  const char *kind;       // the build system's word for it, such as "cc_library", or NULL
  const char *defined_in; // a build file, or NULL
  const char *macro;      // that the build file calls to make it, or NULL
  Alwayslink alwayslink;
  bool tree_sources;  // some of its sources are a generated folder
  Strings link_flags; // as the build file spells them
  Strings deps;
  Map prebuilt; // the path of a library among its sources -> that entry of the sources
} BuildTarget;

typedef VEC(BuildTarget *) BuildTargets;
typedef struct Owners Owners;

Owners *owners_create(Arena *arena);

// NULL on failure. The error gives the cause; the caller adds the path.
Owners *owners_read(Arena *arena, const char *path, Error *error);

// What the file says wrote it, or NULL.
const char *owners_build_system(const Owners *owners);

// Its major version, or 0.
long owners_build_system_version(const Owners *owners);

const BuildTargets *owners_targets(const Owners *owners);

// The target of that name, which is added if it is new.
BuildTarget *owners_target(Owners *owners, const char *name);

// `path` may be a folder, or a bare file name that stands for that name in any folder.
void owners_add_file(Owners *owners, const char *path, BuildTarget *target);

// The owner of a file, however its path is spelled, or NULL.
const BuildTarget *owners_find(Owners *owners, const char *path);

#endif
