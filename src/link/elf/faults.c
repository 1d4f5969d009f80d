// The reasons for which the real linker would stop. A fix is offered only if it adds none.
#include "command/gnu/patterns.h"
#include "link/elf/state.h"

static void add_fault(ElfLink *elf, Faults *faults, FaultKind kind, Name name, const Unit *unit,
                      const Unit *other) {
  VEC_PUSH(elf->arena, faults, (Fault){kind, names_text(elf->names, name), unit, other});
}

static bool is_left_out(ElfLink *elf, Definer definer) {
  const Section *section = elf_section_of(definer);
  return section && (str_starts_with(section->name, ".gnu.linkonce.") ||
                     elf_early_fate(elf, definer.unit, section) == FATE_OTHER_COPY);
}

static uint64_t absolute_value(Definer definer) {
  const Contents *contents = object_contents(unit_object(definer.unit));
  const uint32_t symbol = definer.global->symbol;
  return symbol < contents->symbols.count ? contents->symbols.items[symbol].place.offset : 0;
}

static bool is_duplicate(ElfLink *elf, const Clash *clash) {
  if (elf->traits->resolver_kind == RESOLVER_MOLD &&
      elf_entry(elf, clash->first.global->name)->assigned)
    return false;
  if (clash->first.global->definition == SYMBOL_ABSOLUTE &&
      clash->second.global->definition == SYMBOL_ABSOLUTE)
    return absolute_value(clash->first) != absolute_value(clash->second);
  if (elf->traits->ignores_dead_duplicates && elf->link->command->gc_sections &&
      (clash->first.unit == clash->second.unit || elf_is_collected(elf, clash->second)))
    return false;
  if (clash->first.unit != clash->second.unit)
    return !is_left_out(elf, clash->first) && !is_left_out(elf, clash->second);
  const Section *section = elf_section_of(clash->first);
  return clash->first.unit->copies > 1 && (!section || section->group == NO_INDEX);
}

static void find_duplicates(ElfLink *elf, Faults *faults) {
  VEC_EACH (clash, &elf->clashes)
    if (is_duplicate(elf, clash))
      add_fault(elf, faults, FAULT_DUPLICATE, clash->first.global->name, clash->first.unit,
                clash->second.unit);
}

// The last few are not defined, but the calls to them are rewritten away.
static const char *const own_everywhere[] = {"_GLOBAL_OFFSET_TABLE_",
                                             "_DYNAMIC",
                                             "__ehdr_start",
                                             "__executable_start",
                                             "__dso_handle",
                                             "_TLS_MODULE_BASE_",
                                             "__GNU_EH_FRAME_HDR",
                                             "_PROCEDURE_LINKAGE_TABLE_",
                                             ".TOC.",
                                             "_SDA_BASE_",
                                             "__global_pointer$",
                                             "_gp",
                                             "_gp_disp",
                                             "__gnu_local_gp",
                                             "__tls_get_addr",
                                             "___tls_get_addr",
                                             NULL};

static const char *const own_in_default_layout[] = {"__bss_start",
                                                    "_edata",
                                                    "edata",
                                                    "_end",
                                                    "end",
                                                    "_etext",
                                                    "etext",
                                                    "__etext",
                                                    "__init_array_start",
                                                    "__init_array_end",
                                                    "__fini_array_start",
                                                    "__fini_array_end",
                                                    "__preinit_array_start",
                                                    "__preinit_array_end",
                                                    "__rela_iplt_start",
                                                    "__rela_iplt_end",
                                                    "__rel_iplt_start",
                                                    "__rel_iplt_end",
                                                    "__exidx_start",
                                                    "__exidx_end",
                                                    "__tdata_start",
                                                    "__bss_start__",
                                                    "__bss_end__",
                                                    "_bss_end__",
                                                    "__end__",
                                                    NULL};

bool elf_is_linkers_own(const ElfLink *elf, const char *name) {
  return str_is_any(name, own_everywhere) ||
         (str_is_any(name, own_in_default_layout) && !elf_lacks_default_script(elf));
}

typedef struct Check {
  ElfLink *elf;
  Faults *faults;
  Map *output_sections; // those whose names are C identifiers

  NameTable states;
} Check;

