// The two ways to learn what survives --gc-sections, and the rules that they share. gc.c marks
// forwards from the roots, and is always right. gc_backward.c searches backwards, and is much
// quicker.
#ifndef REGAUDIT_LINK_ELF_GC_H
#define REGAUDIT_LINK_ELF_GC_H

#include "link/elf/state.h"

static inline bool elf_is_eh_frame(const Section *section) {
  return section->kind == SECTION_UNWIND && str_equal(section->name, ".eh_frame");
}

// Whether what a live section refers to, or is grouped with, is live too.
static inline bool elf_marks_targets(const Section *section) {
  return section->kind != SECTION_OTHER && !elf_is_eh_frame(section);
}

// Unwind tables keep personality routines and exception tables, but not the code that they
// describe. `target` is where the symbol is in their own object, or NULL.
static inline bool elf_unwinding_keeps(const Section *target, bool is_global) {
  return !target || (target->kind != SECTION_CODE && target->parent == NO_INDEX &&
                     (target->group == NO_INDEX || is_global));
}

// How many of a group's first members a member is tied to: each to the first, and that to all.
static inline size_t elf_group_neighbours(const Group *group, uint32_t member) {
  return group->sections.items[0] == member ? group->sections.count : 1;
}

// Whether a live reference to the name makes the library needed.
static inline bool elf_use_needs(const ElfEntry *entry, const Unit *library) {
  return entry->resolution == RESOLVED_SHARED && entry->wanted && entry->unit == library->index;
}

// gc.c

bool elf_is_exported_root(ElfLink *elf, const Global *definition);

// Whether marking has reached it so far. What options ask for is marked from the start.
bool elf_is_marked(ElfLink *elf, const Unit *unit, uint32_t section);

// Marks until it reaches the section, or has nothing left to follow.
bool elf_mark_until(ElfLink *elf, const Unit *unit, uint32_t section);

// gc_backward.c

typedef enum Liveness {
  LIVENESS_UNKNOWN,
  LIVENESS_LIVE,
  LIVENESS_DEAD
} Liveness;

Liveness elf_find_root_of_section(ElfLink *elf, const Unit *unit, uint32_t section);

// Whether live code uses the library. If it does, `reason` is set to one such use.
Liveness elf_find_root_of_library(ElfLink *elf, const Unit *library, Reason *reason);

#endif
