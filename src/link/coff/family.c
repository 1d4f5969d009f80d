// The steps of a Windows link, and what its symbols bind to afterwards. Nothing is interposed: a
// DLL's own definitions are its own, and each import comes from the one DLL that it names.
#include "link/coff/state.h"

enum {
  OLDEST_LLD = 14,
  NEWEST_LLD = 19
};

static CoffTraits traits_of(const Linker *linker) {
  const bool old =
      linker->major && linker->major <= OLDEST_LLD && str_equal(linker->name, "lld-link");
  if (linker->kind == LINKER_MINGW_BFD)
    return (CoffTraits){
        .model = "bfd 2.40", .searches_in_place = true, .mingw = true, .collects_all = true};
  if (linker->kind == LINKER_MINGW_LLD)
    return (CoffTraits){.model = "lld 19", .mingw = true};
  return (CoffTraits){.model = old ? "lld-link 14" : "lld-link 19", .defers_defaults = !old};
}

static bool was_measured(const Linker *linker) {
  if (linker->kind == LINKER_MINGW_BFD)
    return linker->major == 2 && linker->minor == 40;
  if (linker->kind == LINKER_MINGW_LLD)
    return linker->major == NEWEST_LLD;
  return str_equal(linker->name, "lld-link") &&
         (linker->major == OLDEST_LLD || linker->major == NEWEST_LLD);
}

static void enter_options(CoffLink *coff) {
  if (coff->traits.searches_in_place)
    coff_start_wrapping(coff);
  VEC_EACH (symbol, &coff->assigned)
    coff_entry(coff, coff_intern(coff, *symbol))->state = STATE_DEFINED;
}

// A MinGW DLL that exports nothing by name exports all that its own objects define.
static void settle_exports(CoffLink *coff) {
  coff->exports_all |= coff->traits.mingw && !coff->exports_none &&
                       coff->options.exported.count == 0 &&
                       coff->link->command->output_kind == OUTPUT_SHARED;
  VEC_EACH (symbol, &coff->options.exported) {
    Name name = names_find(coff->names, coff_decorate(coff, *symbol));
    name = name ? name : names_find(coff->names, *symbol);
    coff_entry(coff, name)->exported = name != NO_NAME;
    VEC_PUSH(coff->arena, &coff->roots, name);
  }
}

static void simulate(Link *link) {
  CoffLink *coff = ARENA_NEW(link->arena, CoffLink);
  *coff = (CoffLink){.link = link,
                     .arena = link->arena,
                     .names = loader_names(link->loader),
                     .traits = traits_of(&link->command->linker),
                     .entries = {.arena = link->arena, .record_size = sizeof(CoffEntry)}};
  link->state = coff;
  link->model = coff->traits.model;
  link->model_is_exact = link->command->linker.recognised && was_measured(&link->command->linker);
  coff_read_options(coff);
  enter_options(coff);
  if (coff->traits.searches_in_place)
    coff_resolve_bfd(coff);
  else
    coff_resolve_lld(coff);
  coff_import_directly(coff);
  settle_exports(coff);
  coff_settle_dlls(coff);
}

static Definer bind_in_dll(CoffLink *coff, const Unit *from, Name name) {
  const Global *global = coff_export_of(coff, from, name);
  if (global)
    return (Definer){from, global};
  VEC_EACH (dependency, &from->dependencies)
    if ((global = coff_export_of(coff, *dependency, name)))
      return (Definer){*dependency, global};
  // A plug-in may import from the program.
  return coff_entry(coff, name)->exported ? coff_definer(coff, name) : (Definer){0};
}

static Definer find_export(CoffLink *coff, Name name, bool loaded) {
  VEC_EACH (dll, &coff->dll_list) {
    const Unit *unit = (*dll)->unit;
    const Global *global = unit->loaded == loaded ? coff_export_of(coff, unit, name) : NULL;
    if (global)
      return (Definer){unit, global};
  }
  return (Definer){0};
}

static Definer bind(Link *link, const Unit *from, Name name) {
  CoffLink *coff = link->state;
  if (from && from->loaded && unit_is_shared(from))
    return bind_in_dll(coff, from, name);
  if (from && unit_is_shared(from)) {
    const Definer own = bind_in_dll(coff, from, name);
    return own.unit && own.unit->loaded ? own : (Definer){0};
  }
  Definer definer = coff_definer(coff, name);
  // What a dropped member would import comes from a DLL that the program holds anyway.
  if (!definer.unit)
    return from && from->loaded ? definer : find_export(coff, name, true);
  if (!unit_is_shared(definer.unit) || definer.unit->object->kind == OBJECT_STUB)
    return definer;
  definer.global = coff_export_of(coff, definer.unit, name);
  return definer.global && definer.unit->loaded ? definer : (Definer){0};
}

// From the archives' indexes, so that the thousands of members of the system's libraries stay shut.
static NameTable *index_dropped_definers(CoffLink *coff) {
  NameTable *definers = ARENA_NEW(coff->arena, NameTable);
  *definers = (NameTable){.arena = coff->arena, .record_size = sizeof(Unit *)};
  VEC_EACH (input_file, &coff->input_files) {
    Archive *archive = (*input_file)->file->archive;
    Unit *lone = archive ? NULL : (*input_file)->units[0];
    if (lone && !lone->kept)
      VEC_EACH (global, unit_globals(lone))
        if (global->definition != SYMBOL_UNDEFINED)
          *(Unit **)name_table_at(definers, global->name) = lone;
    if (!archive)
      continue;
    VEC_EACH (entry, archive_index(archive)) {
      Unit **definer = name_table_at(definers, entry->name);
      if (!*definer && !(*input_file)->taken[entry->member])
        *definer = (*input_file)->units[entry->member];
    }
  }
  return definers;
}

static Definer dropped_definer(Link *link, Name name) {
  CoffLink *coff = link->state;
  if (!coff->dropped_definers)
    coff->dropped_definers = index_dropped_definers(coff);
  const Unit *unit = *(Unit **)name_table_at(coff->dropped_definers, name);
  const Global *global = unit ? coff_definition_in(coff, unit, name) : NULL;
  return global ? (Definer){unit, global} : find_export(coff, name, false);
}

static bool exports(Link *link, Name name) {
  CoffLink *coff = link->state;
  const CoffEntry *entry = coff_entry(coff, name);
  const Unit *unit = entry->definer.unit;
  return unit && !unit_is_shared(unit) && (entry->exported || coff->exports_all);
}

const LinkFamily coff_family = {.simulate = simulate,
                                .bind = bind,
                                .dropped_definer = dropped_definer,
                                .exports = exports,
                                .fate = coff_fate,
                                .table = coff_table,
                                .startup_order = coff_startup_order,
                                .faults = coff_faults};
