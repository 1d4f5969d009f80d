// The parts of symbol resolution on which all the linkers agree.
//
// A library has thousands of versioned symbols, and few are ever asked for by version. So an entry
// for f@V is made only when something needs it, and then looks back over the libraries so far.
#include "link/elf/state.h"

#include <string.h>

Name elf_intern(ElfLink *elf, const char *prefix, const char *text) {
  const char *whole = prefix[0] ? str_format(elf->arena, "%s%s", prefix, text) : text;
  const Name known = names_find(elf->names, whole);
  return known ? known
               : names_intern_str(elf->names, str_copy(loader_arena(elf->link->loader), whole));
}

ElfEntry *elf_find(const ElfLink *elf, const char *prefix, const char *text) {
  const char *whole = prefix[0] ? str_format(elf->arena, "%s%s", prefix, text) : text;
  const Name name = names_find(elf->names, whole);
  return name ? name_table_find(&elf->entries, name) : NULL;
}

static Name intern_versioned(ElfLink *elf, const Global *global) {
  const char *name = names_text(elf->names, global->name);
  const char *version = names_text(elf->names, global->version);
  const size_t size = strlen(name) + strlen(version) + sizeof "@";
  char buffer[128];
  char *text = size <= sizeof buffer ? buffer : ARENA_ARRAY(elf->arena, char, size);
  stpcpy(stpcpy(stpcpy(text, name), "@"), version);
  return elf_intern(elf, "", text);
}

Name elf_versioned_key(ElfLink *elf, const Global *global) {
  const Name key = intern_versioned(elf, global);
  ElfEntry *plain = elf_entry(elf, global->name);
  ElfEntry *entry = elf_entry(elf, key);
  plain->has_versions = true;
  if (entry->seen)
    return key;
  // The list runs from the latest library to the first, which wins.
  for (const Exporter *exporter = elf_first_exporter(elf, global->name); exporter;
       exporter = elf_next_exporter(elf, exporter)) {
    if (exporter->global->version == global->version &&
        (exporter->global->version_hidden || !elf->traits->default_version_is_plain) &&
        elf->states.items[exporter->unit].admitted)
      elf_resolve_to(entry, RESOLVED_SHARED, elf_unit(elf, exporter->unit), exporter->global);
  }
  return key;
}

Global elf_split_version(ElfLink *elf, Global global) {
  const char *text = names_text(elf->names, global.name);
  const char *at = strchr(text, '@');
  if (at && at > text && at[1]) {
    global.name = elf_intern(elf, "", str_copy_n(elf->arena, text, (size_t)(at - text)));
    global.version_hidden = at[1] != '@';
    global.version = elf_intern(elf, "", at + (global.version_hidden ? 1 : 2));
  }
  return global;
}

static void map_name(ElfLink *elf, Map *map, Name from, Name to) {
  Name *value = ARENA_NEW(elf->arena, Name);
  *value = to;
  *map_slot(elf->arena, map, &from, sizeof from) = value;
}

void elf_start_wrapping(ElfLink *elf) {
  VEC_EACH (wrapped, &elf->options->wrapped) {
    const Name name = elf_intern(elf, "", *wrapped);
    const Name real = elf_intern(elf, "__real_", *wrapped);
    map_name(elf, &elf->redirections, name, elf_intern(elf, "__wrap_", *wrapped));
    map_name(elf, &elf->redirections, real, name);
    elf_entry(elf, name)->redirected = true;
    elf_entry(elf, real)->redirected = true;
  }
}

Name elf_redirect(ElfLink *elf, Name name) {
  if (!elf_entry(elf, name)->redirected)
    return name;
  return *(const Name *)map_get(&elf->redirections, &name, sizeof name);
}

Unit *elf_wanter(ElfLink *elf, Name name) {
  return elf_entry(elf, name)->has_wanter
             ? elf_unit(elf, *(uint32_t *)name_table_at(&elf->wanters, name))
             : NULL;
}

void elf_set_wanter(ElfLink *elf, Name name, const Unit *wanter) {
  elf_entry(elf, name)->has_wanter = wanter != NULL;
  if (wanter)
    *(uint32_t *)name_table_at(&elf->wanters, name) = wanter->index;
}

Reason elf_reason(ElfLink *elf, Name name) {
  const Unit *wanter = elf_wanter(elf, name);
  return (Reason){wanter ? REASON_REFERENCE : REASON_OPTION, wanter, name};
}

