// Looking symbols up as the loader does. Rather than search each file of a scope in turn, it takes
// the few files that mention a name, and picks the one that comes first.
#include "link/process/process.h"

#include "link/family.h"

// One dynamic symbol, defined or not, in the list of those with its name.
typedef struct DynamicSymbol {
  LinkMap *map;
  const Global *global;
  const struct DynamicSymbol *next;
} DynamicSymbol;

#define NOT_IN_SCOPE SIZE_MAX

void process_index(LoadedProcess *process, LinkMap *map) {
  if (map->is_indexed)
    return;
  map->is_indexed = true;
  const Globals *globals = unit_globals(map->unit);
  DynamicSymbol *symbol = ARENA_ARRAY(process->link->arena, DynamicSymbol, globals->count);
  VEC_EACH (global, globals) {
    const DynamicSymbol **first = name_table_at(&process->symbols, global->name);
    *symbol = (DynamicSymbol){map, global, *first};
    *first = symbol++;
  }
}

static const DynamicSymbol *symbols_named(const LoadedProcess *process, Name name) {
  const DynamicSymbol *const *first = name_table_find(&process->symbols, name);
  return first ? *first : NULL;
}

static bool is_offered(const Global *global) {
  return global->definition != SYMBOL_UNDEFINED && global->visibility != VISIBILITY_HIDDEN;
}

static bool has_version(const Global *definition, Name version) {
  return !version || !definition->version || definition->version == version;
}

// Lower comes first.
static size_t rank_of(const LinkMap *from, const LinkMap *map) {
  const Loading *loading = from->loading;
  if (!map->unit->loaded)
    return NOT_IN_SCOPE;
  if (map == from && map->unit->object->dynamic.symbolic)
    return 0;
  if (map->global_rank && map->global_rank <= loading->global_count)
    return map->global_rank;
  Unit *const *place = pair_map_get_pointer(&loading->ranks, map->unit);
  return place ? loading->global_count + 1 + (size_t)(place - loading->scope.items) : NOT_IN_SCOPE;
}

static bool output_exports(const LoadedProcess *process, Name name) {
  return !process->image && process->link->family->exports(process->link, name);
}

// `passed` is a file to leave out, or NULL.
static Definer search_scope(LoadedProcess *process, const LinkMap *from, Name name, Name version,
                            const Unit *passed) {
  Definer best = {0};
  size_t best_rank = NOT_IN_SCOPE;
  for (const DynamicSymbol *at = symbols_named(process, name); at; at = at->next) {
    if (!is_offered(at->global) || !has_version(at->global, version) || at->map->unit == passed)
      continue;
    const size_t rank = rank_of(from, at->map);
    if (rank < best_rank || (rank == best_rank && best.unit && best.global->version_hidden)) {
      best = (Definer){at->map->unit, at->global};
      best_rank = rank;
    }
  }
  if (best_rank > 0 && output_exports(process, name))
    return process->link->family->bind(process->link, NULL, name);
  return best;
}

// The linker settles some references itself, and the loader then never looks the symbol up.
static bool is_referenced(LoadedProcess *process, LinkMap *map, const Global *global) {
  if (!map->is_referenced) {
    Object *object = map->unit->object;
    const Contents *contents = object_contents(object);
    map->is_referenced = ARENA_ARRAY(process->link->arena, bool, contents->symbols.count + 1);
    for (uint32_t section = 0; section < contents->sections.count; section++)
      VEC_EACH (reference, object_references(object, section))
        if (reference->symbol != NO_INDEX)
          map->is_referenced[reference->symbol] = true;
  }
  return global->symbol < object_contents(map->unit->object)->symbols.count &&
         map->is_referenced[global->symbol];
}

static bool is_unique(Definer definer) {
  return definer.global && definer.global->binding == BINDING_UNIQUE;
}

// A simulated program has no relocations to read. It looks up what its objects refer to.
static Definer looked_up_by_output(const LoadedProcess *process, Name name) {
  const Definer definer = process->link->family->bind(process->link, NULL, name);
  if (is_unique(definer) && unit_is_shared(definer.unit))
    VEC_EACH (unit, &process->link->units)
      if ((*unit)->kept && !unit_is_shared(*unit))
        VEC_EACH (global, unit_globals(*unit))
          if (global->name == name)
            return definer;
  return (Definer){0};
}

// What the earliest lookup that ended at a unique definition found. `found` is that of `from`.
static Definer first_unique(LoadedProcess *process, const LinkMap *from, Definer found) {
  const Name name = found.global->name;
  const DynamicSymbol *earliest = NULL;
  bool differ = false;
  for (int pass = 0; pass < 2; pass++) {
    // Relocations are read, in the second pass, only if the answer depends on them.
    for (const DynamicSymbol *at = symbols_named(process, name); at; at = at->next) {
      if (!at->map->unit->loaded || at->map->turn >= (earliest ? earliest->map : from)->turn)
        continue;
      const Definer other = search_scope(process, at->map, name, at->global->version, NULL);
      differ |= is_unique(other) && other.unit != found.unit;
      if (pass && is_unique(other) && is_referenced(process, at->map, at->global))
        earliest = at;
    }
    if (!differ)
      return found;
  }
  // The program is relocated after its libraries, and before any module.
  if (!process->image && from->unit->dlopened && (!earliest || earliest->map->unit->dlopened)) {
    const Definer of_output = looked_up_by_output(process, name);
    if (of_output.unit)
      return of_output;
  }
  return earliest ? search_scope(process, earliest->map, name, earliest->global->version, NULL)
                  : found;
}

static const Global *symbol_in(const LoadedProcess *process, const Unit *unit, Name name) {
  const Global *found = NULL;
  for (const DynamicSymbol *at = symbols_named(process, name); at; at = at->next)
    if (at->map->unit == unit && (!found || found->version_hidden))
      found = at->global;
  return found;
}

Definer process_bind(LoadedProcess *process, const Unit *from, Name name) {
  LinkMap *map = process_map(process, from);
  const Global *own = symbol_in(process, from, name);
  const bool defines = own && own->definition != SYMBOL_UNDEFINED;
  if (defines && own->visibility != VISIBILITY_DEFAULT)
    return (Definer){from, own};
  const Definer found = search_scope(process, map, name, own ? own->version : NO_NAME, NULL);
  const Definer bound = is_unique(found) ? first_unique(process, map, found) : found;
  // -Bsymbolic-functions leaves no mark but the lack of a relocation.
  return defines && bound.unit != from && !is_referenced(process, map, own) ? (Definer){from, own}
                                                                            : bound;
}

Definer process_bind_in_libraries(LoadedProcess *process, Name name) {
  const Global *own = symbol_in(process, process->image, name);
  return search_scope(process, process_map(process, process->image), name,
                      own ? own->version : NO_NAME, process->image);
}

void process_find_undefined(LoadedProcess *process, const Unit *unit, Undefineds *undefined) {
  LinkMap *map = process_map(process, unit);
  VEC_EACH (global, unit_globals(unit))
    if (global->definition == SYMBOL_UNDEFINED && global->binding != BINDING_WEAK &&
        !search_scope(process, map, global->name, global->version, NULL).unit &&
        !output_exports(process, global->name) && is_referenced(process, map, global))
      VEC_PUSH(process->link->arena, undefined, (Undefined){unit, global});
}
