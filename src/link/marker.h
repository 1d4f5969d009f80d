// The bookkeeping of garbage collection: which parts of which units are live, and which of those
// still have references to follow. A part is a section, or an atom where a linker collects those.
//
//   for (each root) marker_mark(marker, unit, part);
//   while (marker_next(marker, &next)) for (each reference of next) marker_mark(...);
#ifndef REGAUDIT_LINK_MARKER_H
#define REGAUDIT_LINK_MARKER_H

#include "link/link.h"

typedef struct Marker Marker;

typedef struct GcNode {
  const Unit *unit;
  uint32_t index;
} GcNode;

// For the units that the link has now.
Marker *marker_create(const Link *link);

// Whether the part was dead until now. NO_INDEX is ignored.
bool marker_mark(Marker *marker, const Unit *unit, uint32_t part);

// Takes a marked part that has not been taken yet.
bool marker_next(Marker *marker, GcNode *part);

bool marker_is_live(const Marker *marker, const Unit *unit, uint32_t part);

#endif
