// What a walk does at a call: model it, step into it, or apply its effect.
#include "startup/effect.h"
#include "startup/message.h"
#include "startup/walk.h"

enum {
  DEEPEST_CALL = 24,
  OFTEN = 24,
  TINY_FUNCTION = 48,
  SMALL_FUNCTION = 160,
  LARGE_STANDARD_FUNCTION = 700,
  LARGEST_ACCESSOR = 1500,
  DEEPEST_ACCESSOR = 3
};

static const Abi *abi_of(const Walk *walk) {
  return walk->frame->callee->routine->abi;
}

// Nothing says how many arguments there are: they are the registers, from the first on, that were
// set since the last call.
static void collect_arguments(Walk *walk, const Thread *thread, Arguments *arguments) {
  const Abi *abi = abi_of(walk);
  Memory *memory = &walk->memory;
  arguments->present = arguments->gathered = 0;
  bool unbroken = true;
  for (unsigned i = 0; i < MAX_ARGUMENTS; i++) {
    Value value = {0};
    if (i < abi->register_count) {
      value = memory_settle(memory, thread->registers[abi->arguments[i]]);
      const bool fresh = thread->fresh >> abi->arguments[i] & 1;
      unbroken &= fresh;
      if (abi->last_is_result && i + 1 == abi->register_count)
        unbroken = fresh && (memory_is(memory, value, REGION_STACK) ||
                             memory_is(memory, value, REGION_ARGUMENT));
    } else if (unbroken) {
      const Value slot =
          value_plus(thread->registers[abi->stack],
                     abi->stack_gap + CELL_SIZE * (int64_t)(i - abi->register_count));
      const Cell *cell = memory_region(memory, slot) ? memory_peek(memory, slot) : NULL;
      unbroken = cell && cell->time > thread->call_time;
      value = unbroken ? cell->value : value;
    }
    arguments->values[i] = value;
    if (unbroken)
      arguments->present |= (ArgumentSet)(1U << i);
  }
}

static Cargo gather_argument(Walk *walk, const Arguments *arguments, unsigned index,
                             bool in_outline) {
  if (!(arguments->present >> index & 1))
    return (Cargo){0};
  const bool counted =
      arguments->present >> (index + 1) & 1 && value_is_number(arguments->values[index + 1]);
  const Gathering gathering = {.memory = &walk->memory,
                               .home = walk->home,
                               .siblings = arguments->values,
                               .sibling_count =
                                   (size_t)__builtin_ctz(~(unsigned)arguments->present),
                               .horizon = walk->horizon,
                               .count = counted ? (uint64_t)arguments->values[index + 1].offset : 0,
                               .argument = (uint8_t)index,
                               .in_outline = in_outline};
  return cargo_gather(&gathering, arguments->values[index]);
}

const Cargo *walk_argument_cargo(Walk *walk, Arguments *arguments, unsigned index) {
  if (!(arguments->gathered >> index & 1)) {
    arguments->gathered |= (ArgumentSet)(1U << index);
    arguments->cargo[index] = gather_argument(walk, arguments, index, walk->level > 0);
    walk->steps += arguments->cargo[index].items.count;
  }
  return &arguments->cargo[index];
}

Cargo walk_cargo_of(Walk *walk, Arguments *arguments, ArgumentSet set) {
  Cargo cargo = {0};
  for (unsigned i = 0; i < MAX_ARGUMENTS; i++)
    if (set >> i & 1)
      cargo_append(walk->arena, &cargo, walk_argument_cargo(walk, arguments, i));
  return cargo;
}

void walk_pour(Walk *walk, const Thread *thread, Value address, const Cargo *cargo) {
  Memory *memory = &walk->memory;
  const Value root = memory_root(memory, address);
  if (!memory_region(memory, address) || !cargo_matters(cargo))
    return;
  if (walk_is_shared(walk, thread, root)) {
    Handover *handover = walk_hand_over(walk, thread, root, cargo);
    handover->is_store = true;
    handover->continues = memory_region(memory, address)->is_entry;
    return;
  }
  walk_hand_over_privately(walk, thread, root, cargo);
  const Cargo *carried = cargo_condense(walk->arena, cargo, 0, memory->clock);
  if (!memory_peek(memory, address))
    walk_store(walk, thread, address, (Value){0}, 1);
  memory_cell(memory, address)->carried = carried;
}

// What the arguments amount to, for choosing how to treat the call.
typedef struct Load {
  bool has_text;    // in a probe: anything of its own arguments
  bool meets_state; // one of them points into shared state, and another has cargo
  bool matters;
} Load;

