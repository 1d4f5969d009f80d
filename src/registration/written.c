// The variables that a run wrote to, and how likely each is to be a registry.
//
// A stripped library does not say where a variable begins or ends. There one is a row of written
// words, cut wherever the run stored a pointer to one of them.
#include "code/runtime.h"
#include "object/sorted.h"
#include "registration/element.h"
#include "registration/relocations.h"

enum {
  MOST_STEPS = 64,      // of a counter in one run
  NEAR_WRITES = 8,      // from a counter to its slot
  WIDEST_GAP = 3,       // words that are left alone within a variable without a symbol
  FARTHEST_GUARD = 4096 // in a linked image, from a static variable to its guard
};

static int compare_addresses(const void *left, const void *right) {
  return ORDER_OF(*(const Address *)left, *(const Address *)right);
}

static int compare_accesses(const void *left, const void *right) {
  return ORDER_OF(((const Access *)left)->address, ((const Access *)right)->address);
}

static void find_boundaries(Walk *walk) {
  Arena *arena = walk->reader.arena;
  PairMap known = {0};
  VEC_EACH (write, &walk->reader.run->writes)
    if (write->value > UINT16_MAX && space_is_static(walk->reader.space, write->value) &&
        !space_stub(walk->reader.space, write->value) && write->value - write->address > 64 &&
        pair_map_add(arena, &known, write->value, 0))
      VEC_PUSH(arena, &walk->boundaries, write->value);
  VEC_SORT(&walk->boundaries, compare_addresses);
}

static Address next_boundary(const Walk *walk, Address after) {
  const size_t at = sorted_count_below(walk->boundaries.items, walk->boundaries.count,
                                       sizeof(Address), after + 1);
  return at < walk->boundaries.count ? walk->boundaries.items[at] : UINT64_MAX;
}

bool walk_has_boundary(const Walk *walk, Address after, Address end) {
  return next_boundary(walk, after) < end;
}

Node walk_bound(const Walk *walk, Node node) {
  if (node.is_sized || node.storage == STORAGE_STACK)
    return node;
  const Written *written = walk_variable_at(walk, node.start);
  if (written && written->node.start + written->node.size > node.start + node.size)
    node.size = written->node.start + written->node.size - node.start;
  if (walk_has_boundary(walk, node.start, node.start + node.size))
    node.size = next_boundary(walk, node.start) - node.start;
  for (Address at = node.start + walk->reader.word; at < node.start + node.size;
       at += walk->reader.word)
    if (owner_of(walk->registries, at) || pair_map_get(&walk->registries->variables, at, 0))
      node.size = at - node.start;
  return node;
}

Written *walk_variable_at(const Walk *walk, Address address) {
  Written *written = (Written *)sorted_last_until(walk->variables.items, walk->variables.count,
                                                  sizeof(Written), address);
  return written && address - written->node.start < written->node.size ? written : NULL;
}

static bool is_own(const Walk *walk, Address address) {
  const Target target = space_target(walk->reader.space, address);
  const Symbol *symbol = target_symbol(target);
  return target.object == walk->home && !(symbol && symbol_is_vague(target.object, symbol));
}

static bool continues(const Walk *walk, const Written *last, Node node, bool was_read) {
  const Address end = last->node.start + last->node.size;
  if (node.is_sized || last->node.is_sized)
    return node.start == last->node.start;
  if (node.start - end > WIDEST_GAP * walk->reader.word ||
      walk_has_boundary(walk, last->node.start, node.start + 1))
    return false;
  const Registry *registry = pair_map_get(&walk->registries->variables, node.start, 0);
  return registry == last->known_as && (registry || was_read == last->was_read_first);
}

static bool is_counter(const Walk *walk, Node node) {
  const Target target = space_target(walk->reader.space, node.start);
  return (target.name && name_is_instrumentation(target.name)) ||
         (target_section(target) && section_is_instrumentation(target_section(target)));
}

