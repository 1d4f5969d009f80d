// --gc-sections. Sections are the nodes of a graph and relocations are its edges; what cannot be
// reached from a root is removed. The roots are the entry point, what options ask for, what the
// output exports, and sections that are kept for their name, type or flags.
//
//   .init_array (a root) -> .text.register_add -> .text.make_add      all live
//   section "plugins"    -> .text.make_mul                            dead, unless something keeps
//                                                                     the table entry itself
//
// Marking stops as soon as the section in question is reached, and goes on at the next question.
// There is no sweep, since nothing is written.
//
// IR has no sections until it is compiled, which is slow. So all that an IR unit refers to counts
// as live, and the unit is compiled only when one of its own sections is asked about.
#include "link/elf/gc.h"

#include "link/marker.h"
#include "object/uses.h"

#include <string.h>

typedef VEC(GcNode) GcNodes;

typedef struct Collector {
  ElfLink *elf;
  Marker *marker;
  Map named;            // a C identifier -> the Parts of that name, which its bounds keep
  Map dependents;       // a SectionKey -> the Parts that live and die with that section
  Map exported_bounds;  // the section names that have been seen to
  Uses *uses;           // by unit: what its live sections refer to
  bool *has_dependents; // by unit
  bool *scanned;        // by unit
  size_t next_scan;     // in ElfLink.layout_order
  size_t libraries_in_doubt;
} Collector;

typedef struct SectionKey {
  uint32_t unit;
  uint32_t section;
} SectionKey;

static void add_part(Collector *collector, Map *map, const void *key, size_t size, GcNode part) {
  Arena *arena = collector->elf->arena;
  void **slot = map_slot(arena, map, key, size);
  if (!*slot)
    *slot = ARENA_NEW(arena, GcNodes);
  GcNodes *parts = *slot;
  VEC_PUSH(arena, parts, part);
}

static void mark_parts(Collector *collector, const GcNodes *parts) {
  for (size_t i = 0; parts && i < parts->count; i++)
    marker_mark(collector->marker, parts->items[i].unit, parts->items[i].index);
}

static void mark_bounded(Collector *collector, Name name) {
  const char *section = section_bounded_by(names_text(collector->elf->names, name));
  if (section)
    mark_parts(collector, map_get_str(&collector->named, section));
}

static void mark_definition(Collector *collector, const Unit *unit, const Global *global) {
  Object *object = unit_object(unit);
  if (is_ir(object))
    return;
  const Contents *contents = object_contents(object);
  if (global->symbol < contents->symbols.count)
    marker_mark(collector->marker, unit, contents->symbols.items[global->symbol].place.section);
}

static void mark_name(Collector *collector, Name name) {
  ElfEntry *entry = elf_entry(collector->elf, name);
  while (entry->resolution == RESOLVED_SCRIPT && !entry->live) {
    entry->live = true;
    const Definer *overridden = map_get(&collector->elf->overridden, &name, sizeof name);
    if (overridden)
      mark_definition(collector, overridden->unit, overridden->global);
    const Name *alias = map_get(&collector->elf->aliases, &name, sizeof name);
    name = alias && !collector->elf->traits->alias_keeps_nothing ? *alias : name;
    entry = elf_entry(collector->elf, name);
  }
  if (entry->live)
    return;
  entry->live = true;
  if (is_defined_by_object(entry))
    mark_definition(collector, elf_unit(collector->elf, entry->unit), entry->global);
  else
    mark_bounded(collector, name);
}

static void mark_use(Collector *collector, const Unit *unit, const Global *global) {
  ElfLink *elf = collector->elf;
  const Name name = elf_reference_key(elf, global);
  const ElfEntry *entry = elf_entry(elf, name);
  if (collector->libraries_in_doubt > 0 && elf->states.items[entry->unit].in_doubt &&
      elf_use_needs(entry, elf_unit(elf, entry->unit)) && !elf_unit(elf, entry->unit)->kept) {
    elf_need(elf_unit(elf, entry->unit), NULL, (Reason){REASON_REFERENCE, unit, name});
    collector->libraries_in_doubt--;
  }
  mark_name(collector, name);
}