void elf_add_clash(ElfLink *elf, const ElfEntry *entry, Definer second) {
  VEC_PUSH(elf->arena, &elf->clashes, (Clash){{elf_unit(elf, entry->unit), entry->global}, second});
}

typedef struct DefinitionKey {
  uint32_t unit;
  Name name;
} DefinitionKey;

const Global *elf_definition_in(ElfLink *elf, const Unit *unit, Name name) {
  if (!elf_state(elf, unit)->listed) {
    elf_state(elf, unit)->listed = true;
    const Globals *globals = elf_globals(elf, unit);
    VEC_EACH (global, globals) {
      const DefinitionKey key = {unit->index, global->name};
      const Global **slot =
          (const Global **)map_slot(elf->arena, &elf->definitions, &key, sizeof key);
      if (!*slot && is_definition(global))
        *slot = global;
    }
  }
  const DefinitionKey key = {unit->index, name};
  return map_get(&elf->definitions, &key, sizeof key);
}

void elf_index_library(ElfLink *elf, const Unit *library) {
  if (elf_state(elf, library)->indexed)
    return;
  elf_state(elf, library)->indexed = true;
  const Globals *globals = unit_globals(library);
  VEC_EACH (global, globals) {
    if (!is_definition(global))
      continue;
    uint32_t *latest = name_table_at(&elf->latest_exporters, global->name);
    VEC_PUSH(elf->arena, &elf->exporters, (Exporter){global, library->index, *latest});
    *latest = (uint32_t)elf->exporters.count;
  }
}

const Exporter *elf_first_exporter(const ElfLink *elf, Name name) {
  const uint32_t *latest = name_table_find(&elf->latest_exporters, name);
  return latest && *latest ? &elf->exporters.items[*latest - 1] : NULL;
}

const Exporter *elf_next_exporter(const ElfLink *elf, const Exporter *exporter) {
  return exporter->next ? &elf->exporters.items[exporter->next - 1] : NULL;
}

Keys elf_library_keys(ElfLink *elf, const Global *global) {
  Keys keys = {0};
  if (!global->version_hidden)
    keys.items[keys.count++] = global->name;
  if (global->version && elf_entry(elf, global->name)->has_versions &&
      (global->version_hidden || !elf->traits->default_version_is_plain))
    keys.items[keys.count++] = elf_versioned_key(elf, global);
  return keys;
}

bool elf_lacks_default_script(const ElfLink *elf) {
  const Layout *layout = elf->options->layout;
  return elf->traits->roots_come_from_script && layout && layout->replaces_default;
}

Name elf_entry_point(ElfLink *elf) {
  if (elf->options->entry)
    return elf_intern(elf, "", elf->options->entry);
  return elf->link->command->output_kind == OUTPUT_PROGRAM && !elf_lacks_default_script(elf)
             ? elf_intern(elf, "", "_start")
             : NO_NAME;
}

ElfEntry *elf_ask(ElfLink *elf, Name name, const GnuWant *want) {
  ElfEntry *entry = elf_entry(elf, name);
  if (!entry->asked)
    VEC_PUSH(elf->arena, &elf->option_names, name);
  entry->asked = true;
  entry->root |= !want || want->kind != WANT_EXPRESSION ||
                 (want->aliased ? elf->traits->aliased_are_roots : !elf->traits->assigns_in_place);
  return entry;
}

void elf_assign(ElfLink *elf, const char *symbol, const char *alias_of) {
  const Name name = elf_intern(elf, "", symbol);
  ElfEntry *entry = elf_entry(elf, name);
  if (is_defined_by_object(entry) && elf->traits->marks_while_reading) {
    Definer *overridden = ARENA_NEW(elf->arena, Definer);
    *overridden = (Definer){elf_unit(elf, entry->unit), entry->global};
    *map_slot(elf->arena, &elf->overridden, &name, sizeof name) = overridden;
  }
  elf_resolve_to(entry, RESOLVED_SCRIPT, NULL, NULL);
  if (!alias_of)
    return;
  const Name alias = elf_intern(elf, "", alias_of);
  map_name(elf, &elf->aliases, name, alias);
  // GNU ld gives an alias the visibility of its original.
  if (elf->traits->assigns_in_place && elf_entry(elf, alias)->visibility > entry->visibility)
    entry->visibility = elf_entry(elf, alias)->visibility;
}
