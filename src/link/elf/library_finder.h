// Where the dynamic loader finds the libraries that a prebuilt file needs, outside any link.
#ifndef REGAUDIT_LINK_ELF_LIBRARY_FINDER_H
#define REGAUDIT_LINK_ELF_LIBRARY_FINDER_H

#include "command/budget.h"
#include "object/loader.h"

typedef struct LibraryFinder {
  Arena *arena;
  Loader *loader;
  const char *sysroot;    // "" for none
  Strings system_folders; // read on first use
  Budget budget;          // of one link, or of one root
  const Object *root;     // the last that was asked about
  Map inherited;          // Object.id -> the DT_RPATHs of the libraries through which it is loaded
} LibraryFinder;

// A DT_RPATH serves everything that is loaded below its library; a DT_RUNPATH does not.
void library_finder_pass_on(LibraryFinder *finder, const Object *needer, const Object *library);

// The file for a DT_NEEDED entry of `needer`, which `root` loads or is; NULL if none is found. A
// file that was shipped beside `root` wins over this machine's.
const char *library_finder_find(LibraryFinder *finder, const Object *root, const Object *needer,
                                const char *soname);

// A file whose search paths count, and the path whose folder is $ORIGIN in them.
typedef struct Needer {
  const Dynamic *dynamic;
  const char *path;
} Needer;

typedef VEC(Needer) Needers;

// The same, looking only where the loader does. `needers` is `needer`, then the file that loaded
// it, and so on up to the program.
const char *library_finder_load(LibraryFinder *finder, const Object *needer, const Needers *needers,
                                const char *soname);

#endif
