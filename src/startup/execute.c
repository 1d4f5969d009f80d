// Control flow of a walk. Threads wait at blocks; the one at the earliest block runs next, and two
// that meet become one. A loop is repeated only while its test can be decided.
#include "startup/walk.h"

enum {
  // Steps without a new name, after which a walk stops entering functions; and without new ground
  // either, after which it stops.
  TIRING_STEPS = 40000,
  SPENT_STEPS = 400000,
  TIRING_PROBE_STEPS = 6000,
  SPENT_PROBE_STEPS = 30000,
  MOST_STEPS = 50000000,
  CELLS_A_STEP = 4,
  DEEPEST_GUARD = 16,
  IDLE_LAPS = 300,
  MOST_LAPS = 20000,
  STACK_TOP = 1 << 30
};

// One run of one routine.
typedef struct Activation {
  Walk *walk;
  const Routine *routine;
  Thread *waiting; // by block
  Thread *returned;
  bool *decided; // by block: its branch went one way for sure, the last time
  Value entry_stack;
  unsigned laps;
  unsigned idle_laps;
  uint64_t lap_progress;
} Activation;

bool walk_is_tiring(const Walk *walk) {
  return walk->steps - walk->progress_steps > (walk->level ? TIRING_PROBE_STEPS : TIRING_STEPS);
}

static bool is_spent(const Walk *walk) {
  const uint64_t since =
      walk->ground_steps > walk->progress_steps ? walk->ground_steps : walk->progress_steps;
  return walk->steps - since > (walk->level ? SPENT_PROBE_STEPS : SPENT_STEPS) ||
         walk->steps > MOST_STEPS;
}

bool walk_is_in_body(const Walk *walk) {
  return walk->level == 0 && walk->frame->depth < 2;
}

// An initializer that fills a large table names nothing for long, but it is not going in circles.
void walk_note_ground(Walk *walk) {
  if (walk_is_tiring(walk) && walk_is_in_body(walk) &&
      pair_map_add(walk->arena, &walk->ground, (uintptr_t)walk->frame->callee, walk->frame->at))
    walk->ground_steps = walk->steps;
}

static Thread *copy_thread(Walk *walk, const Thread *original) {
  Thread *thread = walk->spare_threads;
  if (thread)
    walk->spare_threads = thread->next;
  else
    thread = ARENA_NEW(walk->arena, Thread);
  *thread = *original;
  return thread;
}

static void release_thread(Walk *walk, Thread *thread) {
  thread->next = walk->spare_threads;
  walk->spare_threads = thread;
}

static bool same_value(Value a, Value b) {
  return a.region == b.region && a.offset == b.offset;
}

void walk_enter_guard(Walk *walk, Thread *thread, Value guard) {
  const InnerGuard *outer = thread->inner_guards;
  const unsigned depth = outer ? outer->depth + 1 : 1;
  if (thread->guard.region == UNKNOWN_VALUE) {
    thread->guard = guard;
  } else if (!same_value(outer ? outer->guard : thread->guard, guard) && depth < DEEPEST_GUARD) {
    InnerGuard *inner = ARENA_NEW(walk->arena, InnerGuard);
    *inner = (InnerGuard){guard, depth, outer};
    thread->inner_guards = inner;
  }
}

static const InnerGuard *common_guards(const InnerGuard *a, const InnerGuard *b) {
  while (a && b && a != b) {
    if (a->depth > b->depth)
      a = a->outer;
    else
      b = b->outer;
  }
  return a == b ? a : NULL;
}

static void merge_threads(Walk *walk, Thread *into, Thread *other) {
  for (size_t i = 0; i < REGISTER_ADDRESS; i++)
    if (!same_value(into->registers[i], other->registers[i]))
      into->registers[i] = walk_merge(walk, into->registers[i], other->registers[i]);
  if (!same_value(into->compared[0], other->compared[0]) ||
      !same_value(into->compared[1], other->compared[1]))
    into->compared[0] = (Value){0};
  if (!same_value(into->guard, other->guard))
    into->guard = (Value){0};
  into->inner_guards = common_guards(into->inner_guards, other->inner_guards);
  into->paused = into->resumed = NO_INDEX;
  into->fresh |= other->fresh;
  into->decided &= other->decided;
  if (other->blind_until > into->blind_until)
    into->blind_until = other->blind_until;
  release_thread(walk, other);
}

