// What the parts of the GNU ld and gold resolver share.
#ifndef REGAUDIT_LINK_ELF_RESOLVE_BFD_H
#define REGAUDIT_LINK_ELF_RESOLVE_BFD_H

#include "link/elf/rounds.h"
#include "link/elf/state.h"

// Something that is searched for wanted names: an archive, a --start-lib range, or a library that
// a group may come back to.
typedef struct LazyFile {
  Rounds rounds;          // over its index, or its objects
  VEC(uint32_t) mentions; // those in the present group
  uint32_t group;
  uint32_t *slot_of; // of a range: where each object now stands
  bool queued;       // its mentions are waiting in the group's rounds
} LazyFile;

// A lazy file's definition of a name.
typedef struct LazySymbol {
  LazyFile *lazy_file;
  uint32_t position;
  uint32_t next; // one more than an index; 0 ends the list
} LazySymbol;

typedef struct BfdResolver {
  ElfLink *elf;
  VEC(LazySymbol) lazy_symbols;
  NameTable latest_lazy; // of uint32_t: each starts a list in `lazy_symbols`
  Rounds group_rounds;   // over mentions
  uint32_t group;        // the present one, or 0
  // How many names have become undefined. Another round starts only if the last one added some.
  uint32_t undefined_count;
  Map listed;             // the sonames that needed libraries depend on
  size_t next_want;       // in GnuOptions.wants
  size_t next_assignment; // in GnuOptions.assignments
} BfdResolver;

// Has the file's position looked at whenever the name may pull something.
void resolver_add_lazy(BfdResolver *resolver, LazyFile *lazy_file, uint32_t position, Name name);

// Has the present group come back to the file.
void resolver_queue(BfdResolver *resolver, LazyFile *lazy_file);

// Whether the name, as it stands now, pulls `unit`, which defines it.
bool resolver_pulls(BfdResolver *resolver, Name name, const Unit *unit);

void resolver_ask(BfdResolver *resolver, Name name, const GnuWant *option);
void resolver_add_object(BfdResolver *resolver, Unit *unit, const Input *input, Reason reason);

// False if the library is not needed so far, and has been left out.
bool resolver_add_library(BfdResolver *resolver, const ElfMention *mention);

// What GNU ld does about visibility before it enters an object's symbol. `excluded` says whether
// --exclude-libs names the object's archive.
void elf_hide_as_bfd(ElfLink *elf, Definer symbol, bool excluded);

// The same for gold.
void elf_hide_as_gold(ElfLink *elf, const Global *global, bool excluded);

#endif
