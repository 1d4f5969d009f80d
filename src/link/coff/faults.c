// Why the real linker would stop. Duplicates are noted as they arise; this adds what is undefined.
// lld objects to any undefined symbol, and GNU ld only to one that a surviving relocation names.
#include "link/coff/state.h"

// Compared without leading underscores, of which x86 has one more.
static bool is_made_by_linker(const CoffLink *coff, const char *symbol) {
  static const char *const prefixes[] = {"ImageBase",
                                         "image_base__",
                                         "CTOR_LIST__",
                                         "DTOR_LIST__",
                                         "RUNTIME_PSEUDO_RELOC_LIST",
                                         "data_start__",
                                         "data_end__",
                                         "bss_start__",
                                         "bss_end__",
                                         "guard_",
                                         "safe_se_handler_",
                                         "enclave_config",
                                         "buildid",
                                         "hybrid_",
                                         "arm64x_",
                                         "volatile_metadata",
                                         "delayLoadHelper2",
                                         NULL};
  static const char *const gnu_prefixes[] = {
      "start_", "stop_",  "crt_x",    "tls_start__", "tls_end__", "IAT_",  "rt_psrelocs_",
      "major_", "minor_", "size_of_", "subsystem__", "dll__",     "end__", NULL};
  static const char *const gnu_names[] = {"end", "etext", NULL};
  const size_t underscores = strspn(symbol, "_");
  const char *bare = symbol + underscores;
  if (coff->traits.searches_in_place && str_is_any(bare, gnu_names))
    return true;
  return underscores >= 2 &&
         (str_starts_with_any(bare, prefixes) ||
          (coff->traits.searches_in_place && str_starts_with_any(bare, gnu_prefixes)));
}

static bool is_missing(CoffLink *coff, Name name) {
  const CoffEntry *entry = coff_entry(coff, name);
  const char *symbol = names_text(coff->names, name);
  if (entry->state != STATE_UNDEFINED || !(entry->required || coff->traits.searches_in_place) ||
      is_made_by_linker(coff, symbol))
    return false;
  if (coff_keeps_default(coff, entry) && !entry->fallback)
    return false;
  // Only lld lets a slot stand for a local definition, and only MinGW a symbol for its slot.
  const bool slot = str_starts_with(symbol, COFF_IMPORT_PREFIX);
  if (!entry->fallback && !entry->wrapper &&
      (slot ? coff->traits.searches_in_place : !coff->traits.mingw))
    return true;
  return !coff_definer(coff, name).global;
}

static bool survives(Link *link, const Unit *unit, uint32_t section) {
  const Fate fate = coff_fate(link, unit, (Place){section, 0});
  return fate == FATE_KEPT || fate == FATE_NEVER_RUN;
}

static void note_uses(CoffLink *coff, const Unit *unit, Map *missing) {
  Object *object = unit_object(unit);
  bool concerned = false;
  VEC_EACH (global, unit_globals(unit)) {
    const Name name = coff_external(object, global).name;
    concerned |= map_get(missing, &name, sizeof name) != NULL;
  }
  object = concerned ? unit_native(unit) : NULL;
  const Contents *contents = object ? object_contents(object) : &(Contents){0};
  for (uint32_t i = 0; i < contents->sections.count; i++) {
    if (contents->sections.items[i].kind == SECTION_OTHER || !survives(coff->link, unit, i))
      continue;
    VEC_EACH (reference, object_references(object, i)) {
      const uint32_t global = contents->symbols.items[reference->symbol].global;
      const Name name = global == NO_INDEX
                            ? NO_NAME
                            : coff_external(object, &object_globals(object)->items[global]).name;
      Fault *fault = map_get(missing, &name, sizeof name);
      if (fault && !fault->unit)
        fault->unit = unit;
    }
  }
}

void coff_faults(Link *link, Faults *faults) {
  CoffLink *coff = link->state;
  VEC_EACH (fault, &coff->faults)
    VEC_PUSH(link->arena, faults, *fault);
  if (coff->options.undefined_allowed || link->command->output_kind == OUTPUT_RELOCATABLE)
    return;
  Map missing = {0};
  VEC_EACH (name, &coff->undefined) {
    if (!is_missing(coff, *name))
      continue;
    Fault *fault = ARENA_NEW(link->arena, Fault);
    *fault = (Fault){.kind = FAULT_UNDEFINED, .subject = names_text(coff->names, *name)};
    *map_slot(link->arena, &missing, name, sizeof *name) = fault;
  }
  if (missing.entries && coff->traits.searches_in_place)
    VEC_EACH (unit, &coff->loaded)
      note_uses(coff, *unit, &missing);
  VEC_EACH (name, &coff->undefined) {
    Fault *fault = map_get(&missing, name, sizeof *name);
    const CoffEntry *entry = coff_entry(coff, *name);
    if (fault && !coff->traits.searches_in_place)
      fault->unit = entry->wanted.unit;
    if (fault && (fault->unit || !coff->traits.searches_in_place || entry->demanded))
      VEC_PUSH(link->arena, faults, *fault);
  }
}