static void wait_at(Activation *run, Thread *thread, uint32_t block) {
  Thread **place = &run->waiting;
  for (; *place && (*place)->block < block; run->walk->steps++)
    place = &(*place)->next;
  if (*place && (*place)->block == block) {
    merge_threads(run->walk, *place, thread);
    return;
  }
  thread->paused = run->walk->memory.clock;
  thread->block = block;
  thread->next = *place;
  *place = thread;
}

static bool may_lap(Activation *run, const Thread *thread, uint32_t head) {
  if (run->lap_progress != run->walk->progress_steps)
    run->idle_laps = 0;
  run->lap_progress = run->walk->progress_steps;
  return (thread->decided || run->decided[head]) && ++run->laps < MOST_LAPS &&
         ++run->idle_laps < IDLE_LAPS && !walk_is_tiring(run->walk);
}

// A loop that cannot go on may have decided, for sure, not to leave. One more lap without
// deciding anything takes every exit.
static void go_back(Activation *run, Thread *thread, uint32_t head) {
  bool any_decided = false;
  for (uint32_t block = head; block <= thread->block && !any_decided; block++)
    any_decided = run->decided[block];
  if (!any_decided || thread->block < thread->blind_until) {
    release_thread(run->walk, thread);
    return;
  }
  if (!may_lap(run, thread, head)) {
    thread->blind_until = thread->block + 1;
    run->idle_laps = 0;
  }
  memset(run->decided + head, 0, (thread->block + 1 - head) * sizeof *run->decided);
  wait_at(run, thread, head);
}

static void go_to(Activation *run, Thread *thread, uint32_t block) {
  if (block == NO_INDEX)
    release_thread(run->walk, thread);
  else if (block > thread->block)
    wait_at(run, thread, block);
  else
    go_back(run, thread, block);
}

// The arm on which a guard was zero is the one that runs once.
static void fork_thread(Activation *run, Thread *thread, const Block *block, Condition condition) {
  Thread *taken = copy_thread(run->walk, thread);
  if (thread->tested_guard.region != UNKNOWN_VALUE)
    walk_enter_guard(run->walk, condition == IF_EQUAL ? taken : thread, thread->tested_guard);
  taken->tested_guard = thread->tested_guard = (Value){0};
  go_to(run, taken, block->taken);
  go_to(run, thread, block->next);
}

static void branch(Activation *run, Thread *thread, const Block *block, Condition condition) {
  if (block->next == NO_INDEX || block->taken == NO_INDEX) {
    go_to(run, thread, block->next == NO_INDEX ? block->taken : block->next);
    return;
  }
  const Verdict verdict = thread->block < thread->blind_until
                              ? VERDICT_OPEN
                              : walk_decide(run->walk, thread, condition);
  thread->decided = run->decided[thread->block] = verdict != VERDICT_OPEN;
  if (verdict == VERDICT_OPEN) {
    fork_thread(run, thread, block, condition);
    return;
  }
  thread->tested_guard = (Value){0};
  go_to(run, thread, verdict == VERDICT_YES ? block->taken : block->next);
}

static void finish(Activation *run, Thread *thread) {
  if (run->returned)
    merge_threads(run->walk, run->returned, thread);
  else
    run->returned = thread;
}

// With the frame still on the stack, it is no tail call but a switch or a part set aside as cold.
static void jump_out(Activation *run, Thread *thread, const Op *op) {
  const Abi *abi = run->routine->abi;
  Value *stack = &thread->registers[abi->stack];
  if (!same_value(*stack, run->entry_stack)) {
    release_thread(run->walk, thread);
    return;
  }
  *stack = value_plus(*stack, abi->return_address_size);
  walk_call(run->walk, thread, thread->registers[op->a]);
  finish(run, thread);
}

