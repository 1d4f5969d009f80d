// Applying a function's effect to the arguments of one call.
#include "startup/effect.h"
#include "startup/walk.h"

enum {
  ALL_ARGUMENTS = (1 << MAX_ARGUMENTS) - 1,
  ALL_BUT_OBJECT = ALL_ARGUMENTS & ~1,
  GUESSED_CELLS = 0xf
};

typedef struct Call {
  Walk *walk;
  const Thread *thread;
  const Callee *callee; // NULL for a call through an unknown pointer
  Arguments *arguments;
  const Effect *effect;
  bool is_guessed; // the effect is what calls usually do
} Call;

static const char *name_of(const Call *call) {
  return call->callee ? call->callee->target.name : NULL;
}

static bool constructs(const Call *call) {
  return call->callee && call->callee->is_constructor;
}

// A function whose code is out of reach is taken to be a method: its object receives the rest.
static const Effect *guess_effect(const Call *call) {
  static const Effect of_constant_method = {.result_holds = ALL_ARGUMENTS, .read = ALL_ARGUMENTS};
  static const Effect of_method = {
      .result_holds = ALL_ARGUMENTS, .read = ALL_ARGUMENTS, .flows = {ALL_BUT_OBJECT}};
  static const Effect of_constructor = {.result_holds = ALL_ARGUMENTS,
                                        .read = ALL_BUT_OBJECT,
                                        .flows = {ALL_BUT_OBJECT},
                                        .written_cells = {GUESSED_CELLS}};
  if (name_of(call) && str_starts_with(name_of(call), "_ZNK"))
    return &of_constant_method;
  return constructs(call) ? &of_constructor : &of_method;
}

// A number may select a slot, or be stored in a narrow field, without being seen to be kept. It
// still tells a kernel for one device from that for another.
static Cargo cargo_with_numbers(const Call *call, ArgumentSet set) {
  for (unsigned i = 0; i < MAX_ARGUMENTS && call->walk->level == 0; i++)
    if (value_is_number(call->arguments->values[i]))
      set |= (ArgumentSet)(1U << i);
  return walk_cargo_of(call->walk, call->arguments, set & call->arguments->present);
}

// Two chains of calls with the same constants differ by the functions that they went through.
static Cargo *passed_on(const Call *call, ArgumentSet set) {
  Walk *walk = call->walk;
  Cargo cargo = cargo_with_numbers(call, set);
  cargo.partial |= !name_of(call);
  return cargo_condense(walk->arena, &cargo, call->callee ? call->callee->name_hash : 0,
                        walk->memory.clock);
}

static Handover *hand_over(const Call *call, Value root, ArgumentSet set) {
  Walk *walk = call->walk;
  const Cargo cargo = cargo_with_numbers(call, set);
  if (!cargo_matters(&cargo) || root.region == UNKNOWN_VALUE)
    return NULL;
  Handover *handover = walk_hand_over(walk, call->thread, root, &cargo);
  handover->is_certain = !call->is_guessed;
  if (name_of(call) && !call->callee->is_standard)
    handover->receiver = call->callee->target;
  for (unsigned i = 0; i < MAX_ARGUMENTS && walk->level == 0; i++) {
    const Value own = memory_root(&walk->memory, call->arguments->values[i]);
    if (call->arguments->present >> i & 1 && memory_is(&walk->memory, own, REGION_STATIC) &&
        ((set >> i & 1) || i == 0) && !walk_is_shared(walk, call->thread, own))
      targets_add_once(walk->arena, &handover->objects, memory_whole(&walk->memory, own));
  }
  return handover;
}

// An object that is kept holds whatever flows into it.
static ArgumentSet with_inflows(const Effect *effect, ArgumentSet set) {
  ArgumentSet all = set;
  for (unsigned i = 0; i < MAX_ARGUMENTS; i++)
    if (set >> i & 1)
      all |= effect->flows[i];
  return all;
}

// A registry that keeps a factory, and only reads its name, has hashed that or changed its case.
static ArgumentSet name_read_beside(const Call *call, ArgumentSet kept) {
  Walk *walk = call->walk;
  const ArgumentSet read = call->effect->read & call->arguments->present & (ArgumentSet)~kept;
  if (!read || walk->level > 0)
    return 0;
  const Cargo cargo = walk_cargo_of(walk, call->arguments, kept & call->arguments->present);
  for (unsigned i = 0; i < MAX_ARGUMENTS && cargo.has_code && !cargo.has_text; i++) {
    const Cargo *name = read >> i & 1 ? walk_argument_cargo(walk, call->arguments, i) : NULL;
    if (name && name->items.count && item_is_plain_name(&name->items.items[0]))
      return (ArgumentSet)(1U << i);
  }
  return 0;
}

