// What a run did besides registering.
#include "base/name.h"
#include "code/runtime.h"
#include "registration/reading.h"

enum {
  MOST_MATCHED = 256,
  MOST_CHANGED = 16
};

static void note_entered(Walk *walk, Trace *trace, Address function, PairMap *known) {
  if (!pair_map_add(walk->reader.arena, known, function, 0))
    return;
  const Region *region = space_region(walk->reader.space, function);
  const Piece *piece = region ? region_piece(region, function) : NULL;
  const Target target =
      piece ? (Target){.object = piece->object, .place = {piece->section, function - piece->start}}
            : space_target(walk->reader.space, function);
  if (target.object == trace->object)
    VEC_PUSH(walk->reader.lasting, &trace->entered, target);
}

static void note_constructions(Walk *walk, Trace *trace) {
  VEC_EACH (variable, &walk->variables) {
    const bool is_filled = variable->registry &&
                           variable->registry->first_writer != walk->initializer &&
                           trace->object->kind != OBJECT_RELOCATABLE;
    if (!variable->is_own || variable->once || variable->was_read_first || is_filled)
      continue;
    const Piece *piece =
        region_piece(space_region(walk->reader.space, variable->node.start), variable->node.start);
    if (piece)
      trace_add_construction(
          walk->reader.lasting, trace,
          (Extent){{piece->section, variable->node.start - piece->start}, variable->node.size},
          walk->initializer);
  }
}

// A count of users, or the next free number, changes too, but nothing depends on who moved it on.
static bool is_only_stepped(const Walk *walk, Address word) {
  const uint64_t before = walk_word_before(walk, word);
  const uint64_t step = walk_word(walk, word) - before;
  return step == 1 ? (uint32_t)before != 0 : step == UINT64_C(1) << 32 && before >> 32 != 0;
}

static uint64_t value_of(const Walk *walk, const Written *variable, Epoch epoch) {
  uint8_t bytes[sizeof(uint64_t)] = {0};
  guest_peek(walk->reader.guest, epoch, variable->node.start, bytes, (size_t)variable->node.size);
  return load_u64(bytes, ORDER_LITTLE);
}

static void note_stepped(Walk *walk, Execution *execution) {
  VEC_EACH (variable, &walk->variables)
    if (execution->stepped.count < MOST_CHANGED && variable->was_read_first &&
        variable->node.is_sized && variable->node.size <= sizeof(uint64_t) &&
        value_of(walk, variable, EPOCH_NOW) - value_of(walk, variable, EPOCH_BEFORE) - 1 <
            walk->variables.count)
      VEC_PUSH(walk->reader.lasting, &execution->stepped,
               space_target(walk->reader.space, variable->node.start));
}

bool effects_keep_count(const Walk *walk, Address counter) {
  VEC_EACH (variable, &walk->variables)
    if (variable->node.start != counter && variable->node.size <= sizeof(uint64_t) &&
        (uint32_t)value_of(walk, variable, EPOCH_NOW) - PRESET_COUNT <= walk->variables.count)
      return true;
  return false;
}

void effects_note_used(Walk *walk, Trace *trace) {
  PairMap known = {0};
  VEC_EACH (access, &walk->reader.run->accesses) {
    const Address start = node_of_static(&walk->reader, access->address).start;
    if (pair_map_add(walk->reader.arena, &known, start, 0))
      VEC_PUSH(walk->reader.lasting, &trace->used, space_target(walk->reader.space, start));
  }
}

static bool is_set_up(const Walk *walk, const Written *variable) {
  if (variable->is_own || variable->once || variable->is_guarded)
    return false;
  const char *name = space_target(walk->reader.space, variable->node.start).name;
  VEC_EACH (once, &walk->reader.run->onces)
    if (once->flag - variable->node.start < variable->node.size ||
        (variable->first.time >= once->start && variable->first.time < once->end &&
         space_target(walk->reader.space, once->flag).name &&
         name_is_guard(space_target(walk->reader.space, once->flag).name)))
      return false;
  VEC_EACH (word, &variable->changed)
    if (!is_only_stepped(walk, *word))
      return !name || !name_is_guard(name);
  return false;
}