typedef enum NameState {
  NAME_STATE_UNKNOWN,
  NAME_STATE_FINE, // or reported already
  NAME_STATE_UNDEFINED
} NameState;

static void list_output_sections(Check *check, const Unit *unit) {
  ElfLink *elf = check->elf;
  Object *object = unit_object(unit);

  if (is_ir(object) || !object_may_register(object))
    return;
  const Contents *contents = object_contents(object);
  for (uint32_t i = 0; i < contents->sections.count; i++) {
    const Section *section = &contents->sections.items[i];
    const Placement *placement = elf_place(elf, unit, section).placement;
    const char *name = placement ? placement->output : section->name;
    if (is_c_identifier(name) && !map_get_str(check->output_sections, name) &&
        elf_is_in_output(elf, unit, i))
      *map_slot_str(elf->arena, check->output_sections, name) = check;
  }
}

static bool is_bound_of_section(Check *check, const char *name) {
  const char *section = section_bounded_by(name);
  if (!section)
    return false;
  if (!check->output_sections) {
    check->output_sections = ARENA_NEW(check->elf->arena, Map);
    VEC_EACH (unit, &check->elf->layout_order)
      list_output_sections(check, *unit);
  }
  return check->elf->has_ir || map_get_str(check->output_sections, section);
}

static bool undefined_is_allowed(const ElfLink *elf) {
  const Setting setting = elf->options->undefined_allowed;
  return elf->options->undefined_only_warns ||
         (setting ? setting == SETTING_ON : elf->link->command->output_kind == OUTPUT_SHARED);
}

static bool is_unresolved(Check *check, Name name) {
  ElfLink *elf = check->elf;
  const ElfEntry *entry = elf_entry(elf, name);
  const char *text = names_text(elf->names, name);
  const bool hidden =
      entry->visibility != VISIBILITY_DEFAULT && !elf->traits->allows_hidden_undefined;
  if (!hidden &&
      (undefined_is_allowed(elf) || strings_contain(&elf->options->ignored_undefined, text)))
    return false;
  if (elf->options->copy_needed && elf_library_definer(elf, name, NO_NAME).unit)
    return false;
  if (elf->options->data_files.count > 0 && str_starts_with(text, "_binary_"))
    return false;
  return !elf_is_linkers_own(elf, text) && !is_bound_of_section(check, text);
}

static bool is_settled(const ElfLink *elf, const ElfEntry *entry) {
  if (entry->resolution != RESOLVED_SHARED)
    return entry->resolution > RESOLVED_SHARED;
  return entry->visibility == VISIBILITY_DEFAULT ||
         (entry->visibility == VISIBILITY_PROTECTED && elf->traits->imports_protected);
}

// NULL if the reference is no cause for an error.
static NameState *pending_verdict(Check *check, const Global *global) {
  ElfLink *elf = check->elf;
  if (is_definition(global) && !elf_entry(elf, global->name)->redirected)
    return NULL;
  const Name name = elf_reference_key(elf, global);
  const ElfEntry *entry = elf_entry(elf, name);
  if (is_settled(elf, entry) ||
      (entry->resolution == RESOLVED_LAZY && !elf->traits->real_pulls_only_if_used))
    return NULL;
  // mold judges each file's reference by itself; the others judge the name. Being weak does not
  // excuse a hidden reference that has fallen to a library.
  const bool weak = elf->traits->resolver_kind == RESOLVER_MOLD ? is_weak(global) : !entry->wanted;
  if (weak && entry->resolution != RESOLVED_SHARED)
    return NULL;
  NameState *state = name_table_at(&check->states, name);
  if (*state == NAME_STATE_UNKNOWN)
    *state = is_unresolved(check, name) ? NAME_STATE_UNDEFINED : NAME_STATE_FINE;
  return *state == NAME_STATE_UNDEFINED ? state : NULL;
}

static void report_use(Check *check, const Unit *unit, const Global *global) {
  NameState *state = pending_verdict(check, global);
  if (!state)
    return;
  *state = NAME_STATE_FINE;
  add_fault(check->elf, check->faults, FAULT_UNDEFINED, elf_reference_key(check->elf, global), unit,
            NULL);
}

