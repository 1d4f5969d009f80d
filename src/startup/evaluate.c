// What each op does to values, and which way a condition goes.
#include "startup/walk.h"

static uint64_t truncated(int64_t number, unsigned size) {
  return size >= 8 ? (uint64_t)number : (uint64_t)number & ((UINT64_C(1) << 8 * size) - 1);
}

static int64_t extended(int64_t number, unsigned size) {
  const uint64_t sign = UINT64_C(1) << (8 * size - 1);
  return (int64_t)((truncated(number, size) ^ sign) - sign);
}

// An address keeps its identity in a narrower register, as it does in code that is not PIC.
static Value narrowed(Value value, unsigned size) {
  if (value.region == NUMBER_VALUE && size < 8) {
    value.offset = (int64_t)truncated(value.offset, size);
    value.blanks &= (uint8_t)((1U << size) - 1);
  }
  return value;
}

static int64_t calculate(OpCode code, int64_t left, int64_t right, unsigned size) {
  const uint64_t a = (uint64_t)left;
  const uint64_t b = (uint64_t)right;
  const unsigned shift = (unsigned)(b & (size == 8 ? 63 : 31));
  switch (code) {
    // clang-format off
  case OP_ADD: return (int64_t)(a + b);
  case OP_SUBTRACT: return (int64_t)(a - b);
  case OP_MULTIPLY: return (int64_t)(a * b);
  case OP_AND: return (int64_t)(a & b);
  case OP_OR: return (int64_t)(a | b);
  case OP_XOR: return (int64_t)(a ^ b);
  case OP_SHIFT_LEFT: return (int64_t)(a << shift);
  case OP_SHIFT_RIGHT: return (int64_t)(truncated(left, size) >> shift);
  default: return extended(left, size) >> shift;
    // clang-format on
  }
}

// How sure it is that a value is an address worth following.
static int weight(const Memory *memory, Value value) {
  const Region *region = memory_region(memory, value);
  if (!region)
    return 0;
  if (region->kind != REGION_DERIVED && region->kind != REGION_ARGUMENT)
    return 4;
  if (region->root.region == UNKNOWN_VALUE && region->kind == REGION_DERIVED)
    return 1;
  return region->kind == REGION_DERIVED && !region->arguments ? 3 : 2;
}

// A base plus an index that is not known, or an address with its low bits changed.
static Value combine_with_address(Memory *memory, OpCode code, Value a, Value b) {
  if (code != OP_SUBTRACT && weight(memory, b) > weight(memory, a)) {
    const Value base = b;
    b = a;
    a = base;
  }
  if (!memory_region(memory, a))
    return (Value){0};
  if (!value_is_number(b))
    return code == OP_ADD ? memory_derive(memory, memory_settle(memory, a)) : (Value){0};
  if (code == OP_ADD || code == OP_SUBTRACT)
    return memory_settle(
        memory, value_plus(a, code == OP_ADD ? b.offset : (int64_t)(0 - (uint64_t)b.offset)));
  const bool aligns = code == OP_AND && b.offset < 0 && b.offset >= -4096;
  if (aligns || (code == OP_OR && b.offset >= 0 && b.offset < 16))
    a.offset = calculate(code, a.offset, b.offset, 8);
  else if (!(code == OP_MULTIPLY && b.offset == 1) && !(code == OP_SHIFT_LEFT && b.offset == 0))
    return (Value){0};
  return a;
}

static Value combine(Memory *memory, const Op *op, Value a, Value b) {
  if (op->a == op->b && op->code == OP_AND)
    return narrowed(a, op->size);
  if (op->a == op->b && (op->code == OP_XOR || op->code == OP_SUBTRACT))
    return value_number(0);
  a = narrowed(a, op->size);
  if (value_is_number(a) && value_is_number(narrowed(b, op->size)))
    return narrowed(value_number(calculate(op->code, a.offset, b.offset, op->size)), op->size);
  if (op->code == OP_SUBTRACT && a.region == b.region && a.region >= FIRST_REGION)
    return narrowed(value_number(calculate(OP_SUBTRACT, a.offset, b.offset, 8)), op->size);
  if (op->code == OP_OR && value_is_number(a) && a.offset == 0) // how AArch64 spells a move
    return narrowed(b, op->size);
  return combine_with_address(memory, op->code, a, b);
}

Value walk_merge(const Walk *walk, Value a, Value b) {
  if (a.region == b.region && a.offset == b.offset)
    return a;
  const Memory *memory = &walk->memory;
  if (!memory_region(memory, a) && !memory_region(memory, b))
    return (Value){0};
  // Of "the entry found" and "a new entry", the first says which registry it is.
  const bool a_rooted = memory_root(memory, a).region != UNKNOWN_VALUE;
  const bool b_rooted = memory_root(memory, b).region != UNKNOWN_VALUE;
  if (a_rooted != b_rooted && !memory_is(memory, a, REGION_STACK) &&
      !memory_is(memory, b, REGION_STACK))
    return a_rooted ? a : b;
  return weight(memory, b) > weight(memory, a) ? b : a;
}

