// What becomes of a section: another COMDAT copy may win, the collector may remove it, or it may be
// a table that this C runtime never walks.
//
// lld (/OPT:REF, --gc-sections) collects only COMDATs, whatever their name, so it also removes an
// unreferenced `selectany` pointer from .CRT$XCU. GNU ld collects any section that its built-in
// script does not keep. The one part of a DLL's unit says whether live code uses an import.
#include "link/coff/state.h"

static bool is_ir(const Unit *unit) {
  const Object *object = unit_object(unit);
  return object && (object->lto == LTO_GCC_SLIM || object->lto == LTO_BITCODE);
}

static bool is_other_copy(CoffLink *coff, const Unit *unit, const Contents *contents,
                          uint32_t section) {
  const uint32_t group = contents->sections.items[section].group;
  if (group == NO_INDEX)
    return false;
  const Name signature = names_find(coff->names, contents->groups.items[group].signature);
  const CoffEntry *entry = coff_entry(coff, signature);
  return entry->state == STATE_DEFINED && entry->definer.unit != unit;
}

static bool is_root(const CoffLink *coff, const Section *section) {
  static const char *const kept[] = {".ctor",     ".dtor",   ".CRT$XC", ".CRT$XI",  ".CRT$XL",
                                     ".CRT$XP",   ".CRT$XT", ".tls",    ".pdata",   ".xdata",
                                     ".eh_frame", ".idata",  ".rsrc",   ".vectors", NULL};
  static const char *const kept_exactly[] = {".init", ".fini", ".jcr", ".gcc_except_table", NULL};
  if (!coff->traits.collects_all)
    return section->format_type == COFF_SELECT_NONE;
  return str_starts_with_any(section->name, kept) || str_is_any(section->name, kept_exactly);
}

static void mark_definer(CoffLink *coff, Definer definer) {
  if (!definer.unit || is_ir(definer.unit))
    return;
  const uint32_t part = unit_is_shared(definer.unit)
                            ? 0
                            : coff_external(unit_object(definer.unit), definer.global).section;
  marker_mark(coff->marker, definer.unit, part);
}

static void mark_global(CoffLink *coff, Object *object, const Global *global) {
  mark_definer(coff, coff_definer(coff, coff_external(object, global).name));
}

static bool is_imported_unasked(CoffLink *coff, Object *object, uint32_t global) {
  const Name name = coff_external(object, &object_globals(object)->items[global]).name;
  return coff_entry(coff, name)->state == STATE_UNDEFINED && coff_definer(coff, name).unit;
}

// GNU ld lists each use of a DLL's variable for the runtime to patch, and that list is kept.
static void mark_patched_sections(CoffLink *coff, const Unit *unit, Object *object) {
  bool any = false;
  for (uint32_t i = 0; i < object_globals(object)->count && !any; i++)
    any = is_imported_unasked(coff, object, i);
  const Contents *contents = object_contents(object);
  for (uint32_t i = 0; any && i < contents->sections.count; i++) {
    if (contents->sections.items[i].kind == SECTION_OTHER)
      continue;
    VEC_EACH (reference, object_references(object, i)) {
      const uint32_t global = contents->symbols.items[reference->symbol].global;
      if (global != NO_INDEX && reference->kind != REFERENCE_SLOT &&
          is_imported_unasked(coff, object, global))
        marker_mark(coff->marker, unit, i);
    }
  }
}

// IR is not compiled just for this: all that it refers to counts as live.
static void mark_roots_of(CoffLink *coff, const Unit *unit) {
  Object *object = unit_object(unit);
  if (!object || unit->ignored_ir)
    return;
  const bool exports_all = coff->exports_all && unit->input->origin == ORIGIN_USER;
  VEC_EACH (global, object_globals(object))
    if (is_ir(unit) || (exports_all && global->definition != SYMBOL_UNDEFINED))
      mark_global(coff, object, global);
  if (is_ir(unit))
    return;
  const Contents *contents = object_contents(object);
  for (uint32_t i = 0; i < contents->sections.count; i++)
    if (is_root(coff, &contents->sections.items[i]) && !is_other_copy(coff, unit, contents, i))
      marker_mark(coff->marker, unit, i);
  if (coff->traits.collects_all)
    mark_patched_sections(coff, unit, object);
}

