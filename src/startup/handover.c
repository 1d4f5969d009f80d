// Watching a walk's loads and stores for the moment at which cargo reaches shared state.
#include "startup/walk.h"

enum {
  MOST_ACCESSES = 4096,
  MOST_CHOSEN = 256,
  NEARBY = 64
};

Cargo walk_gather(Walk *walk, Value value) {
  const Gathering gathering = {.memory = &walk->memory,
                               .home = walk->home,
                               .horizon = walk->horizon,
                               .in_outline = walk->level > 0};
  return cargo_gather(&gathering, value);
}

// A guard is named after its variable: _ZGV takes the place of _Z.
static bool guards(const Memory *memory, Value guard, const char *variable) {
  const char *guard_name = memory_whole(memory, guard).name;
  const char *guarded = guard_name ? str_after(guard_name, "_ZGV") : NULL;
  const char *name = str_after(variable, "_Z");
  return guarded && (name ? str_equal(guarded, name) : str_ends_with(guarded, variable));
}

static bool is_under_construction(const Walk *walk, const Thread *thread, Value address) {
  const char *variable =
      thread->guard.region == UNKNOWN_VALUE ? NULL : memory_whole(&walk->memory, address).name;
  for (const InnerGuard *inner = thread->inner_guards; variable && inner; inner = inner->outer)
    if (guards(&walk->memory, inner->guard, variable))
      return true;
  return variable && guards(&walk->memory, thread->guard, variable);
}

bool walk_is_shared(const Walk *walk, const Thread *thread, Value root) {
  const Region *region = memory_region(&walk->memory, root);
  if (!region || region->kind != REGION_STATIC)
    return region != NULL;
  const Symbol *symbol = memory_symbol(&walk->memory, root);
  Object *object = region->base.object;
  // A count or a flag can neither hold an entry nor lead to one.
  if ((symbol && symbol->size && symbol->size < object->pointer_size) ||
      is_under_construction(walk, thread, root))
    return false;
  if (walk->level > 0 || object != walk->home)
    return true;
  return (symbol ? symbol_is_vague(object, symbol) : region->section->group != NO_INDEX) ||
         (walk->chosen.count && targets_contain(&walk->chosen, memory_whole(&walk->memory, root)));
}

void walk_note_chosen(Walk *walk, Value address) {
  const Value root = memory_root(&walk->memory, address);
  if (walk->level == 0 && walk->chosen.count < MOST_CHOSEN &&
      memory_is(&walk->memory, root, REGION_STATIC) &&
      memory_region(&walk->memory, root)->base.object == walk->home)
    targets_add_once(walk->arena, &walk->chosen, memory_whole(&walk->memory, root));
}

static Target frame_place(const Frame *frame) {
  Target place = frame->callee->target;
  place.place.offset = frame->at;
  return place;
}

// The site is where the name was written: the caller of the first function that was given it.
static void describe_place(const Frame *frame, Handover *handover) {
  for (; frame; frame = frame->caller) {
    const Callee *callee = frame->callee;
    if (!handover->site.object && !callee->is_vague && !callee->is_standard)
      handover->site = frame_place(frame);
    if (!frame->given_text || !frame->caller)
      continue;
    handover->site.object = NULL;
    if (!handover->receiver.name && !callee->is_standard)
      handover->receiver = callee->target;
  }
}

// Handing the same thing over again and again, as an allocator's lists seem to, is no progress.
static bool is_news(Walk *walk, const Cargo *cargo) {
  uint64_t key[2] = {0};
  VEC_EACH (item, &cargo->items) {
    if (item->kind == ITEM_TEXT && !key[0])
      key[0] = hash_bytes(item->text, strlen(item->text));
    if (item->kind == ITEM_CODE && !key[1])
      key[1] = hash_combine(item->target.place.section, item->target.place.offset);
  }
  return pair_map_add(walk->arena, &walk->handed, key[0], key[1]);
}

