// -dead_strip. The linker cuts each section into atoms, one for each symbol, and keeps those that
// can be reached from a root: the entry point, an export, an initializer, or what is marked "used".
// Naming a section's bounds keeps nothing in it, which is how table entries get lost.
#include "link/darwin/state.h"
#include "link/marker.h"

enum {
  POINTER_SIZE = 8,
  UNWIND_ENTRY_SIZE = 32 // in __compact_unwind: a function, then what its exceptions need
};

typedef struct Atom {
  Extent extent;
  VEC(uint32_t) followers; // atoms of the same unit that live if this one does
} Atom;

typedef struct Atoms {
  Object *object;   // native; NULL if it cannot be read
  VEC(Atom) list;   // by section, then offset
  uint32_t *starts; // for each section its first atom, and one more for the end
  Map by_name;      // for code compiled from bitcode: Name -> Symbol
} Atoms;

typedef struct Collector {
  Darwin *darwin;
  Marker *marker;
  Atoms *atoms; // by unit
  NameTable live_names;
} Collector;

static void add_atom(Arena *arena, Atoms *atoms, Place start, uint64_t section_size) {
  if (start.offset > 0) {
    Extent *before = &VEC_LAST(&atoms->list).extent;
    if (before->start.offset == start.offset || start.offset >= section_size)
      return;
    before->size = start.offset - before->start.offset;
  }
  VEC_PUSH(arena, &atoms->list, (Atom){.extent = {start, section_size - start.offset}});
}

static void cut_section(Arena *arena, Atoms *atoms, uint32_t index) {
  const Contents *contents = object_contents(atoms->object);
  const Section *section = &contents->sections.items[index];
  add_atom(arena, atoms, (Place){index, 0}, section->size);
  if (str_equal(section->name, "__LD,__compact_unwind")) {
    for (uint64_t at = UNWIND_ENTRY_SIZE; at < section->bytes.size; at += UNWIND_ENTRY_SIZE)
      add_atom(arena, atoms, (Place){index, at}, section->size);
  } else if (macho_splits_at_symbols(atoms->object)) {
    const SymbolIndexes symbols = object_section_symbols(atoms->object, index);
    VEC_EACH (symbol, &symbols) {
      const Place place = contents->symbols.items[*symbol].place;
      if (place.offset > 0 && !macho_symbol_is_interior(atoms->object, *symbol))
        add_atom(arena, atoms, place, section->size);
    }
  }
}

static void cut_unit(Collector *collector, const Unit *unit) {
  Arena *arena = collector->darwin->arena;
  Atoms *atoms = &collector->atoms[unit->index];
  atoms->object = unit_native(unit);
  if (!atoms->object)
    return;
  const Contents *contents = object_contents(atoms->object);
  atoms->starts = ARENA_ARRAY(arena, uint32_t, contents->sections.count + 1);
  for (uint32_t i = 0; i < contents->sections.count; i++) {
    cut_section(arena, atoms, i);
    atoms->starts[i + 1] = (uint32_t)atoms->list.count;
  }
  if (atoms->object == unit_object(unit))
    return;
  VEC_EACH (global, object_globals(atoms->object))
    if (global->symbol < contents->symbols.count)
      *map_slot(arena, &atoms->by_name, &global->name, sizeof global->name) =
          &contents->symbols.items[global->symbol];
}