// An undefined symbol is an error only where a relocation in the output uses it.
static void check_relocations(Check *check, const Unit *unit) {
  Object *object = unit_native(unit);
  if (!object)
    return;
  const Contents *contents = object_contents(object);
  const Globals *globals = object_globals(object);
  for (uint32_t i = 0; i < contents->sections.count; i++) {
    if (contents->sections.items[i].kind == SECTION_OTHER)
      continue;
    const References *references = object_references(object, i);
    VEC_EACH (reference, references) {
      const uint32_t global = reference->symbol == NO_INDEX
                                  ? NO_INDEX
                                  : contents->symbols.items[reference->symbol].global;
      if (global < globals->count && pending_verdict(check, &globals->items[global]) &&
          elf_is_in_output(check->elf, unit, i))
        report_use(check, unit, &globals->items[global]);
    }
  }
}

// A byte for each name, because the entries are too large for the cache.
static const bool *find_settled_names(ElfLink *elf) {
  const size_t limit = names_limit(elf->names);
  bool *settled = ARENA_ARRAY(elf->arena, bool, limit);
  for (Name name = 1; name < limit; name++) {
    const ElfEntry *entry = name_table_find(&elf->entries, name);
    settled[name] = entry && is_settled(elf, entry) && !entry->redirected && !entry->has_versions;
  }
  return settled;
}

static bool has_pending_verdict(Check *check, const Unit *unit, const bool *settled) {
  const Globals *globals = elf_globals(check->elf, unit);
  VEC_EACH (global, globals)
    if (!settled[global->name] && pending_verdict(check, global))
      return true;
  return false;
}

// Most links leave nothing undefined, and their table shows that far sooner than their objects.
static bool may_leave_undefined(Check *check) {
  const ElfLink *elf = check->elf;
  if (elf->redirections.entries || elf->traits->resolver_kind == RESOLVER_MOLD)
    return true;
  const size_t limit = names_limit(elf->names);
  for (Name name = 1; name < limit; name++) {
    const ElfEntry *entry = name_table_find(&elf->entries, name);
    if (entry && entry->used && !is_settled(elf, entry) &&
        (entry->wanted || entry->resolution == RESOLVED_SHARED) && is_unresolved(check, name))
      return true;
  }
  return false;
}

static void check_objects(Check *check) {
  if (!may_leave_undefined(check))
    return;
  const bool *settled = find_settled_names(check->elf);
  VEC_EACH (unit, &check->elf->layout_order)
    if (has_pending_verdict(check, *unit, settled))
      check_relocations(check, *unit);
}

static bool dependencies_are_on_the_line(const ElfLink *elf, const Unit *library) {
  VEC_EACH (soname, &library->object->dynamic.needed) {
    const Unit *dependency = map_get_str(&elf->libraries, *soname);
    if (!dependency || dependency->kind != UNIT_LIBRARY)
      return false;
  }
  return true;
}

static bool is_defined_on_the_line(const ElfLink *elf, Name name) {
  for (const Exporter *at = elf_first_exporter(elf, name); at; at = elf_next_exporter(elf, at))
    if (elf->states.items[at->unit].admitted)
      return true;
  return false;
}

static bool serves_library(ElfLink *elf, Name name) {
  const ElfEntry *entry = elf_entry(elf, name);
  // GNU ld forgets a hidden definition that it collects, unless an expression made the symbol.
  if (elf->traits->library_check == CHECK_LOADED)
    return elf_exports(elf, name) || elf_library_definer(elf, name, ANY_VERSION).unit ||
           (is_defined_by_object(entry) && !entry->from_expression &&
            elf_is_collected(elf, (Definer){elf_unit(elf, entry->unit), entry->global}));
  // gold leaves a name that an object uses too to the check of that object.
  if (entry->strongly_used)
    return true;
  if (elf->traits->libraries_need_exports) {
    if (is_defined_on_the_line(elf, name))
      return true;
    if (entry->resolution > RESOLVED_SHARED)
      return elf_exports(elf, name);
  } else if (elf->traits->resolver_kind == RESOLVER_LLD && !entry->library_wants) {
    return true; // it was defined when the library was read
  }
  return entry->resolution != RESOLVED_NONE ||
         (!entry->wanted && elf->traits->resolver_kind != RESOLVER_MOLD);
}