Handover *walk_hand_over(Walk *walk, const Thread *thread, Value root, const Cargo *cargo) {
  Handover handover = {.cargo = *cargo, .is_certain = true, .guard = thread->guard};
  VEC_PUSH(walk->arena, &handover.roots, root);
  describe_place(walk->frame, &handover);
  VEC_PUSH(walk->arena, &walk->handovers, handover);
  walk->awaits_result = true;
  if (walk->level == 0 && cargo->has_text && is_news(walk, cargo))
    walk->progress_steps = walk->steps;
  return &VEC_LAST(&walk->handovers);
}

void walk_hand_over_privately(Walk *walk, const Thread *thread, Value root, const Cargo *cargo) {
  if (walk->level > 0 || !memory_is(&walk->memory, root, REGION_STATIC) || !cargo_matters(cargo))
    return;
  Handover handover = {.cargo = *cargo,
                       .is_store = true,
                       .is_certain = true,
                       .is_private = true,
                       .guard = thread->guard};
  VEC_PUSH(walk->arena, &handover.roots, root);
  describe_place(walk->frame, &handover);
  VEC_PUSH(walk->arena, &walk->private_handovers, handover);
}

void walk_note_access(Walk *walk, const Thread *thread, Value address, Access access) {
  const Region *region = memory_region(&walk->memory, address);
  if (!region || region->kind != REGION_STATIC || region->section->kind != SECTION_DATA ||
      walk->accesses.count == MOST_ACCESSES)
    return;
  // A function's static variable is built on first use, which is never too late.
  access.guarded = access.writes && thread->guard.region != UNKNOWN_VALUE;
  if (access.guarded && (!is_under_construction(walk, thread, address) ||
                         str_starts_with(memory_whole(&walk->memory, address).name, "_ZZ")))
    return;
  if (!pair_map_add(walk->arena, &walk->accessed, address.region,
                    (uint64_t)(address.offset & -CELL_SIZE) + access.guarded))
    return;
  access.target = memory_target(&walk->memory, address);
  VEC_PUSH(walk->arena, &walk->accesses, access);
}

static bool is_guard(const Memory *memory, Value address) {
  if (!memory_is(memory, address, REGION_STATIC) ||
      memory_region(memory, address)->section->kind != SECTION_DATA)
    return false;
  const char *name = memory_whole(memory, address).name;
  return name && name_is_guard(name);
}

Value walk_load(Walk *walk, Thread *thread, Value address, unsigned size) {
  const Region *region = memory_region(&walk->memory, address);
  if (!region)
    return (Value){0};
  if (region->kind == REGION_ARGUMENT && !memory_peek(&walk->memory, address))
    walk->read_arguments |= region->arguments;
  if (size == 1 && is_guard(&walk->memory, address)) {
    thread->tested_guard = address;
    return memory_read(&walk->memory, address, size);
  }
  walk_note_access(walk, thread, address, (Access){0});
  return memory_load(&walk->memory, address, size);
}

// A registrar that links itself into a list may set its fields afterwards.
static void store_pointer(Walk *walk, const Thread *thread, Value address, Value value,
                          unsigned size) {
  const Cargo cargo = walk_gather(walk, value);
  if (!cargo_matters(&cargo))
    return;
  Handover *handover = walk_hand_over(walk, thread, memory_root(&walk->memory, address), &cargo);
  handover->is_store = true;
  handover->is_certain = size > 1 || !memory_region(&walk->memory, address)->is_loaded;
  handover->continues = memory_region(&walk->memory, address)->is_entry;
  if (memory_is(&walk->memory, value, REGION_STATIC) && cargo.has_own_data)
    handover->late = value;
}

static bool spells_text(Value value, unsigned size) {
  const uint8_t first = (uint8_t)value.offset;
  const uint8_t second = (uint8_t)((uint64_t)value.offset >> 8);
  return value_is_number(value) && size > 1 && first > ' ' && first < 0x7f && second >= ' ' &&
         second < 0x7f;
}