// Only the new words are looked up, since OpenCV fills tables of 100,000 in a row.
static void extend(const Walk *walk, Written *variable, Address word) {
  const Address end = word + walk->reader.word;
  const Address start =
      word == variable->node.start ? word : variable->node.start + variable->node.size;
  if (!variable->known_as && start < end)
    variable->known_as = registry_find(
        walk->registries, (Node){.start = start, .size = end - start}, walk->reader.word);
  variable->node.size = end - variable->node.start;
}

static void add_access(Walk *walk, const Access *access, bool has_changed) {
  const Address word = access->address - access->address % walk->reader.word;
  Written *last = walk->variables.count ? &VEC_LAST(&walk->variables) : NULL;
  const bool is_inside =
      last && last->node.is_sized && access->address - last->node.start < last->node.size;
  Node node = is_inside ? last->node : node_of_static(&walk->reader, access->address);
  if (node.size == 0 || (!is_inside && is_counter(walk, node)))
    return;
  if (!node.is_sized)
    node = (Node){word, walk->reader.word, node.storage, false};
  if (!last || !continues(walk, last, node, !access->writes)) {
    VEC_PUSH(
        walk->reader.arena, &walk->variables,
        (Written){.node = node, .first = access->moment, .is_own = is_own(walk, access->address)});
    last = &VEC_LAST(&walk->variables);
  }
  if (!node.is_sized)
    extend(walk, last, word);
  last->was_read_first |= !access->writes;
  last->read_word = access->writes ? last->read_word : word;
  if (has_changed)
    VEC_PUSH(walk->reader.arena, &last->changed, word);
}

// The log has one access for each word. clang turns a calloc() that runs once into a variable that
// it does not align, and that may begin in the word of a smaller one.
static void add_unaligned_neighbour(Walk *walk, const Access *access) {
  const size_t size = walk->reader.word;
  const Address word = access->address - access->address % size;
  const Node last = walk->variables.count ? VEC_LAST(&walk->variables).node : (Node){0};
  const Address end = last.start + last.size;
  if (!last.is_sized || end <= word || end >= word + size)
    return;
  const Node next = node_of_static(&walk->reader, word + size - 1);
  const uint64_t changes = walk_word(walk, word) ^ walk_word_before(walk, word);
  if (!next.is_sized || next.size < size || next.start < end ||
      !(changes >> 8 * (next.start - word)))
    return;
  Access own = *access;
  own.address = (uint32_t)next.start;
  add_access(walk, &own, true);
}

static bool is_in_runtime(const Walk *walk, Address address) {
  const Region *region = space_region(walk->reader.space, address);
  const Piece *piece = region_piece(region, address);
  return piece && walk->reader.space->mappings.items[piece->object->id]->in_runtime;
}

// A guard is named after its variable. Without names, the two lie near each other, and a variable
// that is being constructed is not read first.
static bool guards(const Walk *walk, Address flag, const Written *written) {
  const Target guard = space_target(walk->reader.space, flag);
  const Target variable = space_target(walk->reader.space, written->node.start);
  const char *guarded = guard.name ? str_after(guard.name, "_ZGV") : NULL;
  if (guarded && variable.name && str_starts_with(variable.name, "_Z"))
    return strncmp(guarded, variable.name + 2, strcspn(guarded, ".")) == 0;
  const Address start = written->node.start;
  const uint64_t distance = flag > start ? flag - start : start - flag;
  return variable.object && guard.object == variable.object && !written->was_read_first &&
         (variable.object->kind == OBJECT_RELOCATABLE ||
          distance < FARTHEST_GUARD + written->node.size);
}

static bool is_guard(const Walk *walk, Address flag) {
  const char *name = space_target(walk->reader.space, flag).name;
  return name && name_is_guard(name);
}

// The innermost one around its first write.
static const Once *construction_of(const Walk *walk, const Written *written) {
  const Once *found = NULL;
  VEC_EACH (once, &walk->reader.run->onces) {
    if (once->start > written->first.time)
      break;
    if (written->first.time >= once->end)
      continue;
    if (guards(walk, once->flag, written))
      found = once;
    else if (found &&
             !is_guard(walk, found->flag)) // a registrar's flag, around a singleton's guard
      found = is_guard(walk, once->flag) ? NULL : found;
  }
  return found;
}

