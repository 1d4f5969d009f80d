// What the output exports, and what a reference reaches once the loader has done its work: the
// program's own export if there is one, else the first library in the loader's search order.
#include "base/path.h"
#include "command/gnu/patterns.h"
#include "link/elf/state.h"
#include "object/describe.h"

enum {
  ALIAS_LIMIT = 64 // --defsym may form a cycle
};

bool elf_is_excluded(const ElfLink *elf, const Unit *unit) {
  if (!unit->member)
    return false;
  const char *archive = path_base(unit->file);
  VEC_EACH (name, &elf->options->excluded_libraries) {
    const char *rest = str_after(archive, *name);
    if (str_equal(*name, "ALL") || str_equal(rest, "") ||
        (str_equal(rest, ".a") && elf->traits->resolver_kind == RESOLVER_BFD))
      return true;
  }
  return false;
}

static Match match(const ElfLink *elf, const SymbolPatterns *patterns, Name name) {
  if (!patterns)
    return MATCH_NONE;
  const char *text = names_text(elf->names, name);
  return patterns_match(patterns, text,
                        patterns->has_demangled ? demangle(elf->arena, text, DETAIL_SIGNATURE)
                                                : text);
}

bool elf_is_hidden(const ElfLink *elf, const ElfEntry *entry) {
  return entry->visibility == VISIBILITY_HIDDEN ||
         (is_defined_by_object(entry) && !entry->global->version &&
          elf_is_excluded(elf, elf_unit(elf, entry->unit)));
}

bool elf_is_made_local(const ElfLink *elf, Name name, const ElfEntry *entry) {
  if (elf_is_hidden(elf, entry))
    return true;
  if (entry->global && entry->global->version)
    return false;

  const Match local = match(elf, elf->options->local_patterns, name);
  return local != MATCH_NONE && local > match(elf, elf->options->global_patterns, name);
}

bool elf_is_namesake(const ElfLink *elf, const ElfEntry *entry, const Global *definition) {
  if (!elf->traits->passes_namesakes || !is_defined_by_object(entry))
    return false;
  const Global *own = entry->global;
  return own->type != definition->type && own->type != TYPE_NONE && definition->type != TYPE_NONE &&
         !(is_function(own) && is_function(definition));
}

static void note_mention(ElfLink *elf, const Global *global) {
  if (!is_definition(global)) {
    ElfEntry *entry = elf_entry(elf, elf_redirect(elf, global->name));
    entry->library_mentions |= !global->version;
    entry->made_local |= !global->version && entry->visibility == VISIBILITY_HIDDEN;
    return;
  }
  ElfEntry *entry = elf_entry(elf, global->name);
  entry->library_mentions |= !global->version_hidden && !elf_is_namesake(elf, entry, global);
}

// GNU ld reads them only to see that nothing is undefined, or to link against them.
static void read_dependencies(ElfLink *elf) {
  if (elf->dependencies_read || !elf->traits->reads_dependencies ||
      (elf->options->library_undefined_allowed == SETTING_ON && !elf->options->copy_needed))
    return;
  elf->dependencies_read = true;
  VEC_EACH (library, &elf->search_order) {
    if ((*library)->kept)
      continue;
    const Globals *globals = unit_globals(*library);
    VEC_EACH (global, globals)
      note_mention(elf, global);
  }
}

static bool has_dynamic_section(const ElfLink *elf) {
  return elf->options->pie || elf->needed.count > 0;
}

static bool is_dynamic(const ElfLink *elf) {
  return has_dynamic_section(elf) || elf->traits->exports_without_libraries;
}

bool elf_exports_everything(const ElfLink *elf) {
  return elf->link->command->output_kind == OUTPUT_SHARED ||
         (elf->options->export_dynamic &&
          (elf->traits->export_all_needs_loader ? has_dynamic_section(elf) : is_dynamic(elf)));
}