// A short name may be stored in pieces, in any order.
static void store_characters(Walk *walk, const Thread *thread, Value root, Value address) {
  for (size_t back = 1; back <= 4 && back <= walk->handovers.count; back++) {
    Handover *earlier = &walk->handovers.items[walk->handovers.count - back];
    if (earlier->late_text && earlier->late.region == address.region &&
        (uint64_t)value_plus(address, NEARBY / 4).offset - (uint64_t)earlier->late.offset <
            NEARBY / 2) {
      if (address.offset < earlier->late.offset)
        earlier->late = address;
      return;
    }
  }
  Handover *handover = walk_hand_over(walk, thread, root, &(Cargo){0});
  handover->is_store = handover->late_text = true;
  handover->late = address;
}

static bool is_in_scalar(const Memory *memory, Value address) {
  if (!memory_is(memory, address, REGION_STATIC))
    return false;
  const Symbol *symbol = memory_symbol(memory, address);
  return !symbol || symbol->size <= CELL_SIZE;
}

// `static int id = add("name")`: whoever reads `id` depends on the registration.
static void note_result(Walk *walk, Value address, Value value) {
  const Region *region = memory_region(&walk->memory, value);
  const bool is_result = region ? region->kind == REGION_DERIVED || region->kind == REGION_HEAP
                                : value.region == UNKNOWN_VALUE;
  if (walk->awaits_result && is_result && is_in_scalar(&walk->memory, address))
    targets_add_once(walk->arena, &VEC_LAST(&walk->handovers).objects,
                     memory_whole(&walk->memory, address));
}

// The object's own variable may be a registry too, if this adds to it rather than builds it.
static void store_in_own_variable(Walk *walk, const Thread *thread, Value address, Value value) {
  note_result(walk, address, value);
  const Region *region = memory_region(&walk->memory, value);
  if (walk->level > 0 || !region ||
      (region->section && region->section->kind != SECTION_DATA &&
       !memory_is(&walk->memory, address, REGION_DERIVED)))
    return;
  if (region->kind != REGION_HEAP && memory_is(&walk->memory, address, REGION_STATIC) &&
      !is_in_scalar(&walk->memory, address))
    return;
  const Cargo cargo = walk_gather(walk, value);
  if (memory_is(&walk->memory, address, REGION_DERIVED) ? cargo_matters(&cargo) : cargo.has_code)
    walk_hand_over_privately(walk, thread, memory_root(&walk->memory, address), &cargo);
}

// Pointing a field at another variable is how a listener is set, not how a registry is built.
static bool could_construct(const Memory *memory, Value address, Value value) {
  if (!memory_is(memory, value, REGION_STATIC) || !memory_is(memory, address, REGION_STATIC) ||
      memory_root(memory, value).region == UNKNOWN_VALUE || is_in_scalar(memory, address))
    return true;
  return target_equal(memory_whole(memory, value), memory_whole(memory, address));
}

// From here on, a store into the allocation, or into a part of it, is a store into what holds it.
static void adopt(const Memory *memory, Region *region, Value root) {
  for (; region && region->root.region == UNKNOWN_VALUE && !region->arguments;
       region = memory_region(memory, (Value){.region = region->next_part}))
    region->root = root;
}

static void watch_store(Walk *walk, const Thread *thread, Value address, Value value,
                        unsigned size) {
  const Value root = memory_root(&walk->memory, address);
  if (root.region == UNKNOWN_VALUE)
    return;
  walk_note_access(walk, thread, address,
                   (Access){.writes = could_construct(&walk->memory, address, value)});
  if (walk->changed.region == UNKNOWN_VALUE && thread->guard.region == UNKNOWN_VALUE &&
      memory_is(&walk->memory, root, REGION_STATIC))
    walk->changed = root;
  Region *stored = memory_region(&walk->memory, value);
  if (value.region == NUMBER_VALUE && (walk->level > 1 || !spells_text(value, size)))
    return;
  if (!walk_is_shared(walk, thread, root))
    store_in_own_variable(walk, thread, address, value);
  else if (stored)
    store_pointer(walk, thread, address, value, size);
  else if (value.region == NUMBER_VALUE)
    store_characters(walk, thread, root, address);
  if (stored && (stored->kind == REGION_HEAP || stored->kind == REGION_DERIVED))
    adopt(&walk->memory, stored, root);
}