static Load weigh(Walk *walk, const Thread *thread, Arguments *arguments) {
  Load load = {0};
  ArgumentSet state = 0;
  ArgumentSet laden = 0;
  for (unsigned i = 0; i < MAX_ARGUMENTS; i++) {
    if (!(arguments->present >> i & 1) || !memory_region(&walk->memory, arguments->values[i]))
      continue;
    if (!state && walk_is_shared(walk, thread, memory_root(&walk->memory, arguments->values[i]))) {
      state = (ArgumentSet)(1U << i);
      continue;
    }
    if (load.has_text && laden)
      continue;
    const Cargo cargo = walk->level ? *walk_argument_cargo(walk, arguments, i)
                                    : gather_argument(walk, arguments, i, true);
    load.has_text |= walk->level ? cargo.arguments != 0 : cargo.has_text;
    if (cargo_matters(&cargo))
      laden |= (ArgumentSet)(1U << i);
  }
  load.meets_state = state && laden;
  load.matters = laden || (state && walk->level);
  return load;
}

static bool can_enter(Walk *walk, Callee *callee) {
  if (!callee->target.object || callee->is_active || walk->frame->depth >= DEEPEST_CALL)
    return false;
  return (!walk_is_tiring(walk) || walk_is_in_body(walk)) && walker_routine(walk->walker, callee);
}

// Stepping in is exact, and finds names that the callee adds. An effect is quick, and makes the
// function that a library exports the place where a registration is counted.
static bool should_enter(const Walk *walk, const Thread *thread, const Callee *callee, Load load) {
  const Object *object = callee->target.object;
  if (object != walk->frame->callee->target.object &&
      !(callee->is_vague && walk->level == 0 && !load.has_text))
    return false;
  // In a library of thousands of registrations, what each of them calls is worth summing up.
  if (object->kind != OBJECT_RELOCATABLE && callee->entries > OFTEN && callee->size > TINY_FUNCTION)
    return false;
  if (walk->level > 0 || callee->is_standard) {
    if (callee->size <= SMALL_FUNCTION)
      return true;
    return walk->level == 0 && callee->size <= LARGE_STANDARD_FUNCTION && !load.meets_state;
  }
  if (!callee->is_exported)
    return true;
  const bool in_accessor = thread->guard.region != UNKNOWN_VALUE && walk->frame->depth > 1;
  return !load.has_text && object->kind == OBJECT_RELOCATABLE && !in_accessor;
}

static bool should_probe(const Walk *walk, const Thread *thread, const Callee *callee, Load load) {
  if (load.matters)
    return true;
  // With nothing to hand over, it can only matter by returning a registry or registering by itself.
  if (walk->level == 0)
    return true;
  return thread->guard.region == UNKNOWN_VALUE && walk->level <= DEEPEST_ACCESSOR &&
         callee->size <= LARGEST_ACCESSOR;
}

static bool comes_from(const Walk *walk, const Arguments *arguments, Value result) {
  const Value root = memory_root(&walk->memory, result);
  for (unsigned i = 0; i < MAX_ARGUMENTS; i++)
    if (arguments->present >> i & 1 &&
        memory_root(&walk->memory, arguments->values[i]).region == root.region)
      return true;
  return false;
}

static void enter(Walk *walk, Thread *thread, Callee *callee, const Arguments *arguments,
                  Load load) {
  if (walk->level == 0) {
    VEC_PUSH(walk->arena, &walk->entered, callee->target);
    callee->entries++;
  }
  walk_run(walk, callee, thread, load.has_text && walk->level == 0);
  const Value result = thread->registers[abi_of(walk)->result];
  // What is left in the result register need not be a result; an accessor takes no cargo.
  if (!load.matters && !comes_from(walk, arguments, result))
    walk_note_chosen(walk, result);
}

// A function that is given a callback runs it, with its own object as the likeliest argument.
static void run_callbacks(Walk *walk, Thread *thread, const Arguments *arguments,
                          ArgumentSet called) {
  for (unsigned i = 0; i < MAX_ARGUMENTS; i++) {
    if (!((called & arguments->present) >> i & 1) || walk->frame->depth >= DEEPEST_CALL)
      continue;
    const Region *region = memory_region(&walk->memory, arguments->values[i]);
    if (region && region->kind == REGION_ARGUMENT)
      walk->called_arguments |= region->arguments;
    if (!region || region->kind != REGION_STATIC || region->base.object != walk->home)
      continue;
    Callee *callback =
        walker_callee(walk->walker, memory_target(&walk->memory, arguments->values[i]));
    if (walk->level > 0 || !can_enter(walk, callback))
      continue;
    const Register first = abi_of(walk)->arguments[0];
    thread->registers[first] = i == 0 ? (Value){0} : arguments->values[0];
    thread->fresh = 1U << first;
    enter(walk, thread, callback, arguments, (Load){.matters = true});
  }
}

