// Units take turns, and each is followed as far as it goes before the next. Its tables then stay in
// the processor's cache, where following each reference at once would jump all over a large link.
#include "link/marker.h"

// A marked part.
typedef struct Step {
  const Unit *unit;
  uint32_t index;
  const struct Step *cause; // the part that was being followed; NULL for a root
  const struct Step *next;  // among its unit's pending ones
} Step;

typedef struct Marks {
  VEC(uint64_t) live; // a bit a part
  const Step *pending;
  bool waits; // for a turn
  bool hurried;
} Marks;

typedef struct Turns {
  VEC(Marks *) queue;
  size_t current;
} Turns;

struct Marker {
  Arena *arena;
  Marks *marks; // by unit
  Turns hurried;
  Turns others;
  const Step *taken;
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
  while (marks->live.count <= part / 64)
    VEC_PUSH(marker->arena, &marks->live, 0);
  marks->live.items[part / 64] |= UINT64_C(1) << (part % 64);
  Step *step = ARENA_NEW(marker->arena, Step);
  *step = (Step){unit, part, marker->taken, marks->pending};
  marks->pending = step;
  Turns *turns = marks->hurried ? &marker->hurried : &marker->others;
  if (!marks->waits)
    VEC_PUSH(marker->arena, &turns->queue, marks);
  marks->waits = true;
  return true;
}

static const Step *take(Turns *turns) {
  for (; turns->current < turns->queue.count; turns->current++) {
    Marks *marks = turns->queue.items[turns->current];
    const Step *step = marks->pending;
    if (step) {
      marks->pending = step->next;
      return step;
    }
    marks->waits = false;
  }
  return NULL;
}

bool marker_next(Marker *marker, Part *part) {
  const Step *step = take(&marker->hurried);
  marker->taken = step = step ? step : take(&marker->others);
  if (step)
    *part = (Part){step->unit, step->index};
  return step != NULL;
}

void marker_hurry(Marker *marker, const Unit *unit) {
  marker->marks[unit->index].hurried = true;
}

Trail marker_trail(const Marker *marker) {
  Trail trail = {0};
  for (const Step *step = marker->taken; step && trail.count < LONGEST_TRAIL; step = step->cause)
    if (trail.count == 0 || trail.units[trail.count - 1] != step->unit)
      trail.units[trail.count++] = step->unit;
  return trail;
}
