// A probe: one walk whose arguments are regions of their own, so that where they end up can be
// seen.
#include "startup/effect.h"

#include "startup/walk.h"

enum {
  MOST_VARIABLES = 8,
  FARTHEST_REGISTRY = 4,
  FARTHEST_FROM_METHOD = 2,
  FARTHEST_GUESS = 1,
  MOST_READS = 48,
  MORE_STACK_CELLS = 13,
  WORTH_PROBING_AGAIN = 3 // levels nearer the top
};

// The last argument also stands for the rest of a struct that is passed on the stack.
static void make_arguments(Walk *walk, Thread *thread, const Abi *abi) {
  Value slot = value_plus(thread->registers[abi->stack], abi->stack_gap);
  for (unsigned i = 0; i < MAX_ARGUMENTS; i++) {
    const Value value = memory_add_region(&walk->memory, REGION_ARGUMENT);
    memory_region(&walk->memory, value)->arguments = (ArgumentSet)(1U << i);
    if (i < abi->register_count) {
      thread->registers[abi->arguments[i]] = value;
      thread->fresh |= 1U << abi->arguments[i];
      continue;
    }
    for (unsigned cell = 0; cell <= (i + 1 == MAX_ARGUMENTS ? MORE_STACK_CELLS : 0); cell++) {
      memory_store(&walk->memory, slot, value, CELL_SIZE);
      slot = value_plus(slot, CELL_SIZE);
    }
  }
}

static unsigned argument_of(const Region *region) {
  return (unsigned)__builtin_ctz(region->arguments);
}

static void note_handover(Walk *walk, const Handover *handover, Value root, Effect *effect) {
  const Region *region = memory_region(&walk->memory, root);
  const ArgumentSet arguments = handover->cargo.arguments;
  if (region->kind == REGION_ARGUMENT) {
    effect->flows[argument_of(region)] |= arguments & (ArgumentSet)~region->arguments;
    if (handover->is_certain)
      effect->certain_flows[argument_of(region)] |= arguments;
    return;
  }
  // Far enough down, every function keeps something somewhere: in a lock's graph, an arena, a log.
  if (handover->distance > (handover->is_certain ? FARTHEST_REGISTRY : FARTHEST_GUESS))
    return;
  if (!arguments) {
    effect->registers |= handover->cargo.has_text && handover->guard.region == UNKNOWN_VALUE;
    return;
  }
  if (!effect->kept || handover->distance < effect->distance)
    effect->distance = handover->distance;
  effect->kept |= arguments;
  effect->is_certain |= handover->is_certain;
  if (effect->kept_in.count < MOST_VARIABLES)
    targets_add_once(walk->walker->arena, &effect->kept_in, memory_whole(&walk->memory, root));
}

static void note_result(Walk *walk, Value result, Effect *effect) {
  const Memory *memory = &walk->memory;
  const Region *region = memory_region(memory, result);
  if (!region)
    return;
  const Value root = memory_root(memory, result);
  const Region *root_region = memory_region(memory, root);
  effect->result_holds = walk_gather(walk, result).arguments;
  effect->result_offset = result.offset;
  if (root_region && root_region->kind == REGION_ARGUMENT) {
    effect->result = region == root_region ? RESULT_ARGUMENT : RESULT_INSIDE_ARGUMENT;
    effect->result_argument = argument_of(root_region);
  } else if (region->kind == REGION_STATIC || region->kind == REGION_EXTERNAL) {
    effect->result = RESULT_ADDRESS;
    effect->result_target = memory_target(memory, result);
  } else if (root_region) {
    effect->result = RESULT_INSIDE_VARIABLE;
    effect->result_target = memory_target(memory, root);
  } else if (region->kind == REGION_HEAP && effect->kept & effect->result_holds) {
    effect->result = RESULT_INSIDE_VARIABLE; // the entry that it has just added
    effect->result_target = effect->kept_in.items[0];
  }
}

// Beside something that is surely kept, a doubtful copy counts only if it goes to the same place.
static bool is_credible(Walk *walk, const Effect *effect, Value root) {
  return !effect->is_certain || memory_is(&walk->memory, root, REGION_ARGUMENT) ||
         targets_contain(&effect->kept_in, memory_whole(&walk->memory, root));
}

// What was seen to be kept comes first, so that it names the registry.
static Effect *sum_up(Walk *walk, Value result) {
  Effect *effect = ARENA_NEW(walk->walker->arena, Effect);
  for (unsigned pass = 0; pass < 2; pass++)
    VEC_EACH (handover, &walk->handovers)
      VEC_EACH (root, &handover->roots)
        if (handover->is_certain == (pass == 0) && (pass == 0 || is_credible(walk, effect, *root)))
          note_handover(walk, handover, *root, effect);
  VEC_EACH (access, &walk->accesses)
    if (!access->writes && effect->reads.count < MOST_READS)
      VEC_PUSH(walk->walker->arena, &effect->reads, *access);
  if (walk->changed.region != UNKNOWN_VALUE)
    effect->changes = memory_whole(&walk->memory, walk->changed);
  // A method that fills its own object, and is also a long way from some variable, is a builder's.
  if (effect->distance > FARTHEST_FROM_METHOD && effect->flows[0]) {
    effect->kept = 0;
    effect->kept_in.count = 0;
  }
  note_result(walk, result, effect);
  memcpy(effect->written_cells, walk->written_cells, sizeof effect->written_cells);
  effect->read = walk->read_arguments;
  effect->called = walk->called_arguments;
  effect->level = walk->level;
  effect->is_complete = !walk->incomplete;
  return effect;
}

// Recurs through the walk, at most DEEPEST_PROBE times.
const Effect *walker_effect(Walker *walker, Callee *callee, unsigned level) {
  const Effect *known = callee->effect;
  if (known && (known->is_complete || known->level < level + WORTH_PROBING_AGAIN))
    return known;
  if (level > DEEPEST_PROBE || callee->is_active || !walker_routine(walker, callee))
    return known;
  Walk walk;
  Thread thread;
  walk_start(&walk, walker, callee, level, &thread);
  make_arguments(&walk, &thread, callee->routine->abi);
  walk_run(&walk, callee, &thread, false);
  walk_finish(&walk);
  callee->effect =
      sum_up(&walk, memory_settle(&walk.memory, thread.registers[callee->routine->abi->result]));
  return callee->effect;
}
