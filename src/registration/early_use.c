#include "registration/early_use.h"

#include "object/sorted.h"
#include "registration/entry.h"

typedef struct Read {
  Job job;
  bool changes;
  const struct Read *earlier;
} Read;

static size_t *pending_of(UseWatch *watch, const Object *object) {
  void **slot = pair_map_slot(watch->arena, &watch->pending, object->id, 0);
  *slot = *slot ? *slot : ARENA_NEW(watch->arena, size_t);
  return *slot;
}

void use_watch_expect(UseWatch *watch, const Object *object) {
  ++*pending_of(watch, object);
}

void use_watch_pass(UseWatch *watch, const Object *object) {
  --*pending_of(watch, object);
}

static bool add(UseWatch *watch, const Walk *walk, Address variable, Job user, bool is_wiped) {
  if (!pair_map_add(watch->arena, &watch->known, (uintptr_t)user.initializer, variable))
    return false;
  VEC_PUSH(watch->arena, &watch->found,
           (EarlyUse){.user = user,
                      .constructor = {walk->home, walk->initializer},
                      .variable = space_target(walk->reader.space, variable),
                      .is_wiped = is_wiped});
  return true;
}

static void check_construction(UseWatch *watch, const Walk *walk, const Written *variable) {
  if (!written_is_constructed(variable))
    return;
  for (int wiped = 1; wiped >= 0; wiped--)
    VEC_EACH (word, &variable->changed)
      for (const Read *read = pair_map_get(&watch->readers, *word, 0); read; read = read->earlier)
        if (read->changes == wiped)
          add(watch, walk, variable->node.start, read->job, read->changes);
}

// The order within a shared library was settled by its own link.
static bool is_still_to_start(const UseWatch *watch, const Walk *walk, Address address) {
  const Piece *piece = region_piece(space_region(walk->reader.space, address), address);
  const size_t *pending = piece ? pair_map_get(&watch->pending, piece->object->id, 0) : NULL;
  return pending && *pending && !(piece->object == walk->home && walk->home->kind == OBJECT_SHARED);
}

static void note_reads(UseWatch *watch, const Walk *walk) {
  const Addresses *changed = &walk->changed;
  VEC_EACH (access, &walk->reader.run->accesses) {
    if (access->writes || !is_still_to_start(watch, walk, access->address))
      continue;
    const Address word = access->address - access->address % walk->reader.word;
    const Address *near = sorted_last_until(changed->items, changed->count, sizeof word, word);
    void **slot = pair_map_slot(watch->arena, &watch->readers, word, 0);
    const Read read = {{walk->home, walk->initializer}, near && *near == word, *slot};
    *slot = vec_copy(watch->arena, &read, 1, sizeof read);
  }
}

// Within one file, a constructor shows by the destructor that is then arranged for. If a word of
// the variable held a pointer to the heap until just before that, and holds none now, it was wiped.
// Gives that pointer, or 0.
static Address wiped_block(const Walk *walk, const Written *variable, uint32_t constructed) {
  const Run *run = walk->reader.run;
  for (uint32_t time = variable->first.time; time < constructed; time++) {
    const Write *write = &run->writes.items[time];
    const HeapBlock *block = write->address - variable->node.start < variable->node.size
                                 ? guest_heap_block(walk->reader.guest, write->value)
                                 : NULL;
    if (!block || block->is_free)
      continue;
    uint32_t last = constructed - 1;
    while (run->writes.items[last].address != write->address)
      last--;
    const uint64_t value = run->writes.items[last].value;
    return !value || value - variable->node.start < variable->node.size ? block->start : 0;
  }
  return 0;
}

// What was read may have been put back as it was, and so be no change.
static bool was_read(const Walk *walk, Node variable) {
  VEC_EACH (access, &walk->reader.run->accesses)
    if (!access->writes && access->address - variable.start < variable.size)
      return true;
  return false;
}

static Strings names_in(UseWatch *watch, const Walk *outer, Address block) {
  Walk walk = {.reader = outer->reader,
               .registries = outer->registries,
               .home = outer->home,
               .initializer = outer->initializer};
  walk_values(&walk, &block, 1);
  const Entries entries = entries_of_values(&walk);
  Strings names = {0};
  VEC_EACH (entry, &entries)
    strings_append(watch->arena, &names, &entry->registration->texts);
  return names;
}

static void check_own_order(UseWatch *watch, const Walk *walk) {
  VEC_EACH (handler, &walk->reader.run->exit_handlers) {
    const Written *variable = space_is_static(walk->reader.space, handler->argument)
                                  ? walk_variable_at(walk, handler->argument)
                                  : NULL;
    const Address block = variable && walk->home->kind == OBJECT_RELOCATABLE && !variable->once
                              ? wiped_block(walk, variable, handler->time)
                              : 0;
    if (block && was_read(walk, variable->node) &&
        add(watch, walk, variable->node.start, (Job){walk->home, walk->initializer}, true))
      VEC_LAST(&watch->found).wiped_names = names_in(watch, walk, block);
  }
}

void use_watch_observe(UseWatch *watch, const Walk *walk) {
  VEC_EACH (variable, &walk->variables)
    check_construction(watch, walk, variable);
  check_own_order(watch, walk);
  note_reads(watch, walk);
}