bool elf_exports(ElfLink *elf, Name name) {
  const GnuOptions *options = elf->options;
  const OutputKind kind = elf->link->command->output_kind;
  const ElfEntry *entry = elf_entry(elf, name);
  if (entry->resolution <= RESOLVED_SHARED)
    return false;
  if (kind == OUTPUT_PROGRAM)
    read_dependencies(elf);
  if (elf_is_made_local(elf, name, entry))
    return false;
  if (kind != OUTPUT_PROGRAM)
    return true;
  if (entry->library_mentions || (elf->traits->version_script_exports &&
                                  match(elf, options->global_patterns, name) != MATCH_NONE))
    return true;
  return is_dynamic(elf) &&
         (elf_exports_everything(elf) ||
          match(elf, options->exported_patterns, name) != MATCH_NONE ||
          (elf->traits->exports_unique && entry->global &&
           entry->global->binding == BINDING_UNIQUE) ||
          (options->dynamic_list_data && entry->global && entry->global->type == TYPE_DATA));
}

static const Exporter *first_exporter(ElfLink *elf, Name name) {
  if (!elf->all_indexed) {
    elf->all_indexed = true;
    VEC_EACH (library, &elf->search_order)
      elf_index_library(elf, *library);
  }
  return elf_first_exporter(elf, name);
}

static bool has_version(const Global *definition, Name version) {
  if (version == ANY_VERSION || !definition->version)
    return true;
  return version ? definition->version == version : !definition->version_hidden;
}

Definer elf_library_definer(ElfLink *elf, Name name, Name version) {
  Definer best = {0};
  for (const Exporter *at = first_exporter(elf, name); at; at = elf_next_exporter(elf, at)) {
    const Unit *library = elf_unit(elf, at->unit);
    if (library->loaded && !library->dlopened && has_version(at->global, version) &&
        (!best.unit || elf_state(elf, library)->position < elf_state(elf, best.unit)->position))
      best = (Definer){library, at->global};
  }
  return best;
}

static Definer output_definer(ElfLink *elf, Name name) {
  const ElfEntry *entry = elf_entry(elf, name);
  for (unsigned i = 0; entry->resolution == RESOLVED_SCRIPT && i < ALIAS_LIMIT; i++) {
    const Name *alias = map_get(&elf->aliases, &name, sizeof name);
    if (!alias)
      return (Definer){0};
    name = *alias;
    entry = elf_entry(elf, name);
  }
  if (is_defined_by_object(entry))
    return (Definer){elf_unit(elf, entry->unit), entry->global};
  return entry->visibility == VISIBILITY_DEFAULT ? elf_library_definer(elf, name, NO_NAME)
                                                 : (Definer){0};
}

static const Global *global_named(const Unit *unit, Name name) {
  const Globals *globals = unit_globals(unit);
  VEC_EACH (global, globals)
    if (global->name == name && !(is_definition(global) && global->version_hidden))
      return global;
  return NULL;
}

static Definer bind_from_library(ElfLink *elf, const Unit *from, Name name) {
  const Global *own = NULL;
  bool versions_differ = false;
  const Exporter *first = first_exporter(elf, name);
  for (const Exporter *at = first; at; at = elf_next_exporter(elf, at)) {
    if (at->unit == from->index && !at->global->version_hidden)
      own = at->global;
    versions_differ |= at->global->version != first->global->version;
  }
  if (own && (own->visibility != VISIBILITY_DEFAULT ||
              (from->object->dynamic.symbolic && own->binding != BINDING_UNIQUE)))
    return (Definer){from, own};
  if (elf_exports(elf, name))
    return output_definer(elf, name);
  const Global *reference = own || !versions_differ ? own : global_named(from, name);
  return elf_library_definer(elf, name, reference ? reference->version : ANY_VERSION);
}

Definer elf_bind(ElfLink *elf, const Unit *from, Name name) {
  if (from && from->loaded && unit_is_shared(from))
    return bind_from_library(elf, from, name);
  if (from && !unit_is_shared(from) && elf_entry(elf, name)->redirected) {
    const Global *global = global_named(from, name);
    name = global ? elf_reference_key(elf, global) : name;
  }
  return output_definer(elf, name);
}