// For each section, the first section that is associated with it, and the next with its parent.
typedef struct Associates {
  uint32_t first_child;
  uint32_t next_sibling;
} Associates;

static const Associates *associates_of(CoffLink *coff, const Contents *contents,
                                       Associates **cached) {
  if (*cached)
    return *cached;
  Associates *associates = *cached = ARENA_ARRAY(coff->arena, Associates, contents->sections.count);
  memset(associates, 0xff, contents->sections.count * sizeof(Associates));
  for (uint32_t i = 0; i < contents->sections.count; i++) {
    const uint32_t parent = contents->sections.items[i].parent;
    if (parent != NO_INDEX) {
      associates[i].next_sibling = associates[parent].first_child;
      associates[parent].first_child = i;
    }
  }
  return associates;
}

static void follow(CoffLink *coff, GcNode part, Associates **cached) {
  Object *object = unit_object(part.unit);
  const Contents *contents = object_contents(object);
  if (part.index >= contents->sections.count ||
      contents->sections.items[part.index].kind == SECTION_OTHER)
    return;
  VEC_EACH (reference, object_references(object, part.index)) {
    const Symbol *symbol = &contents->symbols.items[reference->symbol];
    if (symbol->global == NO_INDEX)
      marker_mark(coff->marker, part.unit, symbol->place.section);
    else
      mark_global(coff, object, &object_globals(object)->items[symbol->global]);
  }
  if (coff->traits.collects_all)
    return;
  const Associates *associates = associates_of(coff, contents, cached);
  for (uint32_t i = associates[part.index].first_child; i != NO_INDEX;
       i = associates[i].next_sibling)
    marker_mark(coff->marker, part.unit, i);
}

const Marker *coff_live_sections(CoffLink *coff) {
  if (coff->marker)
    return coff->marker;
  coff->marker = marker_create(coff->link);
  VEC_EACH (name, &coff->roots)
    mark_definer(coff, coff_definer(coff, *name));
  VEC_EACH (unit, &coff->loaded)
    mark_roots_of(coff, *unit);
  Associates **associates = ARENA_ARRAY(coff->arena, Associates *, coff->link->units.count);
  for (GcNode part; marker_next(coff->marker, &part);)
    if (!unit_is_shared(part.unit))
      follow(coff, part, &associates[part.unit->index]);
  return coff->marker;
}

static bool is_never_run(const CoffLink *coff, const Section *section) {
  if (section->stage == STAGE_LEGACY)
    return !coff->traits.mingw;
  return section->stage != STAGE_NONE && !str_starts_with(section->name, ".CRT");
}

Fate coff_fate(Link *link, const Unit *unit, Place place) {
  CoffLink *coff = link->state;
  Object *object = unit_is_shared(unit) ? NULL : unit_native(unit);
  if (!object || place.section >= object_contents(object)->sections.count)
    return FATE_KEPT;
  const Contents *contents = object_contents(object);
  const Section *section = &contents->sections.items[place.section];
  if (is_other_copy(coff, unit, contents, place.section))
    return FATE_OTHER_COPY;
  if (link->command->output_kind == OUTPUT_RELOCATABLE)
    return FATE_KEPT;
  if (link->command->gc_sections && !is_root(coff, section) && !is_ir(unit) &&
      !marker_is_live(coff_live_sections(coff), unit, place.section))
    return FATE_COLLECTED;
  return is_never_run(coff, section) ? FATE_NEVER_RUN : FATE_KEPT;
}