static void run_block(Activation *run, Thread *thread) {
  Walk *walk = run->walk;
  const Block *block = &run->routine->blocks.items[thread->block];
  const Op *last = &block->ops[block->op_count - 1];
  walk->steps += block->op_count + walk->memory.effort / CELLS_A_STEP;
  walk->memory.effort %= CELLS_A_STEP;
  walk_evaluate(walk, thread, block->ops, last->code < OP_BRANCH ? last + 1 : last);
  walk_note_ground(walk);
  if (last->code == OP_BRANCH)
    branch(run, thread, block, last->condition);
  else if (last->code == OP_JUMP)
    jump_out(run, thread, last);
  else if (last->code == OP_RETURN)
    finish(run, thread);
  else
    go_to(run, thread, block->next);
}

static void run_routine(Activation *run, const Thread *entering) {
  Walk *walk = run->walk;
  const uint32_t contested = walk->contested;
  Thread *first = copy_thread(walk, entering);
  first->blind_until = 0;
  first->decided = false;
  first->registers[run->routine->abi->stack] = run->entry_stack;
  wait_at(run, first, 0);
  while (run->waiting && !is_spent(walk)) {
    Thread *thread = run->waiting;
    run->waiting = thread->next;
    thread->resumed = walk->memory.clock;
    walk->contested =
        run->waiting && run->waiting->paused != NO_INDEX ? run->waiting->paused : contested;
    run_block(run, thread);
  }
  walk->contested = contested;
  walk->incomplete |= run->waiting != NULL;
}

// Whatever the callee did, the caller gets its own registers back.
static void take_results(const Abi *abi, Thread *thread, const Thread *returned) {
  if (!returned) {
    thread->registers[abi->result] = (Value){0};
    return;
  }
  for (unsigned i = 0; i < FIRST_VECTOR; i++)
    if (!(abi->preserved >> i & 1))
      thread->registers[i] = returned->registers[i];
  memcpy(&thread->registers[FIRST_VECTOR], &returned->registers[FIRST_VECTOR], 4 * sizeof(Value));
}

// Recurs through walk_call(), which bounds the depth.
void walk_run(Walk *walk, Callee *callee, Thread *thread, bool given_text) {
  const Routine *routine = callee->routine;
  const Value stack = thread->registers[routine->abi->stack];
  Frame frame = {callee, walk->frame, (uint32_t)routine->extent.start.offset,
                 walk->frame ? walk->frame->depth + 1 : 0, given_text};
  Activation run = {.walk = walk,
                    .routine = routine,
                    .decided = ARENA_ARRAY(walk->arena, bool, routine->blocks.count),
                    .entry_stack = value_plus(stack, -(int64_t)routine->abi->return_address_size)};
  Frame *caller = walk->frame;
  walk->frame = &frame;
  callee->is_active = true;
  if (routine->blocks.count)
    run_routine(&run, thread);
  callee->is_active = false;
  walk->frame = caller;
  take_results(routine->abi, thread, run.returned);
  if (run.returned)
    release_thread(walk, run.returned);
  if (memory_is(&walk->memory, stack, REGION_STACK) && walk->stack_low < stack.offset) {
    memory_erase(&walk->memory, (Value){.region = stack.region, .offset = walk->stack_low},
                 stack.offset);
    walk->stack_low = stack.offset;
  }
}

void walk_start(Walk *walk, Walker *walker, Callee *callee, unsigned level, Thread *thread) {
  Arena *arena = walker_scratch(walker, level);
  *walk = (Walk){.walker = walker,
                 .arena = arena,
                 .memory = {.arena = arena,
                            .scope = walker->scope,
                            .has_arguments = level > 0,
                            .follows_arguments_only = level > 1},
                 .home = callee->target.object,
                 .level = level,
                 .stack_low = STACK_TOP};
  *thread = (Thread){0};
  thread->registers[callee->routine->abi->stack] =
      value_plus(memory_add_region(&walk->memory, REGION_STACK), STACK_TOP);
}
