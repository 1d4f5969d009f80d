#include "registration/pace.h"

#include "code/runtime.h"

Units unit_closure(Arena *arena, const Link *link, const Unit *library) {
  bool *is_met = ARENA_ARRAY(arena, bool, link->units.count);
  Units units = {0};
  VEC_PUSH(arena, &units, link->units.items[library->index]);
  is_met[library->index] = true;
  for (size_t i = 0; i < units.count; i++) {
    const Unit *needer = units.items[i];
    VEC_EACH (needed, &needer->dependencies) {
      if (!is_met[(*needed)->index])
        VEC_PUSH(arena, &units, *needed);
      is_met[(*needed)->index] = true;
    }
  }
  return units;
}

static bool is_large(const Unit *unit) {
  return unit_is_shared(unit) && unit_object(unit) && image_is_large(unit_object(unit));
}

static bool defines(const Unit *library, Name name) {
  const Globals *globals = unit_globals(library);
  VEC_EACH (global, globals)
    if (global->name == name)
      return global->definition != SYMBOL_UNDEFINED;
  return false;
}

// Where the program holds a copy of some of a library's code, the library's initializers work on
// the program's variables.
static bool is_interposed(Link *link, const Unit *library) {
  VEC_EACH (global, unit_globals(library)) {
    if (global->definition != SYMBOL_DEFINED || global->binding != BINDING_STRONG)
      continue;
    const Definer definer = link_bind(link, NULL, global->name);
    const Unit *unit = definer.unit;
    if (unit && unit->kept && !unit_is_shared(unit) && unit->kind != UNIT_IMAGE && definer.global &&
        definer.global->definition == SYMBOL_DEFINED && definer.global->binding == BINDING_STRONG &&
        !(unit->input && unit->input->origin == ORIGIN_DRIVER) && !runtime_is_library(unit->file))
      return true;
  }
  return false;
}

bool *pace_find_eager(Arena *arena, Link *link, bool (*is_ignored)(const Unit *unit)) {
  bool *is_eager = ARENA_ARRAY(arena, bool, link->units.count);
  Units pending = {0};
  VEC_EACH (each, &link->units) {
    Unit *unit = *each;
    const bool is_asked_for = unit->kind != UNIT_DEPENDENCY || unit->reason.kind == REASON_DLOPEN;
    if (!unit->loaded || unit->ignored_ir || is_ignored(unit) ||
        (is_large(unit) ? !is_interposed(link, unit) : !is_asked_for))
      continue;
    is_eager[unit->index] = true;
    VEC_PUSH(arena, &pending, unit);
  }
  while (pending.count) {
    const Unit *needer = pending.items[--pending.count];
    VEC_EACH (needed, &needer->dependencies)
      if (!is_eager[(*needed)->index] && (*needed)->loaded && !is_large(*needed) &&
          !is_ignored(*needed)) {
        is_eager[(*needed)->index] = true;
        VEC_PUSH(arena, &pending, *needed);
      }
  }
  return is_eager;
}

typedef VEC(const Registration *) Rivals;

static const bool *marks_of(const Pacing *pacing, const Unit *library) {
  bool *marks = ARENA_ARRAY(pacing->arena, bool, pacing->link->units.count);
  const Units closure = unit_closure(pacing->arena, pacing->link, library);
  VEC_EACH (unit, &closure)
    marks[(*unit)->index] = scope_enter(pacing->scope, *unit) != NULL;
  return marks;
}

// The library can reach its own registries, those of what it needs, and inline ones.
static bool can_reach(const Pacing *pacing, const bool *closure, const Unit *library,
                      Target variable) {
  const Unit *holder = scope_unit_of(pacing->scope, variable.object);
  const Symbol *symbol = holder && !closure[holder->index] ? target_symbol(variable) : NULL;
  if (!symbol || !symbol_is_vague(variable.object, symbol))
    return holder && closure[holder->index];
  return defines(library, names_find(loader_names(pacing->link->loader), symbol->name));
}

static const Trace *trace_beside(const Pacing *pacing, const Unit *library, const Unit *unit) {
  if (pacing->is_eager[unit->index] || !unit->loaded || !is_large(unit))
    return pacing->trace_of(pacing->context, unit);
  return marks_of(pacing, unit)[library->index] ? NULL
                                                : image_trace(pacing->images, unit_object(unit));
}

// What modules other than those that it needs put where the library's own entries may go.
static Rivals rivals_of(const Pacing *pacing, const Unit *library) {
  const bool *closure = marks_of(pacing, library);
  Rivals rivals = {0};
  VEC_EACH (unit, &pacing->link->units) {
    const Trace *trace = closure[(*unit)->index] ? NULL : trace_beside(pacing, library, *unit);
    for (size_t i = 0; trace && i < trace->registrations.count; i++) {
      const Registration *registration = &trace->registrations.items[i];
      if (registration->texts.count && !registration->is_private && !registration->is_built_in &&
          can_reach(pacing, closure, library, registration->variable))
        VEC_PUSH(pacing->arena, &rivals, registration);
    }
  }
  return rivals;
}

static bool clashes(const Pacing *pacing, const Unit *library, bool *is_eager) {
  const Rivals rivals = rivals_of(pacing, library);
  bool found = false;
  VEC_EACH (rival, &rivals)
    if (image_has_namesake(pacing->images, unit_object(library), *rival))
      found = is_eager[scope_unit_of(pacing->scope, (*rival)->object)->index] = true;
  return found;
}

bool pace_add_clashing(const Pacing *pacing) {
  const size_t count = pacing->link->units.count;
  bool *is_eager = ARENA_ARRAY(pacing->arena, bool, count);
  bool found = false;
  VEC_EACH (unit, &pacing->link->units)
    if ((*unit)->loaded && is_large(*unit) && !pacing->is_eager[(*unit)->index] &&
        clashes(pacing, *unit, is_eager))
      found = is_eager[(*unit)->index] = true;
  for (size_t i = 0; i < count; i++)
    pacing->is_eager[i] |= is_eager[i];
  return found;
}
