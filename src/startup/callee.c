// The cache of callees.
#include "startup/callee.h"

Walker *walker_create(Arena *arena, Scope *scope) {
  Walker *walker = ARENA_NEW(arena, Walker);
  *walker = (Walker){.arena = arena, .scope = scope, .bench.arena = arena};
  return walker;
}

void walker_drop_routines(Walker *walker) {
  VEC_EACH (callee, &walker->passing_callees)
    (*callee)->routine = NULL;
  walker->passing_callees.count = 0;
}

static void release(Arena **arena) {
  arena_free(*arena);
  *arena = NULL;
}

void walker_rest(Walker *walker) {
  walker_drop_routines(walker);
  release(&walker->passing);
  release(&walker->bench.scratch);
  for (size_t i = 0; i < COUNT_OF(walker->walking); i++)
    release(&walker->walking[i]);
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
    callee->target = target_of_symbol(function, symbol);
    callee->is_vague = symbol_is_vague(function.object, symbol);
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

static Callee *find(const Walker *walker, Target function) {
  if (!function.object)
    return map_get_str(&walker->unseen_callees, function.name ? function.name : "");
  return pair_map_get(&walker->callees, target_section_key(function), function.place.offset);
}

static Callee *remember(Walker *walker, Target function, Callee *callee) {
  if (function.object)
    pair_map_put(walker->arena, &walker->callees, target_section_key(function),
                 function.place.offset, callee);
  else
    *map_slot_str(walker->arena, &walker->unseen_callees, function.name ? function.name : "") =
        callee;
  return callee;
}

Callee *walker_callee(Walker *walker, Target function) {
  Callee *callee = find(walker, function);
  if (callee)
    return callee;
  const Target real = scope_skip_stub(walker->scope, function);
  callee = find(walker, real);
  return remember(walker, function,
                  callee ? callee : remember(walker, real, describe(walker, real)));
}

static Arena *arena_for_routine(Walker *walker, Callee *callee) {
  if (callee->was_built)
    return walker->arena;
  callee->was_built = true;
  VEC_PUSH(walker->arena, &walker->passing_callees, callee);
  return walker->passing_callees.count == 1 ? emptied(&walker->passing) : walker->passing;
}

const Routine *walker_routine(Walker *walker, Callee *callee) {
  if (callee->routine || !callee->size)
    return callee->routine;
  emptied(&walker->bench.scratch);
  callee->routine =
      routine_build(arena_for_routine(walker, callee), &walker->bench, callee->target.object,
                    (Extent){callee->target.place, callee->size});
  return callee->routine;
}