static uint32_t atom_at(const Atoms *atoms, Place place) {
  if (!atoms->object || place.section >= object_contents(atoms->object)->sections.count)
    return NO_INDEX;
  uint32_t low = atoms->starts[place.section] + 1;
  for (uint32_t high = atoms->starts[place.section + 1]; low < high;) {
    const uint32_t middle = low + (high - low) / 2;
    if (atoms->list.items[middle].extent.start.offset <= place.offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low - 1;
}

static void mark_place(Collector *collector, const Unit *unit, Place place) {
  marker_mark(collector->marker, unit, atom_at(&collector->atoms[unit->index], place));
}

static const Symbol *defining_symbol(const Collector *collector, Definer definer) {
  const Atoms *atoms = &collector->atoms[definer.unit->index];
  if (definer.global->symbol == NO_INDEX)
    return map_get(&atoms->by_name, &definer.global->name, sizeof definer.global->name);
  const Contents *contents = object_contents(atoms->object);
  return definer.global->symbol < contents->symbols.count
             ? &contents->symbols.items[definer.global->symbol]
             : NULL;
}

static void mark_name(Collector *collector, Name name) {
  bool *live = name_table_at(&collector->live_names, name);
  if (*live)
    return;
  *live = true;
  const Definer definer = darwin_entry(collector->darwin, name)->definer;
  const Symbol *symbol = definer.unit ? defining_symbol(collector, definer) : NULL;
  if (symbol)
    mark_place(collector, definer.unit, symbol->place);
}

static void mark_symbol(Collector *collector, const Unit *unit, const Symbol *symbol) {
  if (symbol->global == NO_INDEX)
    mark_place(collector, unit, symbol->place);
  else
    mark_name(collector,
              object_globals(collector->atoms[unit->index].object)->items[symbol->global].name);
}

static Place target_of(const Atoms *atoms, const Reference *reference) {
  const Symbol *symbol = &object_contents(atoms->object)->symbols.items[reference->symbol];
  Place place = symbol->place;
  if (symbol->type == TYPE_SECTION && reference->addend > 0)
    place.offset += (uint64_t)reference->addend;
  return place;
}

static void follow(Collector *collector, GcNode part) {
  const Atoms *atoms = &collector->atoms[part.unit->index];
  const Atom *atom = &atoms->list.items[part.index];
  const References references = object_references_in(atoms->object, atom->extent);
  VEC_EACH (reference, &references) {
    const Symbol *symbol = &object_contents(atoms->object)->symbols.items[reference->symbol];
    if (symbol->global == NO_INDEX)
      mark_place(collector, part.unit, target_of(atoms, reference));
    else
      mark_symbol(collector, part.unit, symbol);
  }
  VEC_EACH (follower, &atom->followers)
    marker_mark(collector->marker, part.unit, *follower);
}

// An unwind entry follows its function, which it names first; live-support data follows anything of
// its own object that it names.
static void attach_follower(Arena *arena, Atoms *atoms, uint32_t follower, bool first_only) {
  Extent extent = atoms->list.items[follower].extent;
  extent.size = first_only ? POINTER_SIZE : extent.size;
  const References references = object_references_in(atoms->object, extent);
  VEC_EACH (reference, &references) {
    const uint32_t leader = atom_at(atoms, target_of(atoms, reference));
    if (leader != NO_INDEX)
      VEC_PUSH(arena, &atoms->list.items[leader].followers, follower);
  }
}

static void mark_section_roots(Collector *collector, const Unit *unit, uint32_t index) {
  Atoms *atoms = &collector->atoms[unit->index];
  const Section *section = &object_contents(atoms->object)->sections.items[index];
  const bool unwinds = str_equal(section->name, "__LD,__compact_unwind");
  if (section->kind == SECTION_OTHER || str_equal(section->name, "__TEXT,__eh_frame"))
    return;
  const bool kept_whole =
      collector->darwin->linker->strips_only_split_code && !macho_splits_at_symbols(atoms->object);
  for (uint32_t atom = atoms->starts[index]; atom < atoms->starts[index + 1]; atom++) {
    if (!unwinds && (section->retained || section->stage != STAGE_NONE || kept_whole))
      marker_mark(collector->marker, unit, atom);
    else if (unwinds || macho_section_follows_targets(section))
      attach_follower(collector->darwin->arena, atoms, atom, unwinds);
  }
}

// A definition that loses takes its "used" mark with it, but that lld merges those of weak ones.
static bool mark_counts(Collector *collector, const Unit *unit, const Symbol *symbol) {
  if (symbol->global == NO_INDEX)
    return true;
  const Name name =
      object_globals(collector->atoms[unit->index].object)->items[symbol->global].name;
  const Definer winner = darwin_entry(collector->darwin, name)->definer;
  return !winner.unit || winner.unit == unit ||
         (collector->darwin->linker->merges_weak_marks && winner.global->binding == BINDING_WEAK);
}

static void mark_unit_roots(Collector *collector, const Unit *unit, bool exports_are_roots) {
  Object *object = collector->atoms[unit->index].object;
  if (!object)
    return;
  const Contents *contents = object_contents(object);
  for (uint32_t i = 0; i < contents->sections.count; i++)
    mark_section_roots(collector, unit, i);
  for (uint32_t i = 0; i < contents->symbols.count; i++)
    if (macho_symbol_is_retained(object, i) &&
        contents->symbols.items[i].definition != SYMBOL_UNDEFINED &&
        mark_counts(collector, unit, &contents->symbols.items[i]))
      mark_symbol(collector, unit, &contents->symbols.items[i]);
  VEC_EACH (global, object_globals(object))
    if (exports_are_roots && darwin_may_export(collector->darwin, global->name))
      mark_name(collector, global->name);
}

static void mark_option_roots(Collector *collector) {
  Darwin *darwin = collector->darwin;
  if (darwin->options->entry)
    mark_name(collector, darwin_name(darwin, darwin->options->entry));
  VEC_EACH (name, &darwin->options->required)
    mark_name(collector, darwin_name(darwin, *name));
  VEC_EACH (name, &darwin->options->exported_names)
    mark_name(collector, darwin_name(darwin, *name));
  VEC_EACH (alias, &darwin->options->aliases)
    mark_name(collector, darwin_name(darwin, alias->symbol));
}

static Units output_units(const Darwin *darwin) {
  Units units = {0};
  VEC(Object *) objects = {0};
  VEC_EACH (unit, &darwin->link->units) {
    if (!(*unit)->kept || unit_is_shared(*unit))
      continue;
    VEC_PUSH(darwin->arena, &units, *unit);
    VEC_PUSH(darwin->arena, &objects, unit_object(*unit));
  }
  loader_prepare_native(darwin->link->loader, objects.items, objects.count);
  return units;
}

static Collector *collector_of(Darwin *darwin) {
  if (darwin->collector)
    return darwin->collector;
  Collector *collector = darwin->collector = ARENA_NEW(darwin->arena, Collector);
  *collector = (Collector){.darwin = darwin,
                           .marker = marker_create(darwin->link),
                           .atoms = ARENA_ARRAY(darwin->arena, Atoms, darwin->link->units.count),
                           .live_names = {.arena = darwin->arena, .record_size = sizeof(bool)}};
  const bool exports_are_roots = darwin->link->command->output_kind != OUTPUT_PROGRAM ||
                                 darwin->options->export_dynamic ||
                                 darwin->options->restricts_exports;
  const Units units = output_units(darwin);
  VEC_EACH (unit, &units)
    cut_unit(collector, *unit);
  VEC_EACH (unit, &units)
    mark_unit_roots(collector, *unit, exports_are_roots);
  mark_option_roots(collector);
  for (GcNode part; marker_next(collector->marker, &part);)
    follow(collector, part);
  return collector;
}

bool darwin_is_live(Darwin *darwin, const Unit *unit, Place place) {
  const Collector *collector = collector_of(darwin);
  const uint32_t atom = atom_at(&collector->atoms[unit->index], place);
  return atom == NO_INDEX || marker_is_live(collector->marker, unit, atom);
}

bool darwin_name_is_live(Darwin *darwin, Name name) {
  Collector *collector = collector_of(darwin);
  if (*(bool *)name_table_at(&collector->live_names, name))
    return true;
  const Definer definer = darwin_entry(darwin, name)->definer;
  const Symbol *symbol = definer.unit ? defining_symbol(collector, definer) : NULL;
  return symbol && symbol->place.section != NO_INDEX &&
         darwin_is_live(darwin, definer.unit, symbol->place);
}
