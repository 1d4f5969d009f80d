// How GNU ld and gold enter the symbols of one file.
#include "link/elf/resolve_bfd.h"

void resolver_queue(BfdResolver *resolver, LazyFile *lazy_file) {
  if (lazy_file->queued || !resolver->group || lazy_file->group != resolver->group)
    return;
  lazy_file->queued = true;
  VEC_EACH (mention, &lazy_file->mentions)
    rounds_add(resolver->elf->arena, &resolver->group_rounds, *mention);
}

static void look_at(BfdResolver *resolver, const LazySymbol *lazy) {
  LazyFile *lazy_file = lazy->lazy_file;
  rounds_add(resolver->elf->arena, &lazy_file->rounds,
             lazy_file->slot_of ? lazy_file->slot_of[lazy->position] : lazy->position);
  if (!lazy_file->rounds.running)
    resolver_queue(resolver, lazy_file);
}

static void look_at_lazy_symbols(BfdResolver *resolver, Name name) {
  const uint32_t *latest = name_table_at(&resolver->latest_lazy, name);
  for (uint32_t at = *latest; at; at = resolver->lazy_symbols.items[at - 1].next)
    look_at(resolver, &resolver->lazy_symbols.items[at - 1]);
}

static bool is_open(const ElfEntry *entry) {
  return entry->resolution == RESOLVED_NONE && !entry->settled &&
         (entry->wanted || entry->option_pulls);
}

void resolver_add_lazy(BfdResolver *resolver, LazyFile *lazy_file, uint32_t position, Name name) {
  ElfEntry *entry = elf_entry(resolver->elf, name);
  uint32_t *latest = name_table_at(&resolver->latest_lazy, name);
  VEC_PUSH(resolver->elf->arena, &resolver->lazy_symbols,
           (LazySymbol){lazy_file, position, *latest});
  *latest = (uint32_t)resolver->lazy_symbols.count;
  if (is_open(entry) || entry->resolution == RESOLVED_COMMON)
    look_at(resolver, &VEC_LAST(&resolver->lazy_symbols));
}

static bool defines_data(ElfLink *elf, const Unit *unit, Name name) {
  const Global *global = elf_definition_in(elf, unit, name);
  return global && global->definition != SYMBOL_COMMON && !is_weak(global) && !is_function(global);
}

bool resolver_pulls(BfdResolver *resolver, Name name, const Unit *unit) {
  ElfLink *elf = resolver->elf;
  const ElfEntry *entry = elf_entry(elf, name);
  if (entry->resolution == RESOLVED_COMMON)
    return elf->traits->common_pull == COMMON_PULLS_DATA && defines_data(elf, unit, name);
  return is_open(entry) && !(entry->assigned && entry->seen && elf->traits->assignment_stops_pull);
}

// GNU ld counts a name when it is first wanted, gold when an object first refers to it.
static bool counts_when_wanted(const BfdResolver *resolver) {
  return resolver->elf->traits->as_needed_rule == NEEDED_ON_ARRIVAL;
}

static void want(BfdResolver *resolver, Name name, const Unit *wanter) {
  ElfEntry *entry = elf_entry(resolver->elf, name);
  if (entry->wanted)
    return;
  entry->wanted = true;
  elf_set_wanter(resolver->elf, name, wanter);
  if (entry->resolution != RESOLVED_NONE)
    return;
  resolver->undefined_count += counts_when_wanted(resolver);
  look_at_lazy_symbols(resolver, name);
}

void resolver_ask(BfdResolver *resolver, Name name, const GnuWant *option) {
  ElfEntry *entry = elf_ask(resolver->elf, name, option);
  if (!counts_when_wanted(resolver)) {
    entry->option_pulls = true;
    look_at_lazy_symbols(resolver, name);
  } else if (!entry->seen || !option ||
             option->kind != WANT_EXPRESSION) { // an expression leaves a weak reference weak
    entry->from_expression |= !entry->seen && option && option->kind == WANT_EXPRESSION;
    entry->seen = true;
    want(resolver, name, NULL);
  }
}