static void apply_kept(const Call *call) {
  const Effect *effect = call->effect;
  Memory *memory = &call->walk->memory;
  if (!effect->kept_in.count)
    return;
  const ArgumentSet kept = with_inflows(effect, effect->kept);
  const ArgumentSet name = name_read_beside(call, kept);
  Handover *handover =
      hand_over(call, memory_address_of(memory, effect->kept_in.items[0]), kept | name);
  if (!handover)
    return;
  handover->cargo.partial |= name != 0; // it may be a mere label, which others can share
  handover->is_certain = effect->is_certain;
  handover->distance = effect->distance + 1;
  for (size_t i = 1; i < effect->kept_in.count; i++)
    VEC_PUSH(memory->arena, &handover->roots, memory_address_of(memory, effect->kept_in.items[i]));
}

// The callee's code is not at hand: a stub, or a library that is not among the files. A factory
// with a name, or a registrar object, is given to such a function for no other reason.
static void apply_unseen(const Call *call) {
  Walk *walk = call->walk;
  const Cargo cargo = walk_cargo_of(walk, call->arguments, call->arguments->present);
  const bool likely =
      cargo.has_text ? cargo.has_code || cargo.has_own_data : cargo.has_code && cargo.has_own_data;
  // A wrapper passes on what it was given; deeper down it is as likely a lock or an allocator.
  const bool passes_on = walk->level == 1 && (cargo.arguments & (cargo.arguments - 1));
  if ((likely && walk->level == 0) || passes_on)
    hand_over(call, memory_address_of(&walk->memory, call->callee->target), ALL_ARGUMENTS);
}

// A name and a factory went into a function that changes a variable, or that could not be followed
// to its end, and nothing was seen to keep them. More likely than not, the probe lost track.
static void apply_lost(const Call *call) {
  const Effect *effect = call->effect;
  Target variable = effect->changes;
  if (!variable.object && !effect->is_complete && effect->reads.count)
    variable = target_whole(effect->reads.items[0].target);
  if (!variable.object || call->walk->level > 0 || effect->flows[0] || call->callee->is_standard)
    return;
  const Cargo cargo = walk_cargo_of(call->walk, call->arguments, call->arguments->present);
  Handover *handover =
      cargo.has_text && cargo.has_code
          ? hand_over(call, memory_address_of(&call->walk->memory, variable), ALL_ARGUMENTS)
          : NULL;
  if (handover)
    handover->is_certain = false;
}

static Cargo *joined(Arena *arena, const Cargo *old, const Cargo *more) {
  Cargo both = {.root = old->root};
  cargo_append(arena, &both, old);
  const size_t first = both.items.count;
  cargo_append(arena, &both, more);
  // The name that came first stays, as long as the new one is no better.
  for (size_t i = first; first && i < both.items.count; i++)
    both.items.items[i].argument = UINT8_MAX;
  return cargo_condense(arena, &both, 0, 0);
}

static void overwrite_cells(const Call *call, unsigned index, const Cargo *cargo) {
  Walk *walk = call->walk;
  const uint32_t written = call->effect->written_cells[index];
  const bool is_new = index == 0 && constructs(call);
  const bool adds = !is_new && call->effect->read >> index & 1;
  const Value object = call->arguments->values[index];
  // The last object in this place may have left a name between the fields that are now set.
  if (is_new && written && memory_is(&walk->memory, object, REGION_STACK))
    memory_erase(&walk->memory, object,
                 value_plus(object, CELL_SIZE * (int64_t)(32 - __builtin_clz(written))).offset);
  const Cargo *old = NULL;
  const Cargo *both = NULL;
  for (uint32_t cells = written ? written : 1; cells; cells &= cells - 1) {
    const Value address = value_plus(object, CELL_SIZE * (int64_t)__builtin_ctz(cells));
    const Cargo *before = adds ? memory_cell(&walk->memory, address)->carried : NULL;
    if (before && cargo && before != old)
      both = joined(walk->arena, old = before, cargo);
    if (written) {
      walk_note_access(walk, call->thread, address,
                       (Access){.writes = is_new || (!adds && call->effect->is_complete &&
                                                     !(cargo && cargo->has_own_data))});
      const bool awaited = walk->awaits_result;
      walk->awaits_result = false;
      walk_store(walk, call->thread, address, (Value){0}, CELL_SIZE);
      walk->awaits_result = awaited;
    }
    memory_cell(&walk->memory, address)->carried = before && cargo ? both : cargo ? cargo : before;
  }
}

// A lock guard or an iterator is filled from one pointer, and leads to the same state.
static Value sole_root(const Call *call, ArgumentSet set) {
  if (set == 0 || (set & (set - 1)) != 0)
    return (Value){0};
  const unsigned index = (unsigned)__builtin_ctz(set);
  const Value root = memory_root(&call->walk->memory, call->arguments->values[index]);
  return root.region != UNKNOWN_VALUE
             ? root
             : walk_argument_cargo(call->walk, call->arguments, index)->root;
}