static bool holds(Condition condition, int64_t a, int64_t b, unsigned size) {
  switch (condition & ~1U) {
    // clang-format off
  case IF_EQUAL: return truncated(a, size) == truncated(b, size);
  case IF_BELOW: return truncated(a, size) < truncated(b, size);
  case IF_ABOVE: return truncated(a, size) > truncated(b, size);
  case IF_LESS: return extended(a, size) < extended(b, size);
  case IF_GREATER: return extended(a, size) > extended(b, size);
  default: return extended(calculate(OP_SUBTRACT, a, b, size), size) < 0;
    // clang-format on
  }
}

// An allocation that was merged with "null" is still taken to be there; nothing is lost by that,
// since the arm that makes it has run.
static bool is_solid(const Memory *memory, Value value) {
  return memory_is(memory, value, REGION_STATIC) || memory_is(memory, value, REGION_STACK) ||
         memory_is(memory, value, REGION_HEAP);
}

Verdict walk_decide(const Walk *walk, const Thread *thread, Condition condition) {
  const Memory *memory = &walk->memory;
  const Value a = thread->compared[0];
  const Value b = thread->compared[1];
  if (condition >= IF_UNKNOWN || a.region == UNKNOWN_VALUE || a.blanks || b.blanks)
    return VERDICT_OPEN;
  if (a.region == b.region)
    return holds(condition, a.offset, b.offset, thread->compared_size) != (condition & 1)
               ? VERDICT_YES
               : VERDICT_NO;
  const bool distinct =
      is_solid(memory, a) && (is_solid(memory, b) || (value_is_number(b) && b.offset == 0));
  if (distinct && condition <= IF_UNEQUAL)
    return condition == IF_UNEQUAL ? VERDICT_YES : VERDICT_NO;
  return VERDICT_OPEN;
}

static Value address_in(Walk *walk, Op *op) {
  const Routine *routine = walk->frame->callee->routine;
  Object *object = routine->object;
  if (op->symbol == NO_INDEX && object->kind != OBJECT_RELOCATABLE)
    return memory_image_address(&walk->memory, object, (uint64_t)op->constant);
  if (op->symbol != NO_INDEX && !op->resolved) {
    Target *resolved = ARENA_NEW(walk->walker->arena, Target);
    *resolved = memory_bind(&walk->memory, object, op->symbol);
    op->resolved = resolved;
  }
  const Target own = {.object = object, .place.section = routine->extent.start.section};
  const Value base = memory_address_of(&walk->memory, op->resolved ? *op->resolved : own);
  return base.region == UNKNOWN_VALUE ? base : value_plus(base, op->constant);
}

static Value selected(const Walk *walk, const Thread *thread, Condition condition, Value a,
                      Value b) {
  const Verdict verdict = walk_decide(walk, thread, condition);
  if (verdict == VERDICT_OPEN)
    return walk_merge(walk, a, b);
  return verdict == VERDICT_YES ? a : b;
}

static Value result_of(Walk *walk, Thread *thread, Op *op, Value a, Value b) {
  switch (op->code) {
  case OP_FORGET:
    return (Value){0};
  case OP_MOVE:
    return narrowed(b, op->size);
  case OP_EXTEND:
    b = narrowed(b, op->size);
    return value_is_number(b) ? value_number(extended(b.offset, op->size)) : b;
  case OP_ADDRESS:
    a = address_in(walk, op);
    if (walk->frame->given_text)
      walk_note_chosen(walk, a);
    return a;
  case OP_LOAD:
    return walk_load(walk, thread, memory_settle(&walk->memory, value_plus(a, op->constant)),
                     op->size);
  case OP_SELECT:
    return selected(walk, thread, op->condition, a, b);
  default:
    return combine(&walk->memory, op, a, b);
  }
}

static void copy_block(Walk *walk, Thread *thread, Value to, Value from, Value size) {
  Arguments arguments = {.values = {to, from, size}, .present = 7};
  walk_model(walk, thread, ROLE_COPY, &arguments);
}

void walk_evaluate(Walk *walk, Thread *thread, Op *op) {
  const Value a = op->a == NO_REGISTER ? (Value){0} : thread->registers[op->a];
  const Value b = op->b == NO_REGISTER ? value_number(op->constant) : thread->registers[op->b];
  if (op->code == OP_STORE) {
    walk_store(walk, thread, memory_settle(&walk->memory, value_plus(a, op->constant)), b,
               op->size);
  } else if (op->code == OP_COPY) {
    copy_block(walk, thread, a, b, thread->registers[op->to]);
  } else if (op->code == OP_COMPARE) {
    thread->compared[0] = narrowed(a, op->size);
    thread->compared[1] = narrowed(b, op->size);
    thread->compared_size = op->size;
  } else if (op->to != NO_REGISTER) {
    thread->registers[op->to] = result_of(walk, thread, op, a, b);
    if (op->to < FIRST_VECTOR)
      thread->fresh |= 1U << op->to;
  }
}