// The variables of others that the run changed, itself or through a pointer, and when it first did.
static Targets find_changed(Walk *walk, Moment *first) {
  Targets changed = {0};
  VEC_EACH (variable, &walk->variables) {
    if (changed.count == MOST_CHANGED || !is_set_up(walk, variable))
      continue;
    if (!changed.count || variable->first.time < first->time)
      *first = variable->first;
    VEC_PUSH(walk->reader.arena, &changed, space_target(walk->reader.space, variable->node.start));
  }
  VEC_EACH (element, &walk->elements) {
    const Element *top = *element;
    if (top->parent || top->head.storage != STORAGE_HEAP || changed.count == MOST_CHANGED ||
        top->registry->variable.object == walk->home)
      continue;
    if (!changed.count)
      *first = top->moment;
    targets_add_once(walk->reader.arena, &changed, top->registry->variable);
  }
  return changed;
}

static Registration *setup_of(Walk *walk) {
  Moment moment = {0};
  const Targets changed = find_changed(walk, &moment);
  if (!changed.count)
    return NULL;
  Registration *setup = ARENA_NEW(walk->reader.lasting, Registration);
  *setup = (Registration){.object = walk->home,
                          .initializer = walk->initializer,
                          .entry = walk->initializer->entry,
                          .variable = changed.items[0],
                          .is_certain = true,
                          .is_setup = true};
  site_find(walk, moment, setup);
  return setup;
}

static void note_matched(Walk *walk, const Entries *entries, Execution *execution) {
  Map known = {0};
  bool knows_own = false;
  VEC_EACH (lookup, &walk->reader.run->lookups) {
    if (!lookup->matched || execution->matched.count == MOST_MATCHED)
      continue;
    for (size_t i = 0; !knows_own && i < entries->count; i++)
      VEC_EACH (text, &entries->items[i].registration->texts)
        map_add_str(walk->reader.arena, &known, *text);
    knows_own = true;
    if (map_add_str(walk->reader.arena, &known, lookup->key->text))
      VEC_PUSH(walk->reader.lasting, &execution->matched,
               str_copy(walk->reader.lasting, lookup->key->text));
  }
}

static void note_consulted(Walk *walk, Execution *execution) {
  Node last = {0};
  VEC_EACH (access, &walk->reader.run->accesses) {
    if (access->writes || access->address - last.start < last.size ||
        execution->consulted.count == MOST_CHANGED)
      continue;
    last = node_of_static(&walk->reader, access->address);
    last.size = last.is_sized ? last.size : 1;
    const Registry *registry = registry_find(walk->registries, last, walk->reader.word);
    if (registry && registry->is_open)
      targets_add_once(walk->reader.lasting, &execution->consulted, registry->variable);
  }
}

Registration *effects_record(Walk *walk, const Entries *entries, Trace *trace,
                             Execution *execution) {
  const Run *run = walk->reader.run;
  PairMap known = {0};
  VEC_EACH (function, &run->entered)
    note_entered(walk, trace, *function, &known);
  for (size_t i = 1; i < run->calls.count; i++) // which may be in a function that was jumped to
    if (trace->object->kind == OBJECT_RELOCATABLE)
      note_entered(walk, trace, run->calls.items[i].return_address - 1U, &known);
  VEC_EACH (handler, &run->exit_handlers)
    note_entered(walk, trace, handler->function, &known);
  note_constructions(walk, trace);
  VEC_EACH (variable, &walk->variables)
    if (!variable->is_own && trace->changed.count < MOST_CHANGED)
      targets_add_once(walk->reader.lasting, &trace->changed,
                       space_target(walk->reader.space, variable->node.start));
  note_stepped(walk, execution);
  note_matched(walk, entries, execution);
  VEC_EACH (entry, entries)
    if (!entry->registration->is_private && !entry->registration->is_built_in)
      return NULL;
  note_consulted(walk, execution);
  return setup_of(walk);
}
