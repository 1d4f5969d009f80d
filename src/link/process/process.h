// A running process as glibc's loader builds it: the program, the libraries that it needs, and
// the modules that it then opens with dlopen.
//
// The loader looks a symbol up in a list of files, a scope, and takes the first definition. Each
// file searches the global scope first, and then the scope of the dlopen call that brought it in:
//
//   app needs libcore.so           global scope:  app libcore.so libc.so.6
//   dlopen(a.so, RTLD_LOCAL)       a.so searches  app libcore.so libc.so.6,  a.so liba.so ...
//   dlopen(b.so, RTLD_GLOBAL)      b.so searches  app libcore.so libc.so.6,  b.so libb.so ...
//   dlopen(c.so, RTLD_LOCAL)       c.so searches  app libcore.so libc.so.6 b.so libb.so,  c.so ...
//
// So what the program exports wins over a module's own copy, and nobody sees into a.so. There are
// two exceptions. A file with DT_SYMBOLIC (-Bsymbolic) searches itself first. And a lookup that
// ends at an STB_GNU_UNIQUE symbol gets whichever such definition the process found first, in any
// scope; GCC gives that binding to the static variables of inline functions and templates.
#ifndef REGAUDIT_LINK_PROCESS_PROCESS_H
#define REGAUDIT_LINK_PROCESS_PROCESS_H

#include "base/pair_map.h"
#include "link/elf/library_finder.h"
#include "link/family.h"
#include "link/name_table.h"

// The start of the program, or one call of dlopen.
typedef struct Loading {
  Units scope;         // the file and all that it needs, breadth first
  PairMap ranks;       // Unit -> its place in `scope`
  Units added;         // those that were not loaded before, in the order in which they start
  size_t global_count; // how much of the global scope there was by then
} Loading;

// What the loader knows of one file.
typedef struct LinkMap {
  const Unit *unit;
  const Loading *loading;       // the one that brought it in
  const struct LinkMap *needer; // the first that asked for it, whose DT_RPATH it inherits
  const char *path;             // as the loader opened it; its folder is $ORIGIN
  size_t global_rank;           // its place in the global scope, from 1; 0 if it is not there
  size_t turn;                  // in which files are relocated
  bool is_indexed;
  bool *is_referenced; // by symbol: some relocation names it. NULL until asked for
} LinkMap;

typedef struct LoadedProcess {
  Link *link;
  const Unit *image; // the linked program; NULL if the link is simulated
  LinkMap program;   // of a simulated program, which has no unit; a needer only
  Dynamic program_paths;
  LibraryFinder finder;
  PairMap maps; // Unit -> LinkMap
  Map names;    // each soname that was asked for or is declared -> Unit
  size_t global_count;
  size_t turns;
  bool lacks_library; // one that the program needs was not found, and may define anything
  NameTable symbols;  // see lookup.c
  Loading start;
  VEC(Loading *) openings; // those that succeed
  LoadFailures failures;
} LoadedProcess;

static inline LinkMap *process_map(const LoadedProcess *process, const Unit *unit) {
  return pair_map_get_pointer(&process->maps, unit);
}

// load.c

// The process of a linked program, with the libraries that it needs.
LoadedProcess *process_of_image(Link *link, Unit *image);

// lookup.c

// Makes a file's dynamic symbols known to the lookups.
void process_index(LoadedProcess *process, LinkMap *map);

// What the loader finds for `name`, when `from` refers to it. `from` is loaded.
Definer process_bind(LoadedProcess *process, const Unit *from, Name name);

// The first definition in the libraries that the program starts with.
Definer process_bind_in_libraries(LoadedProcess *process, Name name);

// Appends the references of a loaded file that the loader would fail on.
void process_find_undefined(LoadedProcess *process, const Unit *unit, Undefineds *undefined);

#endif