static void date_variables(Walk *walk) {
  const Run *run = walk->reader.run;
  bool *is_seen = ARENA_ARRAY(walk->reader.arena, bool, walk->variables.count);
  for (uint32_t time = 0; time < run->writes.count; time++) {
    const Write *write = &run->writes.items[time];
    Written *written = space_is_static(walk->reader.space, write->address)
                           ? walk_variable_at(walk, write->address)
                           : NULL;
    if (!written || is_seen[written - walk->variables.items])
      continue;
    is_seen[written - walk->variables.items] = true;
    written->first = (Moment){write->pc, write->call, time};
    if (!owner_of(walk->registries, written->node.start))
      written->once = construction_of(walk, written);
  }
}

static const char *variable_name(const Walk *walk, const Written *written) {
  const char *name =
      written->is_own ? NULL : space_target(walk->reader.space, written->node.start).name;
  return name ? name : "";
}

// Compilers test and set the guard of an inline variable without a call. It is mangled as its
// variable is, but that a name in no namespace has its length before it.
static void find_guarded(Walk *walk) {
  Map guarded = {0};
  PairMap called = {0};
  VEC_EACH (once, &walk->reader.run->onces)
    pair_map_add(walk->reader.arena, &called, once->flag, 0);
  VEC_EACH (written, &walk->variables) {
    const char *name = str_after(variable_name(walk, written), "_ZGV");
    if (!name || pair_map_get(&called, written->node.start, 0))
      continue;
    *map_slot_str(walk->reader.arena, &guarded, name + strspn(name, "0123456789")) = written;
    written->guards_until = UINT32_MAX;
  }
  for (size_t i = 0; guarded.entries && i < walk->variables.count; i++) {
    Written *written = &walk->variables.items[i];
    const char *name = variable_name(walk, written);
    name = str_starts_with(name, "_Z") ? name + 2 + strspn(name + 2, "0123456789") : name;
    Written *guard = map_get_str(&guarded, name);
    written->is_guarded = guard != NULL;
    if (guard)
      guard->guards_until = written->first.time;
  }
}

static const HeapBlock *block_made_in(const Walk *walk, const Once *once, Address start) {
  const HeapBlock *block = guest_heap_block(walk->reader.guest, start);
  return block && block->start == start && !block->is_free &&
                 block->run == walk->reader.run->serial && block->time >= once->start &&
                 block->time < once->end
             ? block
             : NULL;
}

// The blocks that a singleton's constructor made, as far as its object and that one's own parts.
static void list_parts(const Walk *walk, Written *variable, PairMap *parts) {
  enum {
    SEARCHED_WORDS = 64
  };
  const size_t word = walk->reader.word;
  VEC_EACH (changed, &variable->changed) {
    const HeapBlock *object = block_made_in(walk, variable->once, walk_word(walk, *changed));
    if (!object)
      continue;
    pair_map_put(walk->reader.arena, parts, object->start, 0, variable);
    for (size_t at = 0; at < object->size && at < SEARCHED_WORDS * word; at += word) {
      const Address part = walk_word(walk, object->start + at);
      if (block_made_in(walk, variable->once, part))
        pair_map_put(walk->reader.arena, parts, part, 0, variable);
    }
  }
}

// `if (!instance) instance = new T`, with its deleter beside the pointer, as in LLVM's
// ManagedStatic.
static bool is_made_on_demand(Walk *walk, const Written *variable) {
  Guest *guest = walk->reader.guest;
  const Address start = variable->node.start;
  const HeapBlock *block = guest_heap_block(guest, guest_peek_word(guest, EPOCH_NOW, start));
  return variable->was_read_first && block && block->run == walk->reader.run->serial &&
         !guest_peek_word(guest, EPOCH_BEFORE, start) &&
         field_of_value(&walk->reader, guest_peek_word(guest, EPOCH_NOW, start + walk->reader.word))
                 .kind == FIELD_CODE;
}

