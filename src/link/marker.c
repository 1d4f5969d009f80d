#include "link/marker.h"

typedef VEC(uint64_t) Bits;

struct Marker {
  Arena *arena;
  Bits *live; // by unit
  VEC(Part) pending;
};

Marker *marker_create(const Link *link) {
  Marker *marker = ARENA_NEW(link->arena, Marker);
  marker->arena = link->arena;
  marker->live = ARENA_ARRAY(link->arena, Bits, link->units.count);
  return marker;
}

bool marker_is_live(const Marker *marker, const Unit *unit, uint32_t part) {
  const Bits *bits = &marker->live[unit->index];
  return part / 64 < bits->count && (bits->items[part / 64] >> (part % 64) & 1);
}

bool marker_mark(Marker *marker, const Unit *unit, uint32_t part) {
  if (part == NO_INDEX || marker_is_live(marker, unit, part))
    return false;
  Bits *bits = &marker->live[unit->index];
  while (bits->count <= part / 64)
    VEC_PUSH(marker->arena, bits, 0);
  bits->items[part / 64] |= UINT64_C(1) << (part % 64);
  VEC_PUSH(marker->arena, &marker->pending, (Part){unit, part});
  return true;
}

bool marker_next(Marker *marker, Part *part) {
  if (marker->pending.count == 0)
    return false;
  *part = marker->pending.items[--marker->pending.count];
  return true;
}