static bool is_flag(Value value) {
  return value_is_number(value) && (uint64_t)value.offset <= 1;
}

// The arms of a branch share one memory, and unoptimised code keeps its variables there. So a null
// does not wipe out the pointer that the other arm stored, and a flag that one arm sets is unknown.
static Value with_other_arms(Walk *walk, const Thread *thread, Value address, Value value,
                             unsigned size) {
  const Cell *cell = is_flag(value) ? memory_peek(&walk->memory, address) : NULL;
  if (!cell)
    return value;
  const bool from_other_arm = cell->time > thread->paused && cell->time <= thread->resumed;
  const Value old = memory_read(&walk->memory, address, size);
  if (size == CELL_SIZE)
    return from_other_arm && old.region >= FIRST_REGION ? old : value;
  const bool differs = is_flag(old) && old.offset != value.offset;
  return differs && (from_other_arm || (cell->time <= walk->contested && value.offset == 1))
             ? (Value){0}
             : value;
}

void walk_store(Walk *walk, const Thread *thread, Value address, Value value, unsigned size) {
  const Region *region = memory_region(&walk->memory, address);
  if (!region)
    return;
  if (region->kind == REGION_STACK && address.offset < walk->stack_low)
    walk->stack_low = address.offset & -CELL_SIZE;
  if (region->kind == REGION_ARGUMENT && address.offset >= 0 &&
      address.offset < 32 * (int64_t)CELL_SIZE)
    walk->written_cells[__builtin_ctz(region->arguments)] |= 1U << (address.offset / CELL_SIZE);
  watch_store(walk, thread, address, value, size);
  memory_store(&walk->memory, address,
               region->kind == REGION_STACK ? with_other_arms(walk, thread, address, value, size)
                                            : value,
               size);
}

static void finish_text(Walk *walk, Handover *handover) {
  const char *text = memory_text(&walk->memory, handover->late);
  if (text && strlen(text) > 2)
    cargo_add(walk->arena, &handover->cargo,
              (Item){.kind = ITEM_TEXT, .wording = wording_of(text) & 3, .text = text});
  handover->is_certain = false;
}

// A base class that registers its object does so before the object has its final vtable.
static void add_final_class(Walk *walk, Handover *handover) {
  if (walk->level > 0 || handover->cargo.has_text || !handover->objects.count)
    return;
  const Value first = memory_read(
      &walk->memory, memory_address_of(&walk->memory, handover->objects.items[0]), CELL_SIZE);
  const Cargo vtable = walk_gather(walk, first);
  if (vtable.items.count == 1 && vtable.has_code) {
    Cargo both = vtable;
    cargo_append(walk->arena, &both, &handover->cargo);
    handover->cargo = both;
  }
}

// Where several registrars link themselves into a list, a compiler stores only the last one in the
// head. The others are found along the list.
void walk_finish(Walk *walk) {
  PairMap seen = {0};
  VEC_EACH (handover, &walk->handovers)
    if (handover->late.region != UNKNOWN_VALUE)
      pair_map_add(walk->arena, &seen, handover->late.region, (uint64_t)handover->late.offset);
  for (size_t i = 0; i < walk->handovers.count; i++) {
    Handover *handover = &walk->handovers.items[i];
    if (handover->late_text) {
      finish_text(walk, handover);
    } else if (handover->late.region != UNKNOWN_VALUE) {
      handover->cargo = walk_gather(walk, handover->late);
      Handover next = *handover;
      next.late = handover->cargo.next_node;
      next.objects = (Targets){0};
      if (next.late.region != UNKNOWN_VALUE &&
          pair_map_add(walk->arena, &seen, next.late.region, (uint64_t)next.late.offset))
        VEC_PUSH(walk->arena, &walk->handovers, next);
    } else {
      add_final_class(walk, handover);
    }
  }
}
