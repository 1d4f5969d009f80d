// What the SECTIONS commands of a link's scripts say about which input sections survive, in what
// order, and between which symbols. Addresses and sizes play no part.
#ifndef REGAUDIT_COMMAND_GNU_LAYOUT_H
#define REGAUDIT_COMMAND_GNU_LAYOUT_H

#include "base/map.h"
#include "command/gnu/expression.h"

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

typedef enum BoundKind {
  BOUND_INSIDE,   // it belongs to the placement's own output section
  BOUND_BETWEEN,  // it is assigned between two output sections
  BOUND_ELSEWHERE // it belongs to the neighbouring one
} BoundKind;

// A symbol that points at one end of a placement.
typedef struct Bound {
  const char *symbol;
  BoundKind kind;
} Bound;

typedef VEC(Bound) Bounds;

// An input section description, such as KEEP(*(.table .table.*)).
typedef struct Placement {
  const char *output; // the output section
  const char *file;   // a wildcard, perhaps as archive:member
  Strings excluded_files;
  VEC(SectionPattern) sections;
  Bounds before; // in the order of their assignment
  Bounds after;
  Strings
      load_symbols; // LOADADDR() of its output section, if that holds only this run; in its first
  // Neighbours in one output section share this number, unless one is general. No table has two.
  uint32_t run;
  bool general;      // it takes all ordinary code or data, as *(.data*) does
  bool follows_data; // LONG() or the like
  bool precedes_data;
  bool keep;
  bool discard;
  // Where it is written, without its KEEP:
  const char *script;
  const char *script_text;
  const char *start;
  const char *end;
} Placement;

// An assignment, and where it stands.
typedef struct LayoutSymbol {
  const char *name;
  Expression value;
  uint32_t gap;       // how many placements come before it
  const char *output; // or NULL
  bool in_sections;
} LayoutSymbol;

typedef VEC(LayoutSymbol) LayoutSymbols;

// What a file pattern is held against, if the file is an archive's member.
typedef enum MemberNaming {
  MEMBER_BY_PARTS,    // GNU ld: the member's own name, unless the pattern has a colon
  MEMBER_IN_BRACKETS, // gold: "libx.a(m.o)"
  MEMBER_AFTER_COLON, // lld: "libx.a:m.o"
  MEMBER_OR_ONE_PART  // since lld 20, also "libx.a:" and ":m.o", but not in EXCLUDE_FILE
} MemberNaming;

typedef VEC(uint32_t) PlacementIndexes;

// A script that orders functions names each section, so those placements are found by the name.
typedef struct Layout {
  VEC(Placement) placements;
  PlacementIndexes with_wildcards;
  Map by_section; // PlacementIndexes of the others
  Map orphans;    // a section that only ADDR() or SIZEOF() names -> a Placement with its bounds
  Map stored;     // the symbols whose addresses LONG() and the like put into the output
  MemberNaming naming;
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

// Fills in the bounds of each placement, once all scripts are read.
void layout_find_bounds(Arena *arena, Layout *layout, const LayoutSymbols *symbols);

// The placement before (-1) or after (1) this one in the same run, or NULL.
const Placement *layout_neighbour(const Layout *layout, const Placement *placement, int step);

// As the script spells it, on one line; and the number of its first line there.
const char *placement_text(Arena *arena, const Placement *placement);
unsigned placement_line(const Placement *placement);

// The first placement that takes the section. `layout` may be NULL.
Placed layout_place(const Layout *layout, InputSection section);

// Whether some KEEP names the section, even if another placement takes it. `layout` may be NULL.
bool layout_keeps(const Layout *layout, InputSection section, bool heed_exclusions);

#endif
