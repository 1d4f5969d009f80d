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

// Start-up code needs the bounds of a section such as .ccmram too, to copy it from flash.
static bool is_only_copied(const ElfLink *elf, const Placement *placement) {
  const Layout *layout = elf->options->layout;
  if (!layout || !placement || placement->keep || !placement->run)
    return false;
  VEC_EACH (symbol, &layout->placements.items[placement->run - 1].load_symbols)
    if (is_used_bound(elf, "", *symbol))
      return true;
  return false;
}

// The symbol at which the script starts the section's table, if the program uses it; else NULL.
static const char *script_bound(const ElfLink *elf, const Unit *unit, const Section *section) {
  const Placement *placement = elf_bounded_placement(elf, unit, section);
  const Bound *start = is_only_copied(elf, placement) ? NULL : used_bound(elf, placement, -1);
  if (!start || start->kind == BOUND_INSIDE)
    return start ? start->symbol : NULL;
  // A symbol outside the output section may as well be the end of what comes before. Between two
  // that each belong to a neighbour, such as __init_array_end and _sdata, lies no table.
  const Bound *end = used_bound(elf, placement, 1);
  return end && (start->kind != BOUND_ELSEWHERE || end->kind != BOUND_ELSEWHERE) ? start->symbol
                                                                                 : NULL;
}

static const ByteRanges *program_constants(ElfLink *elf) {
  ProgramStrings *strings = &elf->program_strings;
  for (size_t i = 0; !strings->searches && i < elf->link->units.count; i++) {
    const Unit *unit = elf->link->units.items[i];
    Object *object = unit->loaded && unit->input && unit->input->origin != ORIGIN_DRIVER
                         ? unit_object(unit)
                         : NULL;
    if (object && object->lto < LTO_GCC_SLIM)
      VEC_EACH (section, &object_contents(object)->sections)
        if (section->kind == SECTION_CONSTANT)
          VEC_PUSH(elf->arena, &strings->constants, section->bytes);
  }
  return &strings->constants;
}

static bool holds_string(Bytes bytes, const char *text) {
  const Bytes sought = {(const uint8_t *)text, strlen(text) + 1};
  for (const uint8_t *at; (at = bytes_find(bytes, sought));) {
    if (at == bytes.data || !at[-1])
      return true;
    const size_t end = (size_t)(at - bytes.data) + sought.size;
    bytes = (Bytes){bytes.data + end, bytes.size - end};
  }
  return false;
}

static void index_identifiers(Arena *arena, Bytes bytes, Map *spelled) {
  const char *text;
  for (size_t offset = 0; (text = bytes_string(bytes, offset)); offset += strlen(text) + 1)
    if (is_c_identifier(text))
      map_add_str(arena, spelled, text);
}

// A link has few such names, and a search for each costs less than an index of all strings. Past
// MOST_SEARCHES the index keeps the cost linear.
static bool is_spelled_by_program(ElfLink *elf, const char *name) {
  enum {
    MOST_SEARCHES = 32
  };
  ProgramStrings *strings = &elf->program_strings;
  if (strings->searches < MOST_SEARCHES && map_add_str(elf->arena, &strings->sought, name)) {
    const ByteRanges *constants = program_constants(elf);
    const bool is_last = ++strings->searches == MOST_SEARCHES;
    VEC_EACH (bytes, constants)
      if (is_last)
        index_identifiers(elf->arena, *bytes, &strings->spelled);
      else if (holds_string(*bytes, name))
        map_add_str(elf->arena, &strings->spelled, name);
  }
  return map_get_str(&strings->spelled, name) != NULL;
}

const char *elf_table(ElfLink *elf, const Unit *unit, const Section *section) {
  static const char *const runtime_tables[] = {".fini", ".dtors", ".note", ".ARM.ex", NULL};
  if (!elf->options->layout && !is_c_identifier(section->name))
    return NULL;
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
