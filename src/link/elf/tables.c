// Tables: sections that the linker lays end to end, and that the program walks from a symbol at
// their start. The linker makes __start_X and __stop_X for a section X; a script may make others.
// A few frameworks, such as Criterion, look the section up by name in the section headers instead.
#include "link/elf/state.h"

const char *section_bounded_by(const char *symbol) {
  const char *section = str_after(symbol, "__start_");
  return section ? section : str_after(symbol, "__stop_");
}

static bool is_used_bound(const ElfLink *elf, const char *prefix, const char *name) {
  const ElfEntry *entry = elf_find(elf, prefix, name);
  return entry && entry->used && !is_defined_by_object(entry);
}

static bool has_used_bounds(const ElfLink *elf, const char *name) {
  return is_c_identifier(name) &&
         (is_used_bound(elf, "__start_", name) || is_used_bound(elf, "__stop_", name));
}

const Placement *elf_bounded_placement(const ElfLink *elf, const Unit *unit,
                                       const Section *section) {
  const Layout *layout = elf->options->layout;
  const Placement *placement = elf_place(elf, unit, section).placement;
  if (placement)
    return placement->general ? NULL : placement;
  return layout ? map_get_str(&layout->orphans, section->name) : NULL;
}

// The nearest bound, in the direction of `step`, that the program uses; or NULL.
static const Bound *used_bound(const ElfLink *elf, const Placement *from, int step) {
  for (const Placement *at = from; at; at = layout_neighbour(elf->options->layout, at, step)) {
    const Bounds *bounds = step < 0 ? &at->before : &at->after;
    for (size_t i = bounds->count; i-- > 0;)
      if (is_used_bound(elf, "", bounds->items[i].symbol))
        return &bounds->items[i];
  }
  return NULL;
}

// The symbol at which the script starts the section's table, if the program uses it; else NULL.
static const char *script_bound(const ElfLink *elf, const Unit *unit, const Section *section) {
  const Placement *placement = elf_bounded_placement(elf, unit, section);
  const Bound *start = used_bound(elf, placement, -1);
  if (!start || start->kind == BOUND_INSIDE)
    return start ? start->symbol : NULL;
  // A symbol outside the output section may as well be the end of what comes before. Between two
  // that each belong to a neighbour, such as __init_array_end and _sdata, lies no table.
  const Bound *end = used_bound(elf, placement, 1);
  return end && (start->kind != BOUND_ELSEWHERE || end->kind != BOUND_ELSEWHERE) ? start->symbol
                                                                                 : NULL;
}

static bool holds_string(Object *object, const char *text) {
  const Bytes sought = {(const uint8_t *)text, strlen(text) + 1};
  VEC_EACH (section, &object_contents(object)->sections) {
    const uint8_t *at =
        section->kind == SECTION_CONSTANT ? bytes_find(section->bytes, sought) : NULL;
    if (at && (at == section->bytes.data || !at[-1]))
      return true;
  }
  return false;
}

static bool is_spelled_by_program(ElfLink *elf, const char *name) {
  static const bool ANSWERS[] = {false, true};
  void **slot = map_slot_str(elf->arena, &elf->spelled_sections, name);
  bool is_spelled = false;
  for (size_t i = 0; !*slot && !is_spelled && i < elf->link->units.count; i++) {
    const Unit *unit = elf->link->units.items[i];
    Object *object = unit->loaded && unit->input && unit->input->origin != ORIGIN_DRIVER
                         ? unit_object(unit)
                         : NULL;
    is_spelled = object && object->lto < LTO_GCC_SLIM && holds_string(object, name);
  }
  if (!*slot)
    *slot = (void *)&ANSWERS[is_spelled];
  return *(const bool *)*slot;
}

const char *elf_table(ElfLink *elf, const Unit *unit, const Section *section) {
  static const char *const runtime_tables[] = {".fini", ".dtors", ".note", ".ARM.ex", NULL};
  if (section->stage != STAGE_NONE || section->kind == SECTION_UNWIND ||
      section->kind == SECTION_OTHER || str_starts_with_any(section->name, runtime_tables))
    return NULL;
  const Placement *placement = elf_place(elf, unit, section).placement;
  if (placement && !placement->discard && has_used_bounds(elf, placement->output))
    return placement->output;
  if (has_used_bounds(elf, section->name))
    return section->name;
  const char *start = script_bound(elf, unit, section);
  const char *table = start ? start : elf_marked_table(elf, unit, section);
  if (!table && is_c_identifier(section->name) && is_spelled_by_program(elf, section->name))
    return section->name;
  return table;
}