static void check_library(ElfLink *elf, Faults *faults, const Unit *library) {
  const Globals *globals = unit_globals(library);
  const bool by_loader = elf->traits->library_check == CHECK_LOADED;
  VEC_EACH (global, globals) {
    if (is_definition(global) || is_weak(global) || (global->version && !by_loader))
      continue;
    const Name name =
        elf->traits->resolver_kind == RESOLVER_BFD ? elf_redirect(elf, global->name) : global->name;
    if (!serves_library(elf, name) && !elf_is_linkers_own(elf, names_text(elf->names, name)))
      add_fault(elf, faults, FAULT_UNDEFINED, name, library, NULL);
  }
}

static void check_libraries(ElfLink *elf, Faults *faults) {
  const LibraryCheck check = elf->traits->library_check;
  if (!elf_checks_libraries(elf) || elf->options->undefined_only_warns)
    return;
  const Units *libraries = check == CHECK_LOADED ? &elf->search_order : &elf->needed;
  VEC_EACH (library, libraries)
    if (elf->traits->checks_all_libraries_or_none && !dependencies_are_on_the_line(elf, *library))
      return;
  VEC_EACH (library, libraries)
    if (check == CHECK_LOADED || dependencies_are_on_the_line(elf, *library))
      check_library(elf, faults, *library);
}

static void require(Check *check, const char *symbol, Resolution least) {
  ElfLink *elf = check->elf;
  const Name name = elf_intern(elf, "", symbol);
  if (elf_entry(elf, name)->resolution < least && !elf_is_linkers_own(elf, symbol) &&
      !is_bound_of_section(check, symbol))
    add_fault(elf, check->faults, FAULT_UNDEFINED, name, NULL, NULL);
}

static void check_wants(Check *check) {
  ElfLink *elf = check->elf;
  VEC_EACH (want, &elf->options->wants)
    if (want->kind == WANT_REQUIRED)
      require(check, want->symbol, RESOLVED_SHARED);
  const Strings reads = elf_check_script(elf, check->faults);
  VEC_EACH (symbol, &reads)
    require(check, *symbol,
            elf->traits->resolver_kind == RESOLVER_MOLD ? RESOLVED_SHARED : RESOLVED_WEAK);
}

static void check_version_names(ElfLink *elf, Faults *faults) {
  const Setting allowed = elf->options->undefined_version_allowed;
  const SymbolPatterns *patterns = elf->options->global_patterns;
  if (!patterns || (allowed ? allowed == SETTING_ON : !elf->traits->checks_version_names))
    return;
  VEC_EACH (text, &patterns->mangled.names) {
    const Name name = elf_intern(elf, "", *text);
    const ElfEntry *entry = elf_entry(elf, name);
    if ((entry->resolution == RESOLVED_NONE || entry->resolution == RESOLVED_SHARED) &&
        !entry->has_versions && !elf_is_linkers_own(elf, *text))
      add_fault(elf, faults, FAULT_UNDEFINED, name, NULL, NULL);
  }
}

void elf_faults(ElfLink *elf, Faults *faults) {
  VEC_EACH (subject, &elf->options->refused)
    VEC_PUSH(elf->arena, faults, (Fault){.kind = FAULT_REFUSED, .subject = *subject});
  VEC_EACH (refusal, &elf->refusals)
    VEC_PUSH(elf->arena, faults, *refusal);
  if (elf->options->errors_ignored)
    return;
  const bool partial = elf->link->command->output_kind == OUTPUT_RELOCATABLE;
  if (!elf->options->duplicates_allowed && !(partial && elf->traits->partial_allows_duplicates))
    find_duplicates(elf, faults);
  if (partial)
    return;
  Check check = {elf, faults, .states = {.arena = elf->arena, .record_size = sizeof(NameState)}};
  check_wants(&check);
  check_version_names(elf, faults);
  check_objects(&check);
  check_libraries(elf, faults);
}
