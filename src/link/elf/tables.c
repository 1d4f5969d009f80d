// Tables: sections that the linker lays end to end, and that the program walks from a symbol at
// their start. The linker makes __start_X and __stop_X for a section X; a script may make others.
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

static const char *last_used(const ElfLink *elf, const Strings *symbols) {
  for (size_t i = symbols->count; i-- > 0;)
    if (is_used_bound(elf, "", symbols->items[i]))
      return symbols->items[i];
  return NULL;
}

// The nearest placement, in the direction of `step`, that has a used symbol on that side. NULL if
// the output section ends first, or holds ordinary code or data on the way.
static const Placement *table_edge(const ElfLink *elf, const Placement *from, int step) {
  const Layout *layout = elf->options->layout;
  const Placement *last = step < 0 ? layout->placements.items : &VEC_LAST(&layout->placements);
  for (const Placement *at = from; at->output == from->output && !at->general; at += step) {
    if (last_used(elf, step < 0 ? &at->symbols_before : &at->symbols_after))
      return at;
    if (at == last)
      break;
  }
  return NULL;
}

const char *elf_script_bound(ElfLink *elf, const Unit *unit, const Section *section) {
  const Placement *placement = elf_place(elf, unit, section).placement;
  const Placement *first = placement ? table_edge(elf, placement, -1) : NULL;
  // A symbol outside the output section may as well be the end of what comes before.
  if (!first || (!first->starts_inside && !table_edge(elf, placement, 1)))
    return NULL;
  return last_used(elf, &first->symbols_before);
}

const char *elf_table(ElfLink *elf, const Unit *unit, const Section *section) {
  static const char *const runtime_tables[] = {".fini", ".dtors", ".note", ".ARM.ex", NULL};
  if (section->stage != STAGE_NONE || section->kind == SECTION_UNWIND ||
      section->kind == SECTION_OTHER || str_starts_with_any(section->name, runtime_tables))
    return NULL;
  const Placement *placement = elf_place(elf, unit, section).placement;
  if (placement && !placement->discard && has_used_bounds(elf, placement->output))
    return placement->output;
  return has_used_bounds(elf, section->name) ? section->name : elf_script_bound(elf, unit, section);
}