static void mark_symbol(Collector *collector, const Unit *unit, const Globals *globals,
                        const Symbol *symbol) {
  if (symbol->global >= globals->count) {
    marker_mark(collector->marker, unit, symbol->place.section);
    return;
  }
  const Global *global = &globals->items[symbol->global];
  mark_use(collector, unit, global);
  // In compiled IR, a name is resolved to the IR, which has no section to mark.
  const ElfEntry *entry = elf_entry(collector->elf, global->name);
  if (is_definition(global) && entry->global != global && is_ir(unit_object(unit)) &&
      (!is_defined_by_object(entry) || entry->unit == unit->index))
    marker_mark(collector->marker, unit, symbol->place.section);
}

static void follow(Collector *collector, GcNode part) {
  ElfLink *elf = collector->elf;
  Object *object = unit_native(part.unit);
  const Contents *contents = object_contents(object);
  const Section *section = &contents->sections.items[part.index];
  if (!elf_marks_targets(section))
    return;
  const Globals *globals = object_globals(object);
  Uses *uses = &collector->uses[part.unit->index];
  if (!uses->symbols)
    *uses = uses_create(elf->arena, object);
  size_t next = uses->count;
  uses_add_section(uses, object, part.index);
  for (; next < uses->count; next++)
    mark_symbol(collector, part.unit, globals, &contents->symbols.items[uses->symbols[next]]);
  if (section->group != NO_INDEX && elf->traits->groups_live_together) {
    const Group *group = &contents->groups.items[section->group];
    for (size_t i = 0; i < elf_group_neighbours(group, part.index); i++)
      marker_mark(collector->marker, part.unit, group->sections.items[i]);
  }
  const SectionKey key = {part.unit->index, part.index};
  if (collector->has_dependents[key.unit])
    mark_parts(collector, map_get(&collector->dependents, &key, sizeof key));
}

static void scan_unwind_table(Collector *collector, const Unit *unit, uint32_t index) {
  Object *object = unit_native(unit);
  const Contents *contents = object_contents(object);
  const References *references = object_references(object, index);
  VEC_EACH (reference, references) {
    if (reference->symbol == NO_INDEX)
      continue;
    const Symbol *symbol = &contents->symbols.items[reference->symbol];
    const Section *target =
        symbol->place.section == NO_INDEX ? NULL : &contents->sections.items[symbol->place.section];
    if (elf_unwinding_keeps(target, symbol->global != NO_INDEX))
      mark_symbol(collector, unit, object_globals(object), symbol);
  }
}

static bool is_kept_by_bounds(const ElfLink *elf, const Section *section) {
  if (!is_c_identifier(section->name) ||
      (section->parent != NO_INDEX && elf->traits->obeys_link_order))
    return false;
  const Setting setting =
      elf->traits->obeys_start_stop_gc ? elf->options->start_stop_gc : SETTING_DEFAULT;
  // lld makes an exception for the tables of older static C libraries.
  if (elf->traits->named_sections == NAMED_NOT_KEPT)
    return setting == SETTING_OFF || str_starts_with(section->name, "__libc_");
  return setting != SETTING_ON;
}

static bool is_live_bound(const ElfLink *elf, const char *prefix, const char *name) {
  const ElfEntry *entry = elf_find(elf, prefix, name);
  return entry && entry->live && entry->resolution <= RESOLVED_SHARED;
}

// Without --gc-sections a script need not KEEP its vector table, which only the processor reads.
static bool may_be_entered(const ElfLink *elf, const Unit *unit, const Section *section) {
  static const char *const ordinary[] = {".text", ".data", ".rodata", ".sdata", ".srodata", NULL};
  if (elf->link->command->gc_sections || section->kind == SECTION_UNWIND)
    return false;
  const Placement *placement = elf_place(elf, unit, section).placement;
  return !str_starts_with_any(section->name, ordinary) || (placement && !placement->general);
}

