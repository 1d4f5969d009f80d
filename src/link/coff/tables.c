// Tables that a program walks. On Windows the entries go in a section such as plugins$m, and the
// bounds are variables in plugins$a and plugins$z, since the linker sorts by what follows the
// dollar. GNU ld also offers __start_NAME and __stop_NAME, as it does for ELF.
#include "link/coff/state.h"

// The least and the greatest full name among the kept sections of one group.
typedef struct Bounds {
  const char *name;
  const char *first;
  const char *last;
} Bounds;

static size_t group_length(const Section *section) {
  const char *dollar = strchr(section->name, '$');
  const bool data = section->kind == SECTION_DATA || section->kind == SECTION_CONSTANT;
  return dollar && data && !coff_section_is_standard(section->name)
             ? (size_t)(dollar - section->name)
             : 0;
}

static void widen_bounds(CoffLink *coff, const Section *section) {
  const size_t length = group_length(section);
  if (!length)
    return;
  void **slot = map_slot(coff->arena, coff->tables, section->name, length);
  if (!*slot) {
    *slot = ARENA_NEW(coff->arena, Bounds);
    *(Bounds *)*slot = (Bounds){str_copy_n(coff->arena, section->name, length), section->name, ""};
  }
  Bounds *bounds = *slot;
  if (strcmp(section->name, bounds->first) < 0)
    bounds->first = section->name;
  if (strcmp(section->name, bounds->last) > 0)
    bounds->last = section->name;
}

static void find_bounds(CoffLink *coff) {
  coff->tables = ARENA_NEW(coff->arena, Map);
  VEC_EACH (unit, &coff->loaded) {
    Object *object = unit_object(*unit);
    object = object && object_may_register(object) ? unit_native(*unit) : NULL;
    if (object)
      VEC_EACH (section, &object_contents(object)->sections)
        widen_bounds(coff, section);
  }
}

static bool is_referenced(CoffLink *coff, const char *prefix, const char *section) {
  const char *symbol = coff_decorate(coff, str_format(coff->arena, "%s%s", prefix, section));
  const SymbolState state = coff_entry(coff, names_find(coff->names, symbol))->state;
  return state == STATE_UNDEFINED || state == STATE_WEAK;
}

const char *coff_table(Link *link, const Unit *unit, uint32_t index) {
  CoffLink *coff = link->state;
  Object *object = unit_is_shared(unit) ? NULL : unit_native(unit);
  if (!object || index >= object_contents(object)->sections.count)
    return NULL;
  const Section *section = &object_contents(object)->sections.items[index];
  if (coff->traits.searches_in_place && !coff_section_is_standard(section->name) &&
      (is_referenced(coff, "__start_", section->name) ||
       is_referenced(coff, "__stop_", section->name)))
    return section->name;
  const size_t length = group_length(section);
  if (length && !coff->tables)
    find_bounds(coff);
  const Bounds *bounds = length ? map_get(coff->tables, section->name, length) : NULL;
  const bool between =
      bounds && strcmp(bounds->first, section->name) < 0 && strcmp(section->name, bounds->last) < 0;
  return between ? bounds->name : NULL;
}
