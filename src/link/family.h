// What a family of linkers (ELF, Darwin, COFF) provides behind link.h, and the helpers that the
// families share.
#ifndef REGAUDIT_LINK_FAMILY_H
#define REGAUDIT_LINK_FAMILY_H

#include "base/map.h"
#include "link/link.h"

// Each operation answers the link_*() function of the same name.
typedef struct LinkFamily {
  // Fills in the units, the model and the state of a link that has its command and loader.
  void (*simulate)(Link *link);
  Definer (*bind)(Link *link, const Unit *from, Name name);
  // Optional: without it, the globals of every unit that is not loaded are indexed on first use.
  Definer (*dropped_definer)(Link *link, Name name);
  bool (*exports)(Link *link, Name name);
  // Asked only about a loaded unit.
  Fate (*fate)(Link *link, const Unit *unit, Place place);
  const char *(*table)(Link *link, const Unit *unit, uint32_t section);
  bool (*may_hold_table)(Link *link, const Unit *unit);                        // optional
  SectionLoss (*explain_loss)(Link *link, const Unit *unit, uint32_t section); // optional
  // These two are called at most once a link.
  void (*startup_order)(Link *link, StartupOrder *order);
  void (*faults)(Link *link, Faults *faults);
} LinkFamily;

// Makes a link, and lets the family simulate it.
Link *link_create(Arena *arena, const Command *command, Loader *loader, const LinkFamily *family);

// The units of one file: a unit for an object or a shared library, a unit a member for an archive.
typedef struct Source {
  const File *file;
  uint32_t first; // in Link.units
  uint32_t count;
  uint32_t mentions; // how often link_source() has been asked for it
  void *state;       // the family's own
} Source;

// The units of the file at `path`, made on its first mention and not yet kept. `input` is NULL for
// a dependency. Gives NULL, and records a problem, if the file is unreadable or not of `format`.
// Members are not opened, so their format is the caller's to check.
Source *link_source(Link *link, const char *path, const Input *input, Format format);

// Marks a unit as kept and loaded through `input` (NULL leaves its input as it is), or counts one
// more copy if it is kept already.
void unit_keep(Unit *unit, const Input *input, Reason reason);

// The unit's machine code, which IR is compiled for; NULL if it cannot be read.
Object *unit_native(const Unit *unit);

#endif