static void need_if_bound(ElfLink *elf, Name name) {
  const ElfEntry *entry = elf_entry(elf, name);
  if (entry->resolution == RESOLVED_SHARED && entry->strongly_used)
    elf_need(elf_unit(elf, entry->unit), NULL, elf_reason(elf, name));
}

// In gold a weak reference leaves a library's strong one in place. The name then counts as used and
// as that library's, so the library is needed, and so is a later one that defines the name.
static void join_library_reference(ElfLink *elf, const Unit *unit, Name name) {
  ElfEntry *entry = elf_entry(elf, name);
  if (elf->traits->as_needed_rule != NEEDED_ON_BINDING || entry->resolution != RESOLVED_NONE ||
      !entry->wanted || entry->strongly_used || !entry->has_wanter)
    return;
  entry->strongly_used = true;
  elf_need(elf_wanter(elf, name), NULL, (Reason){REASON_REFERENCE, unit, name});
}

static void add_reference(BfdResolver *resolver, const Unit *unit, const Global *global) {
  ElfLink *elf = resolver->elf;
  const Name name = elf_reference_key(elf, global);
  ElfEntry *entry = elf_entry(elf, name);
  elf_narrow(entry, global);
  if (entry->resolution == RESOLVED_SHARED && global->visibility != VISIBILITY_DEFAULT &&
      elf->traits->hidden_passes_libraries) {
    elf_resolve_to(entry, RESOLVED_NONE, NULL, NULL);
    entry->wanted = false;
  }
  resolver->undefined_count +=
      !entry->used && entry->resolution == RESOLVED_NONE && !counts_when_wanted(resolver);
  entry->seen = entry->used = true;
  if (is_weak(global)) {
    join_library_reference(elf, unit, name);
    return;
  }
  if (!entry->strongly_used && entry->wanted && entry->resolution == RESOLVED_NONE)
    look_at_lazy_symbols(resolver, name); // a library that was left out may be needed now
  entry->strongly_used = true;
  want(resolver, name, unit);
  need_if_bound(elf, name);
}

// GNU ld takes a common symbol as a reference to a library's variable of that name.
static bool yields_to_library(const ElfLink *elf, const Global *definition) {
  return elf->traits->common_pull == COMMON_PULLS_DATA && !is_weak(definition) &&
         !is_function(definition);
}

static void add_common(BfdResolver *resolver, const Unit *unit, const Global *global) {
  ElfLink *elf = resolver->elf;
  ElfEntry *entry = elf_entry(elf, global->name);
  const Resolution before = entry->resolution;
  resolver->undefined_count += !entry->seen && counts_when_wanted(resolver);
  if (!entry->has_wanter)
    elf_set_wanter(elf, global->name, unit);
  if (before == RESOLVED_SHARED && global->visibility == VISIBILITY_DEFAULT &&
      entry->visibility == VISIBILITY_DEFAULT && yields_to_library(elf, entry->global))
    return;
  elf_define(elf, unit, global);
  if (before < RESOLVED_COMMON)
    look_at_lazy_symbols(resolver, global->name);
}

void resolver_add_object(BfdResolver *resolver, Unit *unit, const Input *input, Reason reason) {
  const Globals *globals = elf_take(resolver->elf, unit, input, reason);
  const bool excluded = elf_is_excluded(resolver->elf, unit);
  VEC_EACH (global, globals) {
    if (resolver->elf->traits->hides_while_reading)
      elf_hide_as_bfd(resolver->elf, (Definer){unit, global}, excluded);
    if (resolver->elf->traits->marks_while_reading)
      elf_hide_as_gold(resolver->elf, global, excluded);
    if (!is_definition(global))
      add_reference(resolver, unit, global);
    else if (global->definition == SYMBOL_COMMON)
      add_common(resolver, unit, global);
    else
      elf_define(resolver->elf, unit, global);
  }
}

