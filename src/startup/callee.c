// The cache of callees.
#include "startup/callee.h"

Walker *walker_create(Arena *arena, Scope *scope) {
  Walker *walker = ARENA_NEW(arena, Walker);
  *walker = (Walker){.arena = arena, .scope = scope};
  return walker;
}

void walker_rest(Walker *walker) {
  arena_free(walker->lifting);
  walker->lifting = NULL;
  for (size_t i = 0; i < COUNT_OF(walker->walking); i++) {
    arena_free(walker->walking[i]);
    walker->walking[i] = NULL;
  }
}

static Arena *emptied(Arena **arena) {
  if (*arena)
    arena_reset(*arena);
  else
    *arena = arena_create();
  return *arena;
}

Arena *walker_scratch(Walker *walker, unsigned level) {
  return emptied(&walker->walking[level]);
}

static Callee *describe(Walker *walker, Target function) {
  Callee *callee = ARENA_NEW(walker->arena, Callee);
  callee->target = function;
  const Symbol *symbol = target_symbol(function);
  if (symbol && symbol->place.offset == function.place.offset) {
    callee->target = target_whole(function);
    callee->is_vague =
        symbol->binding == BINDING_WEAK || target_section(function)->group != NO_INDEX;
    callee->is_exported = symbol->binding == BINDING_STRONG && !callee->is_vague;
  } else if (function.object) {
    callee->target.name = NULL;
  }
  if (function.object)
    callee->size = routine_extent(function.object, function.place).size;
  if (callee->target.name) {
    callee->role = runtime_role(callee->target.name);
    callee->name_hash = hash_bytes(callee->target.name, strlen(callee->target.name));
    callee->is_constructor = name_is_constructor(callee->target.name);
    callee->is_destructor = name_is_destructor(callee->target.name);
    callee->is_standard = runtime_is_name(callee->target.name);
  }
  return callee;
}

static void **slot_of(Walker *walker, Target function) {
  if (!function.object)
    return map_slot_str(walker->arena, &walker->callees, function.name ? function.name : "");
  const uint32_t key[] = {0, function.object->id, function.place.section,
                          (uint32_t)function.place.offset};
  return map_slot(walker->arena, &walker->callees, key, sizeof key);
}

Callee *walker_callee(Walker *walker, Target function) {
  void **slot = slot_of(walker, function);
  if (*slot)
    return *slot;
  const Target real = scope_skip_stub(walker->scope, function);
  void **real_slot = slot_of(walker, real);
  if (!*real_slot)
    *real_slot = describe(walker, real);
  *slot = *real_slot;
  return *slot;
}

Routine *walker_routine(Walker *walker, Callee *callee) {
  if (!callee->is_built && callee->size)
    callee->routine = routine_build(walker->arena, emptied(&walker->lifting), callee->target.object,
                                    callee->target.place);
  callee->is_built = true;
  return callee->routine;
}