// A singleton that takes something new once it has been constructed is a registry, even if another
// registry points at it, as a list of things to delete at exit does.
static void find_filled(Walk *walk) {
  const Run *run = walk->reader.run;
  PairMap parts = {0};
  uint32_t first_end = UINT32_MAX;
  VEC_EACH (variable, &walk->variables) {
    variable->is_filled = is_made_on_demand(walk, variable);
    if (variable->once) {
      list_parts(walk, variable, &parts);
      first_end = variable->once->end < first_end ? variable->once->end : first_end;
    }
  }
  for (uint32_t time = first_end; time < run->writes.count; time++) {
    const Write *write = &run->writes.items[time];
    const HeapBlock *holder =
        parts.count ? guest_heap_block(walk->reader.guest, write->address) : NULL;
    Written *variable = space_is_static(walk->reader.space, write->address)
                            ? walk_variable_at(walk, write->address)
                        : holder ? pair_map_get(&parts, holder->start, 0)
                                 : NULL;
    if (!variable || !variable->once || variable->is_filled || time < variable->once->end)
      continue;
    const HeapBlock *added = guest_heap_block(walk->reader.guest, write->value);
    variable->is_filled = added && added->run == run->serial && added->time >= variable->once->end;
  }
}

static bool is_stepped(const Walk *walk, const Written *variable) {
  if (!variable->was_read_first || variable->changed.count != 1 ||
      variable->node.size > 2 * walk->reader.word)
    return false;
  const Address word = variable->changed.items[0];
  const uint64_t step = walk_word(walk, word) - walk_word_before(walk, word);
  const uint64_t count = step >> 32 && !(uint32_t)step ? step >> 32 : step;
  return count > 0 && count <= MOST_STEPS;
}

// Without its counter, a slot of an array looks like an object that is being constructed. An
// initializer itself may do both, as when it counts the users of a library.
static void find_counters(Walk *walk) {
  PairMap counters = {0};
  VEC_EACH (variable, &walk->variables)
    if (is_stepped(walk, variable) && !variable->once)
      pair_map_put(walk->reader.arena, &counters, variable->first.call, 0, variable);
  for (size_t i = 0; counters.count && i < walk->variables.count; i++) {
    Written *variable = &walk->variables.items[i];
    const Written *counter =
        variable->changed.count ? pair_map_get(&counters, variable->first.call, 0) : NULL;
    const bool is_part =
        variable->node.is_sized
            ? 2 * variable->changed.count * walk->reader.word <= variable->node.size &&
                  variable->first.call
            : variable->first.call || variable->node.size <= 4 * walk->reader.word;
    if (counter && !variable->was_read_first && !variable->once && is_part &&
        (variable->first.time > counter->first.time
             ? variable->first.time - counter->first.time
             : counter->first.time - variable->first.time) <= NEAR_WRITES)
      variable->counter = counter;
  }
}

void walk_find_variables(Walk *walk, const Addresses *changed) {
  const Run *run = walk->reader.run;
  find_boundaries(walk);
  VEC(Access) accesses = {run->accesses.items, run->accesses.count, 0};
  VEC_MOVE(walk->reader.arena, &accesses);
  VEC_SORT(&accesses, compare_accesses);
  size_t next = 0;
  VEC_EACH (access, &accesses) {
    const Address word = access->address - access->address % walk->reader.word;
    while (next < changed->count && changed->items[next] < word)
      next++;
    const bool has_changed = next < changed->count && changed->items[next] == word;
    if (has_changed || (access->writes && !is_in_runtime(walk, access->address)))
      add_access(walk, access, has_changed);
    if (has_changed)
      add_unaligned_neighbour(walk, access);
  }
  date_variables(walk);
  find_guarded(walk);
  find_filled(walk);
  find_counters(walk);
}