static void apply_flow(const Call *call, unsigned index) {
  Walk *walk = call->walk;
  const Value object = call->arguments->values[index];
  const Region *region = memory_region(&walk->memory, object);
  const ArgumentSet set = call->effect->flows[index] & call->arguments->present;
  if (!region || (region->section && region->section->kind != SECTION_DATA))
    return;
  if (call->effect->read >> index & 1 && !call->is_guessed) {
    walk_note_access(walk, call->thread, object, (Access){.whole = true});
    walk->read_arguments |= region->kind == REGION_ARGUMENT ? region->arguments : 0;
  } else if (constructs(call) && index == 0) {
    walk_note_access(walk, call->thread, object, (Access){.writes = true, .whole = true});
  }
  if (!set && !call->effect->written_cells[index])
    return;
  Value root = memory_root(&walk->memory, object);
  if (set && root.region == UNKNOWN_VALUE && !call->effect->written_cells[index] &&
      !call->is_guessed)
    root = walk_argument_cargo(walk, call->arguments, index)->root;
  const bool shared = walk_is_shared(walk, call->thread, root);
  Handover *handover = shared ? hand_over(call, root, set) : NULL;
  if (handover) {
    handover->continues = region->is_entry;
    handover->is_certain = (call->effect->certain_flows[index] & set) != 0;
  }
  Cargo *cargo = set && !shared ? passed_on(call, set) : NULL;
  if (cargo && call->callee && call->callee->is_standard && !constructs(call))
    walk_hand_over_privately(walk, call->thread, root, cargo);
  if (cargo && !call->is_guessed)
    cargo->root = sole_root(call, set);
  overwrite_cells(call, index, cargo);
}

static Value result_of(const Call *call) {
  const Effect *effect = call->effect;
  Memory *memory = &call->walk->memory;
  const Value argument = call->arguments->values[effect->result_argument];
  if (effect->result == RESULT_ARGUMENT)
    return memory_region(memory, argument) ? value_plus(argument, effect->result_offset)
                                           : (Value){0};
  if (effect->result == RESULT_ADDRESS)
    return memory_address_of(memory, effect->result_target);
  const Cargo *carried = passed_on(call, effect->result_holds);
  Value root = {0};
  if (effect->result == RESULT_INSIDE_VARIABLE)
    root = memory_address_of(memory, effect->result_target);
  else if (effect->result == RESULT_INSIDE_ARGUMENT)
    root = sole_root(call, (ArgumentSet)(1U << effect->result_argument));
  else if (call->is_guessed && call->arguments->present & 1)
    root = memory_root(memory, call->arguments->values[0]);
  const Value result = memory_add_region(memory, REGION_DERIVED);
  memory_region(memory, result)->root = root;
  memory_region(memory, result)->carried = carried;
  return result;
}

static void note_variables(const Call *call) {
  Walk *walk = call->walk;
  if (walk->changed.region == UNKNOWN_VALUE && call->thread->guard.region == UNKNOWN_VALUE &&
      call->effect->changes.object)
    walk->changed = memory_address_of(&walk->memory, call->effect->changes);
  if (!call->effect->reads.count ||
      !pair_map_add(walk->arena, &walk->applied, (uintptr_t)call->effect, 0))
    return;
  VEC_EACH (read, &call->effect->reads)
    walk_note_access(walk, call->thread, memory_address_of(&walk->memory, read->target), *read);
}

static ArgumentSet arguments_used(const Effect *effect) {
  ArgumentSet used = effect->kept | (effect->result == RESULT_ARGUMENT ? 0 : effect->result_holds);
  for (unsigned i = 0; i < MAX_ARGUMENTS; i++)
    used |= effect->flows[i];
  return used;
}

Value walk_apply(Walk *walk, Thread *thread, Callee *callee, Arguments *arguments,
                 const Effect *effect) {
  Call call = {walk, thread, callee, arguments, effect, effect == NULL};
  call.effect = effect ? effect : guess_effect(&call);
  const size_t handovers = walk->handovers.count;
  // Cargo is gathered before anything is overwritten.
  const ArgumentSet used = arguments->present & arguments_used(call.effect);
  for (unsigned i = 0; i < MAX_ARGUMENTS; i++)
    if (used >> i & 1)
      walk_argument_cargo(walk, arguments, i);
  walk->awaits_result &= callee && callee->is_destructor;
  note_variables(&call);
  apply_kept(&call);
  for (unsigned i = 0; i < MAX_ARGUMENTS; i++)
    if (arguments->present >> i & 1)
      apply_flow(&call, i);
  const bool unseen = callee && !callee->target.object;
  if (walk->handovers.count == handovers && unseen && !callee->target.in_runtime && name_of(&call))
    apply_unseen(&call);
  else if (walk->handovers.count == handovers && effect)
    apply_lost(&call);
  if (walk->level > 0 && !unseen && !call.effect->is_complete &&
      walk_cargo_of(walk, arguments, arguments->present).arguments)
    walk->incomplete = true;
  const Value result = result_of(&call);
  if (effect && effect->result >= RESULT_ADDRESS)
    walk_note_chosen(walk, result);
  if (walk->handovers.count > handovers) {
    walk->horizon = walk->memory.clock;
    if (call.effect->result != RESULT_ARGUMENT && !call.is_guessed &&
        memory_is(&walk->memory, result, REGION_DERIVED))
      memory_region(&walk->memory, result)->is_entry = true;
  }
  return result;
}
