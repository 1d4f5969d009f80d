// The order of start-up. Windows initializes each DLL after those that it imports, and the program
// last. In one image the C runtime calls .CRT$XI* and then .CRT$XC*, each sorted by section name
// and then in the order of loading; MinGW's goes on to .ctors, which it walks backwards.
#include "link/coff/state.h"

typedef struct Call {
  StartupStep step;
  const char *section;
  size_t position;
} Call;

typedef VEC(Call) Calls;

static int rank_of(Stage stage) {
  return stage == STAGE_LEGACY ? STAGE_INIT + 1 : (int)stage;
}

static int compare_calls(const void *left, const void *right) {
  const Call *a = left;
  const Call *b = right;
  const Stage stage = a->step.initializer->stage;
  if (stage != b->step.initializer->stage)
    return ORDER_OF(rank_of(stage), rank_of(b->step.initializer->stage));
  const int names = strcmp(a->section, b->section);
  const int order = names ? ORDER_OF(names, 0) : ORDER_OF(a->position, b->position);
  return stage == STAGE_LEGACY ? -order : order;
}

static void add_calls(Link *link, const Unit *unit, Calls *calls) {
  Object *object = unit_object(unit);
  object = object && !unit->ignored_ir && object_may_register(object) ? unit_native(unit) : NULL;
  if (!object)
    return;
  const Contents *contents = object_contents(object);
  VEC_EACH (initializer, &contents->initializers) {
    if (coff_fate(link, unit, initializer->entry) != FATE_KEPT)
      continue;
    // An image's tables are already sorted, and its DllMain follows them all.
    const char *section = contents->sections.items[initializer->entry.section].name;
    VEC_PUSH(link->arena, calls,
             (Call){{unit, initializer}, unit_is_shared(unit) ? "" : section, calls->count});
  }
}

static void append_sorted(Link *link, Calls *calls, StartupOrder *order) {
  VEC_SORT(calls, compare_calls);
  VEC_EACH (call, calls)
    VEC_PUSH(link->arena, order, call->step);
  calls->count = 0;
}

typedef struct Visit {
  const Unit *unit;
  size_t next; // of its dependencies
} Visit;

static void add_dlls(CoffLink *coff, Calls *calls, StartupOrder *order) {
  bool *seen = ARENA_ARRAY(coff->arena, bool, coff->link->units.count);
  VEC(Visit) path = {0};
  VEC_EACH (dll, &coff->dll_list) {
    const Unit *next = (*dll)->unit->kept ? (*dll)->unit : NULL;
    do {
      if (next && !seen[next->index]) {
        seen[next->index] = true;
        VEC_PUSH(coff->arena, &path, (Visit){next, 0});
      }
      Visit *visit = path.count ? &VEC_LAST(&path) : NULL;
      const bool deeper = visit && visit->next < visit->unit->dependencies.count;
      next = deeper ? visit->unit->dependencies.items[visit->next++] : NULL;
      if (visit && !deeper) {
        add_calls(coff->link, visit->unit, calls);
        append_sorted(coff->link, calls, order);
        path.count--;
      }
    } while (path.count);
  }
}

// lld links what it compiles from bitcode after everything else.
static bool comes_last(const CoffLink *coff, const Unit *unit) {
  const Object *object = unit_object(unit);
  return !coff->traits.searches_in_place && object && object->lto == LTO_BITCODE;
}

void coff_startup_order(Link *link, StartupOrder *order) {
  CoffLink *coff = link->state;
  Calls calls = {0};
  add_dlls(coff, &calls, order);
  VEC_EACH (unit, &coff->loaded)
    if (!comes_last(coff, *unit))
      add_calls(link, *unit, &calls);
  VEC_EACH (unit, &coff->loaded)
    if (comes_last(coff, *unit))
      add_calls(link, *unit, &calls);
  append_sorted(link, &calls, order);
}