static bool library_takes(const ElfLink *elf, const ElfEntry *entry, const Global *definition) {
  if (entry->visibility != VISIBILITY_DEFAULT && elf->traits->hidden_passes_libraries)
    return false;
  if (entry->resolution == RESOLVED_COMMON)
    return yields_to_library(elf, definition);
  // gold lets a later library serve a weak reference, if the first is not needed otherwise.
  if (entry->resolution == RESOLVED_SHARED)
    return entry->used && !entry->strongly_used && !elf_unit(elf, entry->unit)->kept;
  return entry->resolution == RESOLVED_NONE;
}

static void add_library_definition(ElfLink *elf, const Unit *library, const Global *global) {
  const Keys keys = elf_library_keys(elf, global);
  for (size_t i = 0; i < keys.count; i++) {
    ElfEntry *entry = elf_entry(elf, keys.items[i]);
    entry->library_mentions |= !elf_is_namesake(elf, entry, global);
    if (library_takes(elf, entry, global))
      elf_resolve_to(entry, RESOLVED_SHARED, library, global);
    need_if_bound(elf, keys.items[i]);
  }
}

static void add_library_reference(BfdResolver *resolver, const Unit *library,
                                  const Global *global) {
  ElfLink *elf = resolver->elf;
  const Name name = elf_reference_key(elf, global);
  ElfEntry *entry = elf_entry(elf, name);
  const bool may_want = !entry->seen || elf->traits->library_strengthens;
  if (elf->traits->marks_while_reading && elf_is_hidden(elf, entry))
    return;
  entry->seen = true;
  entry->library_mentions = true;
  entry->made_local |= entry->visibility == VISIBILITY_HIDDEN;
  if (is_weak(global))
    return;
  if (!entry->library_wants && entry->wanted && entry->resolution == RESOLVED_NONE)
    look_at_lazy_symbols(resolver, name);
  entry->library_wants = true;
  if (may_want)
    want(resolver, name, library);
}

// A name for which GNU ld needs the library now, or NO_NAME. What another library wants counts only
// if the loader would not bring this one in anyway.
static Name name_in_demand(BfdResolver *resolver, const Unit *library) {
  ElfLink *elf = resolver->elf;
  const bool listed = map_get_str(&resolver->listed, elf_soname(library)) != NULL;
  const Globals *globals = unit_globals(library);
  VEC_EACH (global, globals) {
    const Keys keys = is_definition(global) ? elf_library_keys(elf, global) : (Keys){0};
    for (size_t i = 0; i < keys.count; i++) {
      const ElfEntry *entry = elf_entry(elf, keys.items[i]);
      if ((entry->strongly_used || entry->resolution == RESOLVED_COMMON ||
           (entry->library_wants && !listed)) &&
          library_takes(elf, entry, global))
        return keys.items[i];
    }
  }
  return NO_NAME;
}

static void list_dependencies(BfdResolver *resolver, Unit *library) {
  VEC_EACH (soname, &library->object->dynamic.needed)
    *map_slot_str(resolver->elf->arena, &resolver->listed, *soname) = library;
}

static void admit(BfdResolver *resolver, Unit *library) {
  ElfLink *elf = resolver->elf;
  list_dependencies(resolver, library);

  const Globals *globals = unit_globals(library);
  VEC_EACH (global, globals) {
    if (is_definition(global))
      add_library_definition(elf, library, global);
    else
      add_library_reference(resolver, library, global);
  }
  elf_index_library(elf, library);
  elf_state(elf, library)->admitted = true;
}

bool resolver_add_library(BfdResolver *resolver, const ElfMention *mention) {
  ElfLink *elf = resolver->elf;
  Unit *library = elf_library_of(elf, mention);
  if (!mention->input->as_needed) {
    elf_need(library, mention->input, (Reason){.kind = REASON_ON_THE_LINE});
  } else if (elf->traits->as_needed_rule == NEEDED_ON_ARRIVAL && !library->kept) {
    const Name name = name_in_demand(resolver, library);
    if (!name) {
      if (map_get_str(&resolver->listed, elf_soname(library)))
        list_dependencies(resolver, library);
      return false;
    }
    elf_need(library, mention->input, elf_reason(elf, name));
  }
  if (!elf_state(elf, library)->admitted) {
    elf_state(elf, library)->position = mention->position + 1;
    admit(resolver, library);
  }
  return true;
}