// For a call that was not stepped into.
static void set_result(const Walk *walk, Thread *thread, Value result) {
  thread->registers[FIRST_VECTOR] = thread->registers[abi_of(walk)->second_result] = (Value){0};
  thread->registers[abi_of(walk)->result] = result;
}

// A large struct is passed by value on the stack, however few registers are in use. It is taken for
// an object there, if the callee keeps some of it and nothing else that could be registered.
static void collect_struct(Walk *walk, const Thread *thread, Arguments *arguments,
                           ArgumentSet used) {
  const Abi *abi = abi_of(walk);
  const ArgumentSet on_stack = (ArgumentSet)(used >> abi->register_count << abi->register_count);
  const Value start = value_plus(thread->registers[abi->stack], abi->stack_gap);
  if (!on_stack || on_stack & arguments->present || !memory_is(&walk->memory, start, REGION_STACK))
    return;
  const Cell *first = memory_peek(&walk->memory, start);
  if (!first || first->time <= thread->call_time)
    return;
  const Cargo others = walk_cargo_of(walk, arguments, used & arguments->present);
  if (others.has_text || others.has_code)
    return;
  const Cargo fields = walk_gather(walk, start);
  if (!fields.has_text && !fields.has_code && !fields.arguments)
    return;
  arguments->values[__builtin_ctz(on_stack)] = start;
  arguments->present |= on_stack & (ArgumentSet)-on_stack;
}

static void call_by_effect(Walk *walk, Thread *thread, Callee *callee, Arguments *arguments,
                           Load load) {
  const Effect *effect = walker_effect(walk->walker, callee, walk->level + 1);
  if (effect && effect->registers && walk->level == 0 && !load.has_text &&
      can_enter(walk, callee)) {
    enter(walk, thread, callee, arguments, load);
    return;
  }
  if (effect)
    collect_struct(walk, thread, arguments, effect->kept | effect->flows[0]);
  const Value result = walk_apply(walk, thread, callee, arguments, effect);
  if (effect)
    run_callbacks(walk, thread, arguments, effect->called);
  set_result(walk, thread, result);
}

static void call_known(Walk *walk, Thread *thread, Callee *callee, Arguments *arguments) {
  if (callee->role != ROLE_NONE || (callee->target.in_runtime && !callee->is_standard)) {
    set_result(walk, thread, walk_model(walk, thread, callee->role, arguments));
    return;
  }
  // The destructor of a temporary does nothing of interest, unless it is what hands that over.
  if (callee->is_destructor && (walk->level > 0 || callee->is_standard)) {
    set_result(walk, thread, (Value){0});
    return;
  }
  const Load load = weigh(walk, thread, arguments);
  if (should_enter(walk, thread, callee, load) && can_enter(walk, callee))
    enter(walk, thread, callee, arguments, load);
  else if (should_probe(walk, thread, callee, load))
    call_by_effect(walk, thread, callee, arguments, load);
  else // it may well be an allocator
    set_result(walk, thread, memory_add_region(&walk->memory, REGION_DERIVED));
}

static Callee *callee_at(Walk *walk, Value function) {
  function = memory_settle(&walk->memory, function);
  const Region *region = memory_region(&walk->memory, function);
  if (region && region->kind == REGION_ARGUMENT)
    walk->called_arguments |= region->arguments;
  if (!region || (region->kind != REGION_STATIC && region->kind != REGION_EXTERNAL))
    return NULL;
  return walker_callee(walk->walker, memory_target(&walk->memory, function));
}

// Registers that the callee may change are left as they are: no compiler reads them afterwards,
// unless it knows that this callee leaves them alone.
void walk_call(Walk *walk, Thread *thread, Value function) {
  const Abi *abi = abi_of(walk);
  Callee *callee = callee_at(walk, function);
  if (callee && callee->role == ROLE_STACK_PROBE)
    return;
  walk_note_ground(walk);
  const Message message = message_resolve(walk, thread, callee);
  Arguments arguments;
  collect_arguments(walk, thread, &arguments);
  if (message.returns_receiver)
    set_result(walk, thread, arguments.values[0]);
  else if (message.callee)
    call_known(walk, thread, message.callee, &arguments);
  else
    set_result(walk, thread, walk_apply(walk, thread, NULL, &arguments, NULL));
  thread->compared[0] = (Value){0};
  thread->fresh = 1U << abi->result;
  thread->call_time = walk->memory.clock;
}
