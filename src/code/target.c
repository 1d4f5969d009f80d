// Binding names to definitions, and what can be said of a target without running anything.
#include "code/target.h"

#include "base/pair_map.h"
#include "code/runtime.h"
#include "code/stub.h"
#include "link/name_table.h"
#include "object/describe.h"

enum {
  RECENT_BINDING_BITS = 9
};

typedef struct RecentBinding {
  const Object *from;
  uint32_t symbol;
  uint32_t version; // of the scope
  Target target;
} RecentBinding;

// What a scope of files keeps for each name: half of a Provider.
typedef struct FirstDefinition {
  Object *object;
  const Global *global;
} FirstDefinition;

struct Scope {
  Arena *arena;
  Loader *loader;
  Link *link;
  RuntimeAccess access;
  bool interposes;
  PairMap units;   // object id -> Unit
  PairMap runtime; // object id -> whether it is part of the C or C++ runtime
  NameTable providers;
  NameTable copy_sources; // the first definitions behind a program's own
  const Scope *earlier;
  const Unit *const *later_units;
  RecentBinding *recent; // by a hash of the symbol
  uint32_t version;      // goes up with every change that could bind a name otherwise
};

Scope *scope_for_files(Arena *arena, Loader *loader, RuntimeAccess access) {
  Scope *scope = ARENA_NEW(arena, Scope);
  *scope = (Scope){.arena = arena,
                   .loader = loader,
                   .access = access,
                   .providers = {.arena = arena, .record_size = sizeof(FirstDefinition)},
                   .copy_sources = {.arena = arena, .record_size = sizeof(FirstDefinition)}};
  return scope;
}

Scope *scope_for_process(Arena *arena, Loader *loader, RuntimeAccess access) {
  Scope *scope = scope_for_files(arena, loader, access);
  scope->interposes = true;
  return scope;
}

Scope *scope_for_link(Arena *arena, Link *link, RuntimeAccess access) {
  Scope *scope = scope_for_files(arena, link->loader, access);
  scope->link = link;
  return scope;
}

void scope_add_object(Scope *scope, Object *object) {
  scope->version++;
  VEC_EACH (global, object_globals(object)) {
    if (global->definition == SYMBOL_UNDEFINED || global->version_hidden)
      continue;
    FirstDefinition *provider = name_table_at(&scope->providers, global->name);
    if (provider->object && provider->object->kind == OBJECT_PROGRAM &&
        object->kind == OBJECT_SHARED)
      provider = name_table_at(&scope->copy_sources, global->name);
    if (!provider->object)
      *provider = (FirstDefinition){object, global};
  }
}

static const Unit *entered_unit(const Scope *scope, const Object *object) {
  return pair_map_get(&scope->units, object->id, 0);
}

Object *scope_enter(Scope *scope, const Unit *unit) {
  Object *object = unit_object(unit);
  object = object ? object_native(object) : NULL;
  if (!object || entered_unit(scope, object) == unit)
    return object;
  scope->version += scope_unit_of(scope, object) != NULL;
  if (!pair_map_put(scope->arena, &scope->units, object->id, 0, (void *)unit))
    pair_map_entry(&scope->units, object->id, 0)->value = (void *)unit;
  return object;
}

void scope_inherit(Scope *scope, const Scope *earlier, const Unit *const *units) {
  scope->earlier = earlier;
  scope->later_units = units;
  scope->version++;
}

const Unit *scope_unit_of(const Scope *scope, const Object *object) {
  const Unit *unit = object ? entered_unit(scope, object) : NULL;
  if (unit || !object || !scope->earlier)
    return unit;
  unit = entered_unit(scope->earlier, object);
  return unit ? scope->later_units[unit->index] : NULL;
}

// IR has no symbol indexes, so its native twin is searched by name.
uint32_t provider_symbol(Object *native, const Global *global) {
  if (global->symbol != NO_INDEX)
    return global->symbol;
  VEC_EACH (candidate, object_globals(native))
    if (candidate->name == global->name)
      return candidate->symbol;
  return NO_INDEX;
}

static Target defined_in(Object *object, uint32_t symbol, const char *name) {
  const Contents *contents = object_contents(object);
  if (symbol >= contents->symbols.count ||
      contents->symbols.items[symbol].place.section == NO_INDEX)
    return (Target){.name = name};
  return (Target){object, contents->symbols.items[symbol].place, name, false};
}

