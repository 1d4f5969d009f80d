// Whether a reference in IR outlasts link-time optimisation, which deletes what nothing reaches.
// lld and mold settle --as-needed after that.
//
// Compiling all IR would cost as much as the link. So the search runs backwards, from the name to
// whatever refers to it, compiles only the units on its way, and stops at the first root.
#include "link/elf/gc.h"
#include "link/marker.h"
#include "object/referrers.h"

enum {
  COMPILED_UNIT_LIMIT = 16 // past it, the reference counts as live
};

typedef struct Users {
  Units ir;
  bool native;
} Users;

typedef VEC(const Global *) Spellings;

typedef struct Search {
  ElfLink *elf;
  Marker *reached;
  VEC(Name) names;
  Map seen;
  Map **spellings; // by unit, once it is compiled: Name -> the Spellings that mean it
  unsigned compiled;
} Search;

static const Users *users_of(ElfLink *elf, Name name) {
  if (elf->users)
    return name_table_at(elf->users, name);
  elf->users = ARENA_NEW(elf->arena, NameTable);
  *elf->users = (NameTable){.arena = elf->arena, .record_size = sizeof(Users)};
  VEC_EACH (unit, &elf->layout_order) {
    const bool ir = is_ir(unit_object(*unit));
    const Globals *globals = elf_globals(elf, *unit);
    VEC_EACH (global, globals) {
      Users *users = name_table_at(elf->users, elf_reference_key(elf, global));
      if (ir)
        VEC_PUSH(elf->arena, &users->ir, *unit);
      users->native |= !ir;
    }
  }
  return name_table_at(elf->users, name);
}

// NULL if the unit cannot be compiled, or is one too many.
static const Map *spellings_of(Search *search, const Unit *unit) {
  Arena *arena = search->elf->arena;
  if (search->spellings[unit->index])
    return search->spellings[unit->index];
  Object *object = ++search->compiled > COMPILED_UNIT_LIMIT ? NULL : unit_native(unit);
  if (!object)
    return NULL;
  Map *spellings = search->spellings[unit->index] = ARENA_NEW(arena, Map);
  const Globals *globals = object_globals(object);
  VEC_EACH (global, globals) {
    const Name name = elf_reference_key(search->elf, global);
    void **slot = map_slot(arena, spellings, &name, sizeof name);
    *slot = *slot ? *slot : ARENA_NEW(arena, Spellings);
    VEC_PUSH(arena, (Spellings *)*slot, global);
  }
  return spellings;
}

static void add_name(Search *search, Name name) {
  void **seen = map_slot(search->elf->arena, &search->seen, &name, sizeof name);
  if (!*seen)
    VEC_PUSH(search->elf->arena, &search->names, name);
  *seen = search;
}

static void reach(Search *search, const Unit *unit, const Referrer *referrer) {
  const Section *sections = object_contents(unit_native(unit))->sections.items;
  for (; referrer; referrer = referrer->next)
    if (elf_marks_targets(&sections[referrer->section]))
      marker_mark(search->reached, unit, referrer->section);
}

// Each of these two steps is true if it has met a root.
static bool step_from_name(Search *search, Name name) {
  ElfLink *elf = search->elf;
  const Users *users = users_of(elf, name);
  const ElfEntry *entry = elf_entry(elf, name);
  if (users->native || (is_defined_by_object(entry) && (entry->asked || elf_exports(elf, name))))
    return true;
  VEC_EACH (unit, &users->ir) {
    const Map *by_name = spellings_of(search, *unit);
    if (!by_name)
      return true;
    const Spellings *spellings = map_get(by_name, &name, sizeof name);
    for (size_t i = 0; spellings && i < spellings->count; i++)
      reach(search, *unit, object_global_referrers(unit_native(*unit), spellings->items[i]));
  }
  return false;
}

static bool step_from_section(Search *search, GcNode part) {
  static const char *const ordinary[] = {".text", ".data", ".rodata", ".tdata", NULL};
  Object *object = unit_native(part.unit);
  const Contents *contents = object_contents(object);
  const Section *section = &contents->sections.items[part.index];
  if (section->retained || !str_starts_with_any(section->name, ordinary))
    return true;
  reach(search, part.unit, object_section_referrers(object, part.index));
  const Globals *globals = object_globals(object);
  const SymbolIndexes symbols = object_section_symbols(object, part.index);
  VEC_EACH (index, &symbols)
    if (contents->symbols.items[*index].global < globals->count)
      add_name(search, globals->items[contents->symbols.items[*index].global].name);
  return false;
}

bool elf_outlasts_lto(ElfLink *elf, const Name *names, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (users_of(elf, names[i])->native)
      return true;
  Search search = {.elf = elf,
                   .reached = marker_create(elf->link),
                   .spellings = ARENA_ARRAY(elf->arena, Map *, elf->link->units.count)};
  for (size_t i = 0; i < count; i++)
    add_name(&search, names[i]);
  for (size_t next = 0;;) {
    GcNode part;
    if (marker_next(search.reached, &part)) {
      if (step_from_section(&search, part))
        return true;
    } else if (next == search.names.count) {
      return false;
    } else if (step_from_name(&search, search.names.items[next++])) {
      return true;
    }
  }
}
