// The globals of all objects are numbered in a row, and each points to another that has its
// name. That costs four bytes a global, and nothing until the first question is asked.
#include "object/occurrences.h"

#include "object/loader.h"
#include "object/sorted.h"

typedef struct Run {
  uint64_t first; // the number of the object's first global; numbers start at 1
  Object *object;
  uint32_t *next; // by global; 0 if there is none
} Run;

struct Occurrences {
  VEC(Run) runs;
  size_t chained; // how many runs have `next`
  uint32_t count;
  VEC(uint32_t) heads; // by Name
};

static Occurrences *occurrences_of(Loader *loader) {
  void **slot = loader_state(loader, "occurrences");
  if (!*slot)
    *slot = ARENA_NEW(loader_arena(loader), Occurrences);
  return *slot;
}

void occurrences_add(Object *object) {
  Occurrences *index = occurrences_of(object->loader);
  const size_t count = object_globals(object)->count;
  if (count == 0 || object->kind != OBJECT_RELOCATABLE)
    return;
  if (count >= UINT32_MAX - index->count)
    out_of_memory();
  VEC_PUSH(loader_arena(object->loader), &index->runs, (Run){index->count + 1, object, NULL});
  index->count += (uint32_t)count;
}

static void chain_run(Arena *arena, Run *run, uint32_t *heads) {
  const Globals *globals = object_globals(run->object);
  run->next = ARENA_ARRAY(arena, uint32_t, globals->count);
  for (uint32_t i = 0; i < globals->count; i++) {
    run->next[i] = heads[globals->items[i].name];
    heads[globals->items[i].name] = (uint32_t)run->first + i;
  }
}

// Backwards, so that the objects which a link reads first, nearest to its roots, come first.
static void chain_new_runs(Loader *loader, Occurrences *index) {
  Arena *arena = loader_arena(loader);
  VEC_EXTEND(arena, &index->heads, names_limit(loader_names(loader)));
  for (size_t i = index->runs.count; i-- > index->chained;)
    chain_run(arena, &index->runs.items[i], index->heads.items);
  index->chained = index->runs.count;
}

Occurrence occurrence_next(Occurrence occurrence) {
  const Occurrences *index = occurrence.index;
  const Run *run =
      sorted_last_until(index->runs.items, index->runs.count, sizeof(Run), occurrence.next);
  if (!run)
    return (Occurrence){0};
  const size_t at = occurrence.next - run->first;
  return (Occurrence){run->object, &object_globals(run->object)->items[at], index, run->next[at]};
}

Occurrence occurrence_first(Loader *loader, Name name) {
  Occurrences *index = occurrences_of(loader);
  chain_new_runs(loader, index);
  return occurrence_next((Occurrence){.index = index, .next = index->heads.items[name]});
}
