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
    value.blanks &= (1U << size) - 1;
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

static Value address_in(Walk *walk, const Op *op) {
  const Routine *routine = walk->frame->callee->routine;
  Object *object = routine->object;
  if (op->symbol != NO_INDEX)
    return memory_symbol_address(&walk->memory, object, op->symbol, op->constant);
  if (object->kind != OBJECT_RELOCATABLE)
    return memory_image_address(&walk->memory, object, (uint64_t)op->constant);
  const Place own = {routine->extent.start.section, (uint64_t)op->constant};
  return memory_address_of(&walk->memory, (Target){.object = object, .place = own});
}

static Value taken_address(Walk *walk, const Op *op) {
  const Value address = address_in(walk, op);
  if (walk->frame->given_text)
    walk_note_chosen(walk, address);
  return address;
}

static Value sign_extended(Value value, unsigned size) {
  value = narrowed(value, size);
  return value_is_number(value) ? value_number(extended(value.offset, size)) : value;
}

// Most sums are an address plus a constant.
static inline Value sum(Memory *memory, const Op *op, Value a, Value b) {
  return a.region >= FIRST_REGION && value_is_number(b)
             ? memory_settle(memory, value_plus(a, b.offset))
             : combine(memory, op, a, b);
}

static Value selected(const Walk *walk, const Thread *thread, Condition condition, Value a,
                      Value b) {
  const Verdict verdict = walk_decide(walk, thread, condition);
  if (verdict == VERDICT_OPEN)
    return walk_merge(walk, a, b);
  return verdict == VERDICT_YES ? a : b;
}

static inline Value first_of(const Thread *thread, const Op *op) {
  return thread->registers[op->a];
}

static inline Value second_of(const Thread *thread, const Op *op) {
  return op->b == NO_REGISTER ? value_number(op->constant) : thread->registers[op->b];
}

static inline Value place_of(Walk *walk, const Thread *thread, const Op *op) {
  return memory_settle(&walk->memory, value_plus(first_of(thread, op), op->constant));
}

static void change_block(Walk *walk, Thread *thread, const Op *op) {
  Arguments arguments = {
      .values = {first_of(thread, op), second_of(thread, op), thread->registers[op->to]},
      .present = 7};
  walk_model(walk, thread, op->code == OP_COPY ? ROLE_COPY : ROLE_FILL, &arguments);
}

static inline void compare(Thread *thread, const Op *op) {
  thread->compared[0] = narrowed(first_of(thread, op), op->size);
  thread->compared[1] = narrowed(second_of(thread, op), op->size);
  thread->compared_size = op->size;
}

static inline void set(Thread *thread, Register to, Value value) {
  if (to != NO_REGISTER)
    thread->registers[to] = value;
  if (to < FIRST_VECTOR)
    thread->fresh |= 1U << to;
}

static inline void evaluate(Walk *walk, Thread *thread, const Op *op) {
  Memory *memory = &walk->memory;
  switch (op->code) {
  case OP_FORGET:
    set(thread, op->to, (Value){0});
    break;
  case OP_MOVE:
    set(thread, op->to, narrowed(second_of(thread, op), op->size));
    break;
  case OP_EXTEND:
    set(thread, op->to, sign_extended(second_of(thread, op), op->size));
    break;
  case OP_ADDRESS:
    set(thread, op->to, taken_address(walk, op));
    break;
  case OP_LOAD:
    set(thread, op->to, walk_load(walk, thread, place_of(walk, thread, op), op->size));
    break;
  case OP_STORE:
    walk_store(walk, thread, place_of(walk, thread, op), second_of(thread, op), op->size);
    break;
  case OP_COPY:
  case OP_FILL:
    change_block(walk, thread, op);
    break;
  case OP_ADD:
    set(thread, op->to, sum(memory, op, first_of(thread, op), second_of(thread, op)));
    break;
  case OP_COMPARE:
    compare(thread, op);
    break;
  case OP_SELECT:
    set(thread, op->to,
        selected(walk, thread, op->condition, first_of(thread, op), second_of(thread, op)));
    break;
  case OP_CALL:
    walk_call(walk, thread, first_of(thread, op));
    break;
  default:
    set(thread, op->to, combine(memory, op, first_of(thread, op), second_of(thread, op)));
  }
}

void walk_evaluate(Walk *walk, Thread *thread, const Op *op, const Op *end) {
  for (Frame *frame = walk->frame; op < end; op++) {
    frame->at = op->at;
    evaluate(walk, thread, op);
  }
}
