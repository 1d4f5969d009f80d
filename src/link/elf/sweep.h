// What the parts of the sweep share: sweep.c walks the line, sweep_symbols.c enters symbols.
#ifndef REGAUDIT_LINK_ELF_SWEEP_H
#define REGAUDIT_LINK_ELF_SWEEP_H

#include "link/elf/rounds.h"
#include "link/elf/state.h"

// Something that is searched for wanted names: an archive, a --start-lib range, or a library that
// a group may come back to.
typedef struct Shelf {
  Rounds rounds;          // over its index, or its objects
  VEC(uint32_t) mentions; // those in the present group
  uint32_t group;
  uint32_t *slot_of; // of a range: where each object now stands
  bool queued;       // its mentions are waiting in the group's rounds
} Shelf;

// A shelf's definition of a name.
typedef struct Offer {
  Shelf *shelf;
  uint32_t position;
  uint32_t next; // one more than an index; 0 ends the list
} Offer;

typedef struct Sweep {
  ElfLink *elf;
  VEC(Offer) offers;
  NameTable latest_offers; // of uint32_t: each starts a list in `offers`
  Rounds group_rounds;     // over mentions
  uint32_t group;          // the present one, or 0
  // How many names have become undefined. Another round starts only if the last one added some.
  uint32_t undefined_count;
  Map listed;             // the sonames that needed libraries depend on
  size_t next_want;       // in GnuOptions.wants
  size_t next_assignment; // in GnuOptions.assignments
} Sweep;

// Has the shelf's position looked at whenever the name may pull something.
void sweep_offer(Sweep *sweep, Shelf *shelf, uint32_t position, Name name);

// Has the present group come back to the shelf.
void sweep_queue(Sweep *sweep, Shelf *shelf);

// Whether the name, as it stands now, pulls `unit`, which defines it.
bool sweep_pulls(Sweep *sweep, Name name, const Unit *unit);

void sweep_ask(Sweep *sweep, Name name, const GnuWant *option);
void sweep_add_object(Sweep *sweep, Unit *unit, const Input *input, Reason reason);

// False if the library is not needed so far, and has been left out.
bool sweep_add_library(Sweep *sweep, const Mention *mention);

// What GNU ld does about visibility before it enters an object's symbol. `excluded` says whether
// --exclude-libs names the object's archive.
void sweep_hide(ElfLink *elf, Definer symbol, bool excluded);

// The same for gold.
void sweep_mark(ElfLink *elf, const Global *global, bool excluded);

#endif
