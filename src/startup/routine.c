// Finding a function's reachable instructions, cutting them into blocks and ordering those.
#include "startup/routine.h"

#include "startup/lift.h"

enum {
  LARGEST_FUNCTION = 8 << 20,
  UNBOUNDED_FUNCTION = 16 << 10 // how far to follow one whose end nothing records
};

typedef VEC(uint32_t) Indexes;

typedef struct Builder {
  Arena *scratch;
  Lifter lifter;
  uint32_t *op_at; // by offset in the function: one more than the instruction's first op
  Indexes waiting; // offsets still to lift
  Indexes exits;   // the ops that end a block
  VEC(Block) blocks;
  uint32_t *block_of; // by op that starts a block
} Builder;

static uint32_t *op_slot(const Builder *builder, uint64_t offset) {
  const uint64_t inside = offset - builder->lifter.function.start.offset;
  return inside < builder->lifter.function.size ? &builder->op_at[inside] : NULL;
}

static bool ends_block(const Op *op) {
  return op->code >= OP_BRANCH;
}

static bool has_local_target(const Op *op) {
  return op->code == OP_BRANCH || op->code == OP_GOTO;
}

// Of the ops from `first` on.
static void note_exits(Builder *builder, size_t first) {
  for (size_t i = first; i < builder->lifter.ops.count; i++) {
    const Op *op = &builder->lifter.ops.items[i];
    if (ends_block(op))
      VEC_PUSH(builder->scratch, &builder->exits, (uint32_t)i);
    if (has_local_target(op))
      VEC_PUSH(builder->scratch, &builder->waiting, (uint32_t)op->constant);
  }
}

static void lift_instruction(Builder *builder) {
  Lifter *lifter = &builder->lifter;
  uint32_t *slot = op_slot(builder, lifter->at);
  if (slot && *slot) {
    emit_with_constant(lifter, OP_GOTO, NO_REGISTER, NO_REGISTER, (int64_t)lifter->at, 8);
    return;
  }
  size_t length = 0;
  if (slot) {
    *slot = (uint32_t)lifter->ops.count + 1;
    length = lifter->object->machine == MACHINE_X86_64 ? lift_x86(lifter) : lift_aarch64(lifter);
  }
  if (length == 0)
    emit(lifter, OP_STOP, NO_REGISTER, NO_REGISTER, NO_REGISTER, 8);
  lifter->at += length;
}

// Lifts the instruction at lifter->at, and says whether control can run on past it.
static bool lift_one(Builder *builder) {
  const Ops *ops = &builder->lifter.ops;
  const size_t first = ops->count;
  lift_instruction(builder);
  if (ops->count == first || !ends_block(&VEC_LAST(ops)))
    return true;
  note_exits(builder, first);
  return VEC_LAST(ops).code == OP_BRANCH;
}

static void lift_reachable(Builder *builder) {
  Lifter *lifter = &builder->lifter;
  builder->op_at = ARENA_ARRAY(builder->scratch, uint32_t, lifter->function.size);
  VEC_PUSH(builder->scratch, &builder->waiting, (uint32_t)lifter->function.start.offset);
  while (builder->waiting.count) {
    lifter->at = builder->waiting.items[--builder->waiting.count];
    const uint32_t *slot = op_slot(builder, lifter->at);
    if (slot && !*slot)
      while (lift_one(builder))
        continue;
  }
}

static uint32_t target_op(const Builder *builder, const Op *op) {
  const uint32_t *slot = has_local_target(op) ? op_slot(builder, (uint64_t)op->constant) : NULL;
  return slot ? *slot - 1 : NO_INDEX;
}

// The last op is always an exit. Until a block has its number, `block_of` only marks its start.
static void cut_blocks(Builder *builder, const Op *ops, size_t count) {
  uint32_t *block_of = builder->block_of = ARENA_ARRAY(builder->scratch, uint32_t, count + 1);
  VEC_EACH (exit, &builder->exits) {
    const uint32_t target = target_op(builder, &ops[*exit]);
    block_of[*exit + 1] = block_of[target == NO_INDEX ? 0 : target] = NO_INDEX;
  }
  for (uint32_t start = 0, end = 1; start < count; start = end++) {
    while (!block_of[end])
      end++;
    block_of[start] = (uint32_t)builder->blocks.count;
    VEC_PUSH(builder->scratch, &builder->blocks,
             (Block){&ops[start], end - start, NO_INDEX, NO_INDEX});
  }
}

static const Op *last_op(const Block *block) {
  return &block->ops[block->op_count - 1];
}

static void connect_blocks(Builder *builder) {
  for (uint32_t i = 0; i < builder->blocks.count; i++) {
    Block *block = &builder->blocks.items[i];
    const Op *last = last_op(block);
    const uint32_t target = target_op(builder, last);
    if (last->code <= OP_BRANCH)
      block->next = i + 1;
    if (target != NO_INDEX)
      *(last->code == OP_GOTO ? &block->next : &block->taken) = builder->block_of[target];
  }
}