static bool is_runtime(Scope *scope, const Object *object) {
  static const bool answers[] = {false, true};
  const bool *known = pair_map_get(&scope->runtime, object->id, 0);
  if (!known) {
    known = &answers[runtime_is_library(object->file) || runtime_is_dll(object->dynamic.soname)];
    pair_map_put(scope->arena, &scope->runtime, object->id, 0, (void *)known);
  }
  return *known;
}

static Target provided_by(Scope *scope, const Provider *provider, const char *name) {
  const bool is_closed = provider->in_runtime && scope->access == RUNTIME_OPAQUE;
  Object *native = is_closed ? NULL : object_native(provider->object);
  Target target = {.name = name};
  if (native && native->kind != OBJECT_STUB)
    target = defined_in(native, provider_symbol(native, provider->global), name);
  target.in_runtime = provider->in_runtime;
  if (target.object)
    scope_enter_provider(scope, provider);
  return target;
}

void scope_enter_provider(Scope *scope, const Provider *provider) {
  if (provider->unit)
    scope_enter(scope, provider->unit);
}

// Every copy of one must come to the same definition, as it would if all were linked.
static bool is_inline_variable(const Global *global) {
  return global->binding != BINDING_STRONG && global->type != TYPE_FUNCTION;
}

static Provider provider_of_definer(Scope *scope, Definer definer) {
  Object *object = definer.unit && definer.global ? unit_object(definer.unit) : NULL;
  return object ? (Provider){object, definer.global, definer.unit, is_runtime(scope, object)}
                : (Provider){0};
}

static Provider provider_in_link(Scope *scope, const Object *from, const Global *global) {
  Definer definer = link_bind(scope->link, scope_unit_of(scope, from), global->name);
  if (!definer.unit && (global->definition != SYMBOL_DEFINED || is_inline_variable(global)))
    definer = link_dropped_definer(scope->link, global->name);
  return provider_of_definer(scope, definer);
}

static Provider first_in(Scope *scope, const NameTable *providers, Name name) {
  const FirstDefinition *first = name_table_find(providers, name);
  if (!first || !first->object)
    return (Provider){0};
  return (Provider){first->object, first->global, NULL, is_runtime(scope, first->object)};
}

static Provider provider_in_files(Scope *scope, const Object *from, const Global *global) {
  const bool interposed =
      scope->interposes && !from->dynamic.symbolic && global->visibility == VISIBILITY_DEFAULT;
  if (global->definition == SYMBOL_DEFINED && !is_inline_variable(global) && !interposed)
    return (Provider){0};
  const Provider provider = first_in(scope, &scope->providers, global->name);
  return provider.object && provider.object->machine == from->machine ? provider : (Provider){0};
}

Provider scope_provider(Scope *scope, Object *from, const Global *global) {
  const Provider provider =
      scope->link ? provider_in_link(scope, from, global) : provider_in_files(scope, from, global);
  if (provider.object || global->definition == SYMBOL_UNDEFINED)
    return provider;
  return (Provider){from, global, scope_unit_of(scope, from), is_runtime(scope, from)};
}

Provider scope_provider_named(Scope *scope, const char *text) {
  const Name name = names_find(loader_names(scope->loader), text);
  if (name == NO_NAME)
    return (Provider){0};
  return scope->link ? provider_of_definer(scope, link_bind(scope->link, NULL, name))
                     : first_in(scope, &scope->providers, name);
}

Target scope_copy_source(Scope *scope, Object *program, uint32_t symbol) {
  const Symbol *entry = &object_contents(program)->symbols.items[symbol];
  if (entry->global == NO_INDEX)
    return (Target){0};
  const Name name = object_globals(program)->items[entry->global].name;
  const Provider provider = scope->link
                                ? provider_of_definer(scope, link_bind_copy(scope->link, name))
                                : first_in(scope, &scope->copy_sources, name);
  return provider.object ? provided_by(scope, &provider, entry->name) : (Target){0};
}

