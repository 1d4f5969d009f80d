// What the dynamic loader makes of the output. Each import names the library that it comes from
// (the two-level namespace), so nothing is interposed; only weak definitions are merged across
// images.
#include "link/darwin/state.h"

typedef struct Runtime {
  Units images;          // the loaded libraries, in the order in which the loader finds them
  NameTable first_found; // Definer, over those
  bool has_first_found;
  Map globals; // (unit, name) -> Global, for the libraries in `indexed`
  Map indexed;
} Runtime;

static Runtime *runtime_of(Darwin *darwin) {
  if (darwin->runtime)
    return darwin->runtime;
  Runtime *runtime = darwin->runtime = ARENA_NEW(darwin->arena, Runtime);
  runtime->first_found = (NameTable){.arena = darwin->arena, .record_size = sizeof(Definer)};
  VEC_EACH (unit, &darwin->link->units)
    if (unit_is_shared(*unit) && (*unit)->loaded)
      VEC_PUSH(darwin->arena, &runtime->images, *unit);
  return runtime;
}

static bool is_weak(Definer definer) {
  return definer.global->binding == BINDING_WEAK;
}

static Definer first_in_libraries(Darwin *darwin, Name name) {
  Runtime *runtime = runtime_of(darwin);
  for (size_t i = 0; !runtime->has_first_found && i < runtime->images.count; i++) {
    const Globals *globals = unit_globals(runtime->images.items[i]);
    VEC_EACH (global, globals) {
      Definer *first = name_table_at(&runtime->first_found, global->name);
      if (global->definition != SYMBOL_UNDEFINED && !first->unit)
        *first = (Definer){runtime->images.items[i], global};
    }
  }
  runtime->has_first_found = true;
  return *(Definer *)name_table_at(&runtime->first_found, name);
}

// The library's own export or import of that name, or NULL.
static const Global *global_of(Darwin *darwin, const Unit *library, Name name) {
  Runtime *runtime = runtime_of(darwin);
  if (darwin_is_new(darwin, &runtime->indexed, &library->index, sizeof library->index)) {
    const Globals *globals = unit_globals(library);
    VEC_EACH (global, globals) {
      const uint32_t key[] = {library->index, global->name};
      *map_slot(darwin->arena, &runtime->globals, key, sizeof key) = global;
    }
  }
  const uint32_t key[] = {library->index, name};
  return map_get(&runtime->globals, key, sizeof key);
}

static Definer first_in_process(Darwin *darwin, Name name) {
  return darwin_exports(darwin->link, name) ? darwin_entry(darwin, name)->definer
                                            : first_in_libraries(darwin, name);
}

// A name that the library only passes on is in one of the loaded libraries behind it.
static Definer bind_from_library(Darwin *darwin, const Unit *from, Name name) {
  const Global *own = global_of(darwin, from, name);
  Definer definer = {from, own};
  if (own && own->definition == SYMBOL_UNDEFINED) {
    definer.unit = darwin_library_named(darwin, macho_import_library(from->object, own));
    definer.global = definer.unit ? global_of(darwin, definer.unit, name) : NULL;
    if (definer.unit && (!definer.global || definer.global->definition == SYMBOL_UNDEFINED))
      return first_in_libraries(darwin, name);
  }
  if (!definer.global || is_weak(definer) || !from->object->dynamic.symbolic)
    return first_in_process(darwin, name);
  return definer;
}

Definer darwin_bind(Link *link, const Unit *from, Name name) {
  Darwin *darwin = link->state;
  if (from && from->loaded && unit_is_shared(from))
    return bind_from_library(darwin, from, name);
  const DarwinEntry *entry = darwin_entry(darwin, name);
  if (entry->definer.unit)
    return entry->definer;
  const LibrarySymbol *candidate = entry->chosen ? entry->chosen : entry->candidates;
  if (candidate && candidate->global && candidate->unit->loaded &&
      candidate->global->binding != BINDING_WEAK)
    return (Definer){candidate->unit, candidate->global};
  // Were it referenced, a member that stands before every library would be taken for it.
  return candidate && !candidate->global ? (Definer){0} : first_in_libraries(darwin, name);
}

// A program exports its globals too, unless -dead_strip removes them.
bool darwin_exports(Link *link, Name name) {
  Darwin *darwin = link->state;
  return darwin_may_export(darwin, name) &&
         (!link->command->gc_sections || darwin_name_is_live(darwin, name));
}

static void add_steps(const Darwin *darwin, const Unit *unit, Stage stage, StartupOrder *order) {
  Object *object = object_may_register(unit_object(unit)) ? unit_native(unit) : NULL;
  if (!object)
    return;
  VEC_EACH (initializer, &object_contents(object)->initializers)
    if (initializer->stage == stage)
      VEC_PUSH(darwin->arena, order, (StartupStep){unit, initializer});
}

typedef struct Visit {
  const Unit *library;
  size_t next; // of its dependencies
} Visit;

// Depth first: a library starts after all that it needs.
static void add_library_steps(Darwin *darwin, const Unit *root, bool *seen, StartupOrder *order) {
  VEC(Visit) stack = {0};
  VEC_PUSH(darwin->arena, &stack, (Visit){root, 0});
  seen[root->index] = true;
  while (stack.count > 0) {
    Visit *top = &VEC_LAST(&stack);
    if (top->next == top->library->dependencies.count) {
      add_steps(darwin, top->library, STAGE_LOAD, order);
      add_steps(darwin, top->library, STAGE_INIT, order);
      stack.count--;
      continue;
    }
    const Unit *dependency = top->library->dependencies.items[top->next++];
    if (!seen[dependency->index])
      VEC_PUSH(darwin->arena, &stack, (Visit){dependency, 0});
    seen[dependency->index] = true;
  }
}

static void prepare_native(const Darwin *darwin) {
  VEC(Object *) objects = {0};
  VEC_EACH (taken, &darwin->taken)
    if (unit_object(taken->unit)->lto == LTO_BITCODE &&
        object_may_register(unit_object(taken->unit)))
      VEC_PUSH(darwin->arena, &objects, unit_object(taken->unit));
  loader_prepare_native(darwin->link->loader, objects.items, objects.count);
}

void darwin_startup_order(Link *link, StartupOrder *order) {
  Darwin *darwin = link->state;
  bool *seen = ARENA_ARRAY(darwin->arena, bool, link->units.count);
  VEC_EACH (unit, &link->units)
    if (unit_is_shared(*unit) && (*unit)->kept && !seen[(*unit)->index])
      add_library_steps(darwin, *unit, seen, order);
  prepare_native(darwin);
  VEC_EACH (taken, &darwin->taken)
    add_steps(darwin, taken->unit, STAGE_LOAD, order);
  VEC_EACH (taken, &darwin->taken)
    add_steps(darwin, taken->unit, STAGE_INIT, order);
}