static void scan_section(Collector *collector, GcNode part, const Section *section) {
  ElfLink *elf = collector->elf;
  const bool root = elf_is_root(elf, part.unit, section) || may_be_entered(elf, part.unit, section);
  const bool bounded = is_kept_by_bounds(elf, section);
  if (section->parent != NO_INDEX && elf->traits->obeys_link_order) {
    const SectionKey key = {part.unit->index, section->parent};
    add_part(collector, &collector->dependents, &key, sizeof key, part);
    collector->has_dependents[key.unit] = true;
  }
  if ((!root && !bounded) || elf_early_fate(elf, part.unit, section) != FATE_KEPT)
    return;
  if (root || is_live_bound(elf, "__start_", section->name) ||
      is_live_bound(elf, "__stop_", section->name))
    marker_mark(collector->marker, part.unit, part.index);
  else
    add_part(collector, &collector->named, section->name, strlen(section->name), part);
}

static void scan_sections(Collector *collector, const Unit *unit) {
  const Contents *contents = object_contents(unit_native(unit));
  collector->scanned[unit->index] = true;
  for (uint32_t i = 0; i < contents->sections.count; i++) {
    const Section *section = &contents->sections.items[i];
    if (elf_is_eh_frame(section))
      scan_unwind_table(collector, unit, i);
    else if (section->kind != SECTION_OTHER)
      scan_section(collector, (GcNode){unit, i}, section);
  }
}

static bool is_mentioned_root(const ElfLink *elf, const ElfEntry *entry) {
  return elf->traits->mentioned_are_roots && entry->library_mentions && !entry->made_local;
}

bool elf_is_exported_root(ElfLink *elf, const Global *definition) {
  const Name name = elf_key(elf, definition);
  if (elf->link->command->output_kind != OUTPUT_RELOCATABLE && elf_exports(elf, name))
    return true;
  const ElfEntry *entry = elf_entry(elf, name);
  if (elf->traits->marks_while_reading && entry->library_mentions)
    return true;
  return is_mentioned_root(elf, entry) ||
         (elf->options->gc_keep_exported && !elf_is_hidden(elf, entry));
}

static void mark_first_section(Collector *collector, const char *name) {
  VEC_EACH (unit, &collector->elf->layout_order) {
    Object *object = unit_object(*unit);
    if (is_ir(object) || !object_may_register(object))
      continue;
    const Contents *contents = object_contents(object);
    for (uint32_t i = 0; i < contents->sections.count; i++) {
      if (str_equal(contents->sections.items[i].name, name)) {
        marker_mark(collector->marker, *unit, i);
        return;
      }
    }
  }
}

static void mark_exported_bound(Collector *collector, Name name) {
  ElfLink *elf = collector->elf;
  const ElfEntry *entry = elf_entry(elf, name);
  if (entry->resolution != RESOLVED_NONE || entry->live ||
      elf->options->start_stop_gc == SETTING_ON || !elf_exports_everything(elf))
    return;
  const char *section = section_bounded_by(names_text(elf->names, name));
  if (!section || elf_is_made_local(elf, name, entry))
    return;
  void **done = map_slot_str(elf->arena, &collector->exported_bounds, section);
  if (!*done) {
    *done = collector;
    mark_first_section(collector, section);
  }
}

static void scan_unit(Collector *collector, const Unit *unit) {
  ElfLink *elf = collector->elf;
  const bool ir = is_ir(unit_object(unit));
  const Globals *globals = elf_globals(elf, unit);
  VEC_EACH (global, globals) {
    if (is_definition(global) && elf_is_exported_root(elf, global))
      mark_name(collector, elf_key(elf, global));
    else if (ir && !is_definition(global))
      mark_use(collector, unit, global);
    else if (!is_definition(global) && elf->traits->exported_bounds_keep_first)
      mark_exported_bound(collector, global->name);
  }
  if (!ir && !collector->scanned[unit->index])
    scan_sections(collector, unit);
}

static void mark_option_roots(Collector *collector) {
  ElfLink *elf = collector->elf;
  const GnuOptions *options = elf->options;
  mark_name(collector, elf_intern(elf, "", options->init ? options->init : "_init"));
  mark_name(collector, elf_intern(elf, "", options->fini ? options->fini : "_fini"));
  // gold keeps these even if they are hidden.
  for (size_t i = 0; elf->traits->marks_while_reading && i < options->export_requests.count; i++)
    mark_name(collector, elf_intern(elf, "", options->export_requests.items[i]));
  // A library has this entry point too, if it defines it.
  if (!options->entry && !elf_lacks_default_script(elf))
    mark_name(collector, elf_intern(elf, "", "_start"));
  VEC_EACH (name, &elf->option_names) {
    const ElfEntry *entry = elf_entry(elf, *name);
    if (entry->root ||
        (entry->assigned && (elf_exports(elf, *name) || is_mentioned_root(elf, entry))))
      mark_name(collector,
                elf->traits->resolver_kind == RESOLVER_LLD ? elf_redirect(elf, *name) : *name);
  }
}