// For each block, one more than the fewest steps to a return; 0 if it cannot return.
static uint32_t *distances_to_return(const Builder *builder) {
  const size_t count = builder->blocks.count;
  Indexes *sources = ARENA_ARRAY(builder->scratch, Indexes, count);
  uint32_t *distance = ARENA_ARRAY(builder->scratch, uint32_t, count);
  Indexes queue = {0};
  for (uint32_t i = 0; i < count; i++) {
    const Block *block = &builder->blocks.items[i];
    if (block->next != NO_INDEX)
      VEC_PUSH(builder->scratch, &sources[block->next], i);
    if (block->taken != NO_INDEX)
      VEC_PUSH(builder->scratch, &sources[block->taken], i);
    distance[i] = last_op(block)->code == OP_RETURN || last_op(block)->code == OP_JUMP;
    if (distance[i])
      VEC_PUSH(builder->scratch, &queue, i);
  }
  for (size_t i = 0; i < queue.count; i++) {
    VEC_EACH (source, &sources[queue.items[i]]) {
      if (!distance[*source]) {
        distance[*source] = distance[queue.items[i]] + 1;
        VEC_PUSH(builder->scratch, &queue, *source);
      }
    }
  }
  return distance;
}

// The unvisited successor nearest to a return. Visiting that first puts a loop's exit after its
// body in the final order.
static uint32_t next_to_visit(const Block *block, const uint32_t *unvisited) {
  const uint32_t next = block->next == NO_INDEX ? 0 : unvisited[block->next];
  const uint32_t taken = block->taken == NO_INDEX ? 0 : unvisited[block->taken];
  if (taken && (!next || taken <= next))
    return block->taken;
  return next ? block->next : NO_INDEX;
}

static Indexes postorder(const Builder *builder) {
  uint32_t *unvisited = distances_to_return(builder);
  Indexes order = {0};
  Indexes path = {0};
  if (unvisited[0])
    VEC_PUSH(builder->scratch, &path, 0);
  while (path.count) {
    const uint32_t at = VEC_LAST(&path);
    unvisited[at] = 0;
    const uint32_t next = next_to_visit(&builder->blocks.items[at], unvisited);
    if (next != NO_INDEX) {
      VEC_PUSH(builder->scratch, &path, next);
    } else {
      VEC_PUSH(builder->scratch, &order, at);
      path.count--;
    }
  }
  return order;
}

static void keep_in_order(Arena *arena, const Builder *builder, Routine *routine) {
  const Indexes order = postorder(builder);
  uint32_t *rank = ARENA_ARRAY(builder->scratch, uint32_t, builder->blocks.count);
  memset(rank, 0xff, builder->blocks.count * sizeof *rank);
  for (size_t i = 0; i < order.count; i++)
    rank[order.items[i]] = (uint32_t)(order.count - 1 - i);
  routine->blocks.items = ARENA_ARRAY(arena, Block, order.count);
  routine->blocks.count = routine->blocks.capacity = order.count;
  VEC_EACH (index, &order) {
    const Block *block = &builder->blocks.items[*index];
    routine->blocks.items[rank[*index]] = (Block){
        memcpy(ARENA_ARRAY(arena, Op, block->op_count), block->ops, block->op_count * sizeof(Op)),
        block->op_count, block->next == NO_INDEX ? NO_INDEX : rank[block->next],
        block->taken == NO_INDEX ? NO_INDEX : rank[block->taken]};
  }
}

Extent routine_extent(Object *object, Place entry) {
  const Section *section = target_section((Target){.object = object, .place = entry});
  if (!section || section->kind != SECTION_CODE || entry.offset >= section->bytes.size ||
      section->bytes.size > UINT32_MAX)
    return (Extent){entry, 0};
  Extent function = {0};
  uint64_t size = UNBOUNDED_FUNCTION;
  if (object_function_at(object, entry, &function) && function.size)
    size = function.start.offset + function.size - entry.offset;
  if (size > section->bytes.size - entry.offset)
    size = section->bytes.size - entry.offset;
  return (Extent){entry, size < LARGEST_FUNCTION ? size : LARGEST_FUNCTION};
}

static const Abi *abi_of(const Object *object) {
  if (object->machine == MACHINE_X86_64)
    return object->format == FORMAT_COFF ? &abi_windows : &abi_system_v;
  return object->machine == MACHINE_AARCH64 ? &abi_aarch64 : &abi_references;
}

Routine *routine_build(Arena *arena, Workbench *bench, Object *object, Extent function) {
  Routine *routine = ARENA_NEW(arena, Routine);
  *routine = (Routine){.object = object, .extent = function, .abi = abi_of(object)};
  Builder builder = {.scratch = bench->scratch,
                     .lifter = lifter_for(bench->arena, object, function)};
  builder.lifter.ops = (Ops){bench->ops.items, 0, bench->ops.capacity};
  if (routine->abi == &abi_references) {
    lift_references(&builder.lifter);
    note_exits(&builder, 0);
  } else {
    lift_reachable(&builder);
  }
  bench->ops = builder.lifter.ops;
  cut_blocks(&builder, bench->ops.items, bench->ops.count);
  connect_blocks(&builder);
  keep_in_order(arena, &builder, routine);
  return routine;
}
