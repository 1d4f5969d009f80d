// The simulation records one reason for each unit; following them leads to a root.
#include "audit/provenance.h"

#include "object/describe.h"

static const char *symbol_of(Arena *arena, const Link *link, const Unit *unit) {
  const char *name = names_text(loader_names(link->loader), unit->reason.symbol);
  return demangle(arena, unit_object(unit) ? object_plain_name(unit_object(unit), name) : name,
                  DETAIL_NAME);
}

static const Unit *loader_of(const Link *link, const Unit *unit) {
  VEC_EACH (other, &link->units)
    VEC_EACH (needed, &(*other)->dependencies)
      if (*needed == unit && (*other)->loaded)
        return *other;
  return NULL;
}

// A library that is left out of the output can still be loaded by another.
static Reason reason_of(const Link *link, const Unit *unit) {
  if (unit->kept || unit->reason.kind == REASON_DEPENDENCY || unit->reason.kind == REASON_DLOPEN)
    return unit->reason;
  return (Reason){REASON_DEPENDENCY, loader_of(link, unit), NO_NAME};
}

const char *provenance_step(Arena *arena, const Link *link, const Unit *unit) {
  const char *subject = unit_describe(arena, unit);
  const Reason reason = reason_of(link, unit);
  const char *by = reason.unit ? unit_describe(arena, reason.unit) : "another input";
  switch (reason.kind) {
  case REASON_WHOLE_ARCHIVE:
    return str_format(arena, "%s is linked because its whole archive is", subject);
  case REASON_REFERENCE:
    return str_format(arena, "%s is linked because %s refers to %s", subject, by,
                      symbol_of(arena, link, unit));
  case REASON_OPTION:
    return reason.symbol == NO_NAME
               ? str_format(arena, "%s is linked because an option asks for it", subject)
               : str_format(arena, "%s is linked because an option asks for %s", subject,
                            symbol_of(arena, link, unit));
  case REASON_DEPENDENCY:
    return str_format(arena, "%s is loaded because %s needs it", subject, by);
  case REASON_DLOPEN:
    return str_format(arena, "%s is opened with dlopen", subject);
  case REASON_IMAGE:
    return str_format(arena, "%s was linked with it", subject);
  default:
    return str_format(arena, "%s is on the line", subject);
  }
}

Strings provenance_chain(Arena *arena, const Link *link, const Unit *unit) {
  bool *seen = ARENA_ARRAY(arena, bool, link->units.count);
  Strings steps = {0};
  for (; unit && !seen[unit->index]; unit = reason_of(link, unit).unit) {
    seen[unit->index] = true;
    VEC_PUSH(arena, &steps, provenance_step(arena, link, unit));
  }
  return steps;
}

const Unit *provenance_failed_module(const Link *link, const Unit *unit) {
  for (size_t steps = 0; unit && !unit->loaded && steps < link->units.count; steps++) {
    if (unit->reason.kind == REASON_DLOPEN)
      return unit;
    unit = unit->reason.kind == REASON_DEPENDENCY ? unit->reason.unit : NULL;
  }
  return NULL;
}
