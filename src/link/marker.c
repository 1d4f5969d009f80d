// Units take turns, and each is followed as far as it goes before the next. Its tables then stay in
// the processor's cache, where following each reference at once would jump all over a large link.
#include "link/marker.h"

typedef struct Marks {
  const Unit *unit;
  VEC(uint64_t) live; // a bit a part
  VEC(uint32_t) pending;
  bool waits; // for a turn
} Marks;

struct Marker {
  Arena *arena;
  Marks *marks; // by unit
  VEC(Marks *) turns;
  size_t turn;
};

Marker *marker_create(const Link *link) {
  Marker *marker = ARENA_NEW(link->arena, Marker);
  marker->arena = link->arena;
  marker->marks = ARENA_ARRAY(link->arena, Marks, link->units.count);
  return marker;
}

bool marker_is_live(const Marker *marker, const Unit *unit, uint32_t part) {
  const Marks *marks = &marker->marks[unit->index];
  return part / 64 < marks->live.count && (marks->live.items[part / 64] >> (part % 64) & 1);
}

bool marker_mark(Marker *marker, const Unit *unit, uint32_t part) {
  if (part == NO_INDEX || marker_is_live(marker, unit, part))
    return false;
  Marks *marks = &marker->marks[unit->index];
  VEC_EXTEND(marker->arena, &marks->live, (size_t)part / 64 + 1);
  marks->live.items[part / 64] |= UINT64_C(1) << (part % 64);
  VEC_PUSH(marker->arena, &marks->pending, part);
  if (!marks->waits)
    VEC_PUSH(marker->arena, &marker->turns, marks);
  marks->unit = unit;
  marks->waits = true;
  return true;
}

bool marker_next(Marker *marker, GcNode *part) {
  for (; marker->turn < marker->turns.count; marker->turn++) {
    Marks *marks = marker->turns.items[marker->turn];
    if (marks->pending.count > 0) {
      *part = (GcNode){marks->unit, marks->pending.items[--marks->pending.count]};
      return true;
    }
    marks->waits = false;
  }
  return false;
}