static Collector *collector_of(ElfLink *elf) {
  if (elf->collector)
    return elf->collector;
  const size_t unit_count = elf->link->units.count;
  Collector *collector = elf->collector = ARENA_NEW(elf->arena, Collector);
  *collector = (Collector){.elf = elf,
                           .marker = marker_create(elf->link),
                           .uses = ARENA_ARRAY(elf->arena, Uses, unit_count),
                           .has_dependents = ARENA_ARRAY(elf->arena, bool, unit_count),
                           .scanned = ARENA_ARRAY(elf->arena, bool, unit_count)};
  mark_option_roots(collector);
  VEC_EACH (definer, &elf->early_roots)
    mark_definition(collector, definer->unit, definer->global);
  return collector;
}

// Does a little of the work, so that a caller can stop as soon as it has its answer.
static bool collect_some(Collector *collector) {
  const Units *objects = &collector->elf->layout_order;
  GcNode part;
  if (marker_next(collector->marker, &part)) {
    if (!collector->scanned[part.unit->index])
      scan_sections(collector, part.unit);
    follow(collector, part);
    return true;
  }
  if (collector->next_scan == objects->count)
    return false;
  scan_unit(collector, objects->items[collector->next_scan++]);
  return true;
}

static void open_ir(Collector *collector, const Unit *unit) {
  while (collect_some(collector))
    continue;
  Object *object = unit_native(unit);
  const Contents *contents = object_contents(object);
  const Globals *globals = object_globals(object);
  scan_sections(collector, unit);
  VEC_EACH (global, globals)
    if (is_definition(global) && global->symbol < contents->symbols.count &&
        elf_entry(collector->elf, global->name)->live)
      mark_symbol(collector, unit, globals, &contents->symbols.items[global->symbol]);
}

bool elf_is_marked(ElfLink *elf, const Unit *unit, uint32_t section) {
  return marker_is_live(collector_of(elf)->marker, unit, section);
}

bool elf_mark_until(ElfLink *elf, const Unit *unit, uint32_t section) {
  Collector *collector = collector_of(elf);
  if (is_ir(unit_object(unit)) && !collector->scanned[unit->index])
    open_ir(collector, unit);
  while (!marker_is_live(collector->marker, unit, section))
    if (!collect_some(collector))
      return false;
  return true;
}

bool elf_is_live(ElfLink *elf, const Unit *unit, uint32_t section) {
  const Liveness liveness = elf_find_root_of_section(elf, unit, section);
  return liveness == LIVENESS_UNKNOWN ? elf_mark_until(elf, unit, section)
                                      : liveness == LIVENESS_LIVE;
}

bool elf_is_reachable(ElfLink *elf, Name name) {
  const Name entry_point = elf_entry_point(elf);
  if (!elf->link->command->gc_sections &&
      (!entry_point || !is_defined_by_object(elf_entry(elf, entry_point))))
    return true;
  Collector *collector = collector_of(elf);
  while (!elf_entry(elf, name)->live)
    if (!collect_some(collector))
      return false;
  return true;
}

void elf_need_by_live_code(ElfLink *elf, const Units *libraries) {
  Collector *collector = collector_of(elf);
  VEC_EACH (library, libraries) {
    Reason reason = {0};
    const Liveness liveness = elf_find_root_of_library(elf, *library, &reason);
    if (liveness == LIVENESS_LIVE)
      elf_need(*library, NULL, reason);
    elf_state(elf, *library)->in_doubt = liveness == LIVENESS_UNKNOWN;
    collector->libraries_in_doubt += liveness == LIVENESS_UNKNOWN && !(*library)->kept;
  }
  while (collector->libraries_in_doubt > 0 && collect_some(collector))
    continue;
  collector->libraries_in_doubt = 0;
}
