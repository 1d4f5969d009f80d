// What the SECTIONS commands of a link's scripts say about which input sections survive, in what
// order, and between which symbols. Addresses and sizes play no part.
#ifndef REGAUDIT_COMMAND_GNU_LAYOUT_H
#define REGAUDIT_COMMAND_GNU_LAYOUT_H

#include "base/map.h"
#include "base/str.h"

#include <stdint.h>

typedef enum SortKind {
  SORT_NONE,
  SORT_BY_NAME,
  SORT_BY_PRIORITY
} SortKind;

typedef struct SectionPattern {
  const char *wildcard;
  Strings excluded_files;
  SortKind sort;
} SectionPattern;

// An input section description, such as KEEP(*(.table .table.*)).
typedef struct Placement {
  const char *output; // the output section
  const char *file;   // a wildcard, perhaps as archive:member
  Strings excluded_files;
  VEC(SectionPattern) sections;
  Strings symbols_before; // those assigned since the placement before
  Strings symbols_after;  // those assigned until the next one
  bool starts_inside;     // the last of `symbols_before` is within the output section
  bool general;           // it takes all ordinary code or data, as *(.data*) does
  bool keep;
  bool discard;
} Placement;

typedef VEC(uint32_t) PlacementIndexes;

// A script that orders functions names each section, so those placements are found by the name.
typedef struct Layout {
  VEC(Placement) placements;
  PlacementIndexes with_wildcards;
  Map by_section;        // PlacementIndexes of the others
  bool replaces_default; // a -T script has no INSERT
} Layout;

typedef struct InputSection {
  const char *file;
  const char *member; // or NULL
  const char *name;
} InputSection;

typedef struct Placed {
  const Placement *placement; // NULL for an orphan
  const SectionPattern *pattern;
} Placed;

void layout_add(Arena *arena, Layout *layout, const Placement *placement);

// The first placement that takes the section. `layout` may be NULL.
Placed layout_place(const Layout *layout, InputSection section);

// Whether some KEEP names the section, even if another placement takes it. `layout` may be NULL.
bool layout_keeps(const Layout *layout, InputSection section, bool heed_exclusions);

#endif