static Target bind_afresh(Scope *scope, Object *from, uint32_t symbol) {
  const Symbol *entry = &object_contents(from)->symbols.items[symbol];
  const bool named = entry->type != TYPE_SECTION && entry->name[0] != '\0';
  const Target own = defined_in(from, symbol, named ? object_plain_name(from, entry->name) : NULL);
  if (entry->global == NO_INDEX)
    return own;
  const Global *global = &object_globals(from)->items[entry->global];
  const Provider provider = scope_provider(scope, from, global);
  Target target =
      provider.object && provider.global != global ? provided_by(scope, &provider, own.name) : own;
  // GCC may inline and delete the copy that the link chose, when it compiles that IR by itself.
  if (!target.object && own.object && provider.object && provider.object->lto >= LTO_GCC_SLIM)
    target = own;
  const char *version = names_text(loader_names(scope->loader), global->version);
  if (!target.object && target.name &&
      (runtime_is_name(target.name) || (!scope->link && runtime_is_version(version))))
    target.in_runtime = true;
  return target;
}

// Start-up code mentions the same few functions over and over.
Target scope_bind(Scope *scope, Object *from, uint32_t symbol) {
  if (!scope->recent)
    scope->recent = ARENA_ARRAY(scope->arena, RecentBinding, 1 << RECENT_BINDING_BITS);
  RecentBinding *recent = &scope->recent[pair_hash(from->id, symbol) >> (64 - RECENT_BINDING_BITS)];
  if (recent->from != from || recent->symbol != symbol || recent->version != scope->version) {
    const uint32_t version = scope->version;
    *recent = (RecentBinding){from, symbol, version, bind_afresh(scope, from, symbol)};
  }
  return recent->target;
}

Target scope_bind_global(Scope *scope, Object *native, const Global *global) {
  return defined_in(
      native, provider_symbol(native, global),
      object_plain_name(native, names_text(loader_names(scope->loader), global->name)));
}

Target scope_follow(Scope *scope, Object *from, const Reference *reference) {
  Place place = {0};
  if (reference->symbol == NO_INDEX)
    return object_place_of(from, (uint64_t)reference->addend, &place) ? target_at(from, place)
                                                                      : (Target){0};
  Target target = scope_bind(scope, from, reference->symbol);
  target.place.offset += (uint64_t)reference->addend;
  return target.object && !target.name ? target_at(target.object, target.place) : target;
}

Target scope_skip_stub(Scope *scope, Target function) {
  const Reference *slot = function.object ? stub_slot(function.object, function.place) : NULL;
  if (!slot || slot->kind != REFERENCE_ABSOLUTE)
    return function;
  return scope_follow(scope, function.object, slot);
}

Target target_at(Object *object, Place place) {
  Target target = {.object = object, .place = place};
  const Symbol *symbol = target_symbol(target);
  if (symbol && symbol->name[0] != '\0')
    target.name = object_plain_name(object, symbol->name);
  return target;
}

Target target_of_symbol(Target target, const Symbol *symbol) {
  if (!symbol)
    return target;
  target.place = symbol->place;
  if (symbol->name[0] != '\0')
    target.name = object_plain_name(target.object, symbol->name);
  return target;
}

Target target_whole(Target target) {
  return target_of_symbol(target, target_symbol(target));
}

// As scripts for flash memory have it.
static bool has_constants_in_text(Object *object) {
  if (!object->has_fixed_addresses || object->dynamic.needed.count)
    return false;
  VEC_EACH (section, &object_contents(object)->sections)
    if (str_equal(section->name, ".rodata"))
      return false;
  return true;
}

bool target_is_code(Target target) {
  const Section *section = target_section(target);
  if (!section || section->kind != SECTION_CODE)
    return false;
  if (!has_constants_in_text(target.object) ||
      !object_section_symbols(target.object, target.place.section).count)
    return true;
  const Symbol *symbol = target_symbol(target);
  return symbol && symbol->type == TYPE_FUNCTION;
}

bool symbol_is_vague(Object *object, const Symbol *symbol) {
  return symbol->binding == BINDING_WEAK || symbol->binding == BINDING_UNIQUE ||
         (symbol->place.section != NO_INDEX &&
          object_contents(object)->sections.items[symbol->place.section].group != NO_INDEX);
}

bool targets_contain(const Targets *targets, Target target) {
  VEC_EACH (known, targets)
    if (target_equal(*known, target))
      return true;
  return false;
}

bool targets_overlap(const Targets *a, const Targets *b) {
  VEC_EACH (target, a)
    if (targets_contain(b, *target))
      return true;
  return false;
}

void targets_add_once(Arena *arena, Targets *targets, Target target) {
  if (!targets_contain(targets, target))
    VEC_PUSH(arena, targets, target);
}
