// GNU ld and gold act on visibility as they read symbols, so what --gc-sections keeps depends on
// the order of the line.
//
// To GNU ld, a name that a library mentions is a root until it is made local, and that happens only
// when a symbol is entered for a name that is both hidden and mentioned. A library's definition of
// a hidden name is a mention but is not entered: if nothing follows, the hidden definition stays.
//
// gold marks a definition as soon as it would be exported, and never takes the mark back.
#include "link/elf/resolve_bfd.h"

static bool loses(const ElfEntry *entry, const Global *global) {
  if (!is_definition(global) || global->definition == SYMBOL_COMMON)
    return false;
  return entry->resolution == RESOLVED_STRONG ||
         (entry->resolution == RESOLVED_WEAK && is_weak(global));
}

// A definition in a second copy of a group is read as a reference.
static bool is_second_copy(const ElfLink *elf, const ElfEntry *entry, Definer symbol) {
  return is_definition(symbol.global) && is_defined_by_object(entry) &&
         elf_are_copies((Definer){elf_unit(elf, entry->unit), entry->global}, symbol);
}

// A strong definition that loses is passed over altogether; a weak one still gives its visibility.
static bool hides(const ElfLink *elf, const ElfEntry *entry, Definer symbol, bool excluded) {
  const Global *global = symbol.global;
  if (loses(entry, global) && !is_weak(global))
    return false;
  return global->visibility == VISIBILITY_HIDDEN ||
         (excluded && is_definition(global) && !global->version &&
          !is_second_copy(elf, entry, symbol));
}

void elf_hide_as_bfd(ElfLink *elf, Definer symbol, bool excluded) {
  const Global *global = symbol.global;
  ElfEntry *entry = elf_entry(elf, elf_reference_key(elf, global));
  if (entry->visibility == VISIBILITY_HIDDEN) {
    if (loses(entry, global))
      return;
  } else if (hides(elf, entry, symbol, excluded)) {
    entry->visibility = VISIBILITY_HIDDEN;
    // Taking a name from a library undoes all that libraries did to it.
    entry->library_mentions &= entry->resolution != RESOLVED_SHARED;
  } else {
    return;
  }
  entry->made_local |= entry->library_mentions || elf->link->command->output_kind == OUTPUT_SHARED;
}

// --export-dynamic-symbol is seen to only after all is read.
static bool is_marked(ElfLink *elf, Name name) {
  return elf_entry(elf, name)->library_mentions ||
         ((elf_exports_everything(elf) || elf->options->dynamic_list) && elf_exports(elf, name));
}

void elf_hide_as_gold(ElfLink *elf, const Global *global, bool excluded) {
  const Name name = elf_reference_key(elf, global);
  ElfEntry *entry = elf_entry(elf, name);
  const bool hidden = global->visibility == VISIBILITY_HIDDEN ||
                      (excluded && is_definition(global) && !global->version);
  const bool replaces =
      entry->resolution == RESOLVED_WEAK && is_definition(global) && !is_weak(global);
  if ((hidden || replaces) && elf->link->command->gc_sections && is_defined_by_object(entry) &&
      is_marked(elf, name))
    VEC_PUSH(elf->arena, &elf->early_roots, (Definer){elf_unit(elf, entry->unit), entry->global});
  if (hidden)
    entry->visibility = VISIBILITY_HIDDEN;
}
