// x86-64 instructions as ops: what the common moves, arithmetic and branches mean. A vector
// register is four 64-bit lanes, because compilers copy names through them.
#include "startup/lift.h"
#include "startup/x86.h"

const Abi abi_system_v = {.arguments = {RDI, RSI, RDX, RCX, R8, R9},
                          .register_count = 6,
                          .return_address_size = 8,
                          .stack = RSP,
                          .result = RAX,
                          .second_result = RDX,
                          .preserved = 1 << RBX | 1 << RSP | 1 << RBP | 0xf000};

const Abi abi_windows = {.arguments = {RCX, RDX, R8, R9},
                         .register_count = 4,
                         .stack_gap = 32,
                         .return_address_size = 8,
                         .stack = RSP,
                         .result = RAX,
                         .preserved =
                             1 << RBX | 1 << RSP | 1 << RBP | 1 << RSI | 1 << RDI | 0xf000};

typedef X86Operand Operand;

typedef struct Instruction {
  Lifter *lifter;
  const Reference *relocation; // of its displacement
  X86Instruction decoded;
} Instruction;

// A memory operand, once the ops that compute it are out.
typedef struct Address {
  Register base;
  int64_t offset;
} Address;

static const Operand *operand_at(const Instruction *x, unsigned index) {
  return &x->decoded.operands[index];
}

// 1 is the last.
static const Operand *operand_from_end(const Instruction *x, unsigned back) {
  return operand_at(x, x->decoded.count - back);
}

static unsigned result_size(const Instruction *x) {
  return operand_at(x, 0)->size;
}

static bool is_memory(const Operand *operand) {
  return operand->kind == X86_MEMORY;
}

static bool is_vector(const Operand *operand) {
  return operand->kind == X86_REGISTER && operand->name >= FIRST_VECTOR;
}

static const Reference *relocation_of(Lifter *lifter, X86Field field) {
  return field.size >= 4 ? lift_reference(lifter, field.at) : NULL;
}

static bool reads_slot(const Instruction *x) {
  return x->relocation && x->relocation->kind == REFERENCE_SLOT;
}

// A relative field counts from the end of the instruction; a relocation, from the field.
static int64_t addend_from_end(const Instruction *x, const Reference *reference) {
  return (int64_t)((uint64_t)reference->addend + x->lifter->at + x->decoded.length -
                   reference->offset);
}

static int64_t offset_from_end(const Instruction *x, X86Field field) {
  return (int64_t)x->lifter->at + x->decoded.length + field.value;
}

// A program that is not position-independent spells addresses as plain numbers.
static void emit_number_or_address(const Instruction *x, Register to, int64_t number) {
  Object *object = x->lifter->object;
  Place place;
  if (object->kind == OBJECT_PROGRAM && number >= 0x400000 &&
      object_place_of(object, (uint64_t)number, &place))
    emit_symbol_address(x->lifter, to, NO_INDEX, number);
  else
    emit_with_constant(x->lifter, OP_MOVE, to, NO_REGISTER, number, 8);
}

static void emit_rip_address(const Instruction *x) {
  Lifter *lifter = x->lifter;
  const Reference *reference = x->relocation;
  if (!reference)
    emit_section_address(lifter, REGISTER_ADDRESS, offset_from_end(x, x->decoded.displacement));
  else if (reference->kind == REFERENCE_RELATIVE || reference->kind == REFERENCE_CALL)
    emit_symbol_address(lifter, REGISTER_ADDRESS, reference->symbol, addend_from_end(x, reference));
  else
    emit_forget(lifter, REGISTER_ADDRESS);
}

static void add_scaled(Lifter *lifter, Register index, unsigned scale) {
  if (index == NO_REGISTER)
    return;
  if (index >= FIRST_VECTOR)
    emit_forget(lifter, REGISTER_SPARE);
  else
    emit_with_constant(lifter, OP_MULTIPLY, REGISTER_SPARE, index, scale, 8);
  emit(lifter, OP_ADD, REGISTER_ADDRESS, REGISTER_ADDRESS, REGISTER_SPARE, 8);
}

static void emit_sum(const Instruction *x) {
  if (x->relocation)
    emit_symbol_address(x->lifter, REGISTER_ADDRESS, x->relocation->symbol, x->relocation->addend);
  else
    emit_number_or_address(x, REGISTER_ADDRESS, x->decoded.displacement.value);
  add_scaled(x->lifter, x->decoded.base, 1);
  add_scaled(x->lifter, x->decoded.index, x->decoded.scale);
}

static Address address_of(const Instruction *x) {
  const X86Instruction *decoded = &x->decoded;
  if (decoded->addressing == X86_FROM_THREAD)
    emit_forget(x->lifter, REGISTER_ADDRESS);
  else if (decoded->addressing == X86_FROM_END)
    emit_rip_address(x);
  else if (!x->relocation && decoded->index == NO_REGISTER && decoded->base < FIRST_VECTOR)
    return (Address){decoded->base, decoded->displacement.value};
  else
    emit_sum(x);
  return (Address){REGISTER_ADDRESS, 0};
}

static void read_memory(const Instruction *x, const Operand *operand, unsigned lane, Register to) {
  if (reads_slot(x)) {
    emit_symbol_address(x->lifter, to, x->relocation->symbol, 0);
    return;
  }
  const Address address = address_of(x);
  emit_with_constant(x->lifter, OP_LOAD, to, address.base, address.offset + 8 * (int64_t)lane,
                     operand->size);
}

static void read_immediate(const Instruction *x, Register to) {
  const Reference *reference = relocation_of(x->lifter, x->decoded.immediate);
  if (!reference)
    emit_number_or_address(x, to, x->decoded.immediate.value);
  else if (reference->kind == REFERENCE_ABSOLUTE)
    emit_symbol_address(x->lifter, to, reference->symbol, reference->addend);
  else
    emit_forget(x->lifter, to);
}

// The register that holds one lane of an operand: its own, or else `spare`.
static inline Register read_lane(const Instruction *x, const Operand *operand, unsigned lane,
                                 Register spare) {
  if (is_memory(operand))
    read_memory(x, operand, lane, spare);
  else if (operand->kind == X86_IMMEDIATE)
    read_immediate(x, spare);
  else if (operand->name != NO_REGISTER && !operand->is_high_byte && lane < X86_LANES)
    return (Register)(operand->name + lane);
  else
    emit_forget(x->lifter, spare);
  return spare;
}

static Register read_operand(const Instruction *x, unsigned index, Register spare) {
  return read_lane(x, operand_at(x, index), 0, spare);
}

// Writes one lane of the first operand.
static void write_lane(const Instruction *x, unsigned lane, Register value, unsigned size) {
  const Operand *operand = operand_at(x, 0);
  if (is_memory(operand)) {
    const Address address = address_of(x);
    emit_store(x->lifter, address.base, address.offset + 8 * (int64_t)lane, value, size);
  } else if (operand->name != NO_REGISTER && lane < X86_LANES) {
    emit(x->lifter, OP_MOVE, (Register)(operand->name + lane), NO_REGISTER, value, size);
  }
}

static void write_result(const Instruction *x, Register value) {
  write_lane(x, 0, value, result_size(x));
}

static void zero_lanes(const Instruction *x, unsigned first) {
  emit_with_constant(x->lifter, OP_MOVE, REGISTER_LEFT, NO_REGISTER, 0, 8);
  for (unsigned lane = first; lane < X86_LANES; lane++)
    write_lane(x, lane, REGISTER_LEFT, 8);
}

static void forget_results(const Instruction *x) {
  emit_forget(x->lifter, REGISTER_LEFT);
  for (unsigned i = 0; i < (unsigned)x->decoded.count + x->decoded.hidden_count; i++) {
    const Operand *operand = operand_at(x, i);
    if (!operand->is_written)
      continue;
    if (i == 0 && is_memory(operand)) {
      for (unsigned lane = 0; lane < 8 && 8 * lane < operand->size; lane++)
        write_lane(x, lane, REGISTER_LEFT, operand->size);
    } else if (operand->name != NO_REGISTER) {
      for (unsigned lane = 0; lane < (is_vector(operand) ? X86_LANES : 1); lane++)
        emit_forget(x->lifter, (Register)(operand->name + lane));
    }
  }
  if (x->decoded.sets_flags)
    emit_unknown_flags(x->lifter);
}

static void lift_vector_move(const Instruction *x) {
  for (unsigned lane = 0; 8 * lane < result_size(x); lane++)
    write_lane(x, lane, read_lane(x, operand_at(x, 1), lane, REGISTER_LEFT), 8);
}

static void lift_scalar_move(const Instruction *x, unsigned size) {
  write_lane(x, 0, read_lane(x, operand_from_end(x, 1), 0, REGISTER_LEFT), size);
  if (is_vector(operand_at(x, 0)))
    zero_lanes(x, 1);
}

// The low lanes of the last two operands make up the result.
static void lift_pair(const Instruction *x) {
  if (is_memory(operand_at(x, 0))) { // movhps stores the high lane
    write_lane(x, 0, read_lane(x, operand_at(x, 1), 1, REGISTER_LEFT), 8);
    return;
  }
  write_lane(x, 1, read_lane(x, operand_from_end(x, 1), 0, REGISTER_RIGHT), 8);
  write_lane(x, 0, read_lane(x, operand_from_end(x, 2), 0, REGISTER_LEFT), 8);
}

// pinsrq and vinsertf128 replace `width` lanes, at the position that their last operand gives.
static void lift_insert(const Instruction *x, unsigned width) {
  const unsigned first = width * (unsigned)(x->decoded.immediate.value & 1);
  for (unsigned lane = 2 * width; lane-- > 0;) {
    const bool replaced = lane - first < width;
    const Operand *source = operand_from_end(x, replaced ? 2 : 3);
    write_lane(x, lane, read_lane(x, source, replaced ? lane - first : lane, REGISTER_LEFT), 8);
  }
}

static void lift_broadcast(const Instruction *x) {
  const Register value = read_operand(x, 1, REGISTER_LEFT);
  for (unsigned lane = 0; lane < X86_LANES; lane++)
    write_lane(x, lane, value, 8);
}

// Computes into a temporary, and sets the flags as the instruction does.
static void compute(const Instruction *x, OpCode code) {
  const unsigned size = result_size(x);
  const Register left = read_operand(x, x->decoded.count == 3 ? 1 : 0, REGISTER_LEFT);
  Register right = REGISTER_RIGHT;
  if (x->decoded.count == 1) // inc, dec
    emit_with_constant(x->lifter, OP_MOVE, right, NO_REGISTER, 1, 8);
  else
    right = read_lane(x, operand_from_end(x, 1), 0, REGISTER_RIGHT);
  if (code == OP_SUBTRACT)
    emit(x->lifter, OP_COMPARE, NO_REGISTER, left, right, size);
  emit(x->lifter, code, REGISTER_LEFT, left, right, size);
  if (code != OP_SUBTRACT)
    emit_with_constant(x->lifter, OP_COMPARE, NO_REGISTER, REGISTER_LEFT, 0, size);
}

static void lift_arithmetic(const Instruction *x) {
  compute(x, (OpCode)(OP_ADD + (x->decoded.meaning - X86_ADD)));
  write_result(x, REGISTER_LEFT);
}

static void lift_compare(const Instruction *x) {
  const Register right = read_operand(x, 1, REGISTER_RIGHT);
  emit(x->lifter, OP_COMPARE, NO_REGISTER, read_operand(x, 0, REGISTER_LEFT), right,
       result_size(x));
}

static void lift_sign_extension(const Instruction *x) {
  emit(x->lifter, OP_EXTEND, REGISTER_LEFT, NO_REGISTER, read_operand(x, 1, REGISTER_LEFT),
       operand_at(x, 1)->size);
  write_result(x, REGISTER_LEFT);
}

static void lift_load_address(const Instruction *x) {
  const Address address = address_of(x);
  emit_with_constant(x->lifter, OP_ADD, operand_at(x, 0)->name, address.base, address.offset,
                     result_size(x));
}

static void lift_push(const Instruction *x) {
  emit_store(x->lifter, RSP, -8, read_operand(x, 0, REGISTER_LEFT), 8);
  emit_with_constant(x->lifter, OP_ADD, RSP, RSP, -8, 8);
}

static void emit_pop(Lifter *lifter, Register to) {
  emit_with_constant(lifter, OP_LOAD, to, RSP, 0, 8);
  emit_with_constant(lifter, OP_ADD, RSP, RSP, 8, 8);
}

static void lift_pop(const Instruction *x) {
  emit_pop(x->lifter, REGISTER_LEFT);
  write_result(x, REGISTER_LEFT);
}

static void lift_leave(const Instruction *x) {
  emit(x->lifter, OP_MOVE, RSP, NO_REGISTER, RBP, 8);
  emit_pop(x->lifter, RBP);
}

static void lift_exchange(const Instruction *x) {
  Lifter *lifter = x->lifter;
  emit(lifter, OP_MOVE, REGISTER_RIGHT, NO_REGISTER, read_operand(x, 0, REGISTER_RIGHT), 8);
  write_result(x, read_operand(x, 1, REGISTER_LEFT));
  if (x->decoded.meaning == X86_COMPARE_EXCHANGE)
    emit_unknown_flags(lifter);
  else if (!is_memory(operand_at(x, 1)))
    emit(lifter, OP_MOVE, operand_at(x, 1)->name, NO_REGISTER, REGISTER_RIGHT, 8);
}

// jcc, setcc and cmovcc all carry their condition in the low bits of the opcode.
static Condition condition_of(const Instruction *x) {
  static const Condition conditions[16] = {
      IF_UNKNOWN,   IF_UNKNOWN,  IF_BELOW,       IF_NOT_BELOW,    IF_EQUAL,   IF_UNEQUAL,
      IF_NOT_ABOVE, IF_ABOVE,    IF_NEGATIVE,    IF_NOT_NEGATIVE, IF_UNKNOWN, IF_UNKNOWN,
      IF_LESS,      IF_NOT_LESS, IF_NOT_GREATER, IF_GREATER};
  const bool counts_rcx = (x->decoded.opcode & 0xf0) == 0xe0;
  return counts_rcx ? IF_UNKNOWN : conditions[x->decoded.opcode & 15];
}

static void lift_select(const Instruction *x) {
  Register chosen = REGISTER_LEFT;
  Register other = REGISTER_RIGHT;
  if (x->decoded.count == 1) {
    emit_with_constant(x->lifter, OP_MOVE, chosen, NO_REGISTER, 1, 8);
    emit_with_constant(x->lifter, OP_MOVE, other, NO_REGISTER, 0, 8);
  } else {
    chosen = read_operand(x, 1, chosen);
    other = read_operand(x, 0, other);
  }
  emit(x->lifter, OP_SELECT, REGISTER_LEFT, chosen, other, 8)->condition = condition_of(x);
  write_result(x, REGISTER_LEFT);
}

static Destination destination_of(const Instruction *x) {
  const Reference *reference = lift_reference(x->lifter, x->decoded.immediate.at);
  if (reference)
    return (Destination){reference->symbol, addend_from_end(x, reference)};
  return (Destination){NO_INDEX, offset_from_end(x, x->decoded.immediate)};
}

static void lift_transfer(const Instruction *x, OpCode code) {
  const bool direct = operand_at(x, 0)->kind == X86_IMMEDIATE;
  if (direct || reads_slot(x))
    (code == OP_CALL ? emit_call : emit_jump)(
        x->lifter, direct ? destination_of(x) : (Destination){x->relocation->symbol, 0});
  else
    emit(x->lifter, code, NO_REGISTER, read_operand(x, 0, REGISTER_LEFT), NO_REGISTER, 8);
}

// `counting` turns the size of an element, and rcx, into a number of bytes.
static void lift_copy(const Instruction *x, OpCode counting) {
  Lifter *lifter = x->lifter;
  emit_with_constant(lifter, counting, REGISTER_LEFT, RCX, result_size(x), 8);
  emit(lifter, OP_COPY, REGISTER_LEFT, RDI, RSI, 8);
  emit(lifter, OP_ADD, RDI, RDI, REGISTER_LEFT, 8);
  emit(lifter, OP_ADD, RSI, RSI, REGISTER_LEFT, 8);
}

// Only zeros are followed; of any other value, the first element is known to be overwritten.
static void lift_fill(const Instruction *x) {
  Lifter *lifter = x->lifter;
  emit_forget(lifter, REGISTER_LEFT);
  emit_store(lifter, RDI, 0, REGISTER_LEFT, result_size(x));
  emit_with_constant(lifter, OP_MULTIPLY, REGISTER_LEFT, RCX, result_size(x), 8);
  emit(lifter, OP_FILL, REGISTER_LEFT, RDI, RAX, 8);
  emit(lifter, OP_ADD, RDI, RDI, REGISTER_LEFT, 8);
  emit_with_constant(lifter, OP_MOVE, RCX, NO_REGISTER, 0, 8);
}

static void lift(const Instruction *x) {
  Lifter *lifter = x->lifter;
  switch (x->decoded.meaning) {
    // clang-format off
  case X86_OTHER: case X86_TRAP: forget_results(x); break;
  case X86_MOVE: write_result(x, read_operand(x, 1, REGISTER_LEFT)); break;
  case X86_ZERO_EXTEND:
    write_lane(x, 0, read_operand(x, 1, REGISTER_LEFT), operand_at(x, 1)->size); break;
  case X86_SIGN_EXTEND: lift_sign_extension(x); break;
  case X86_EXTEND_EAX: emit(lifter, OP_EXTEND, RAX, NO_REGISTER, RAX, 4); break;
  case X86_LOAD_ADDRESS: lift_load_address(x); break;
  case X86_PUSH: lift_push(x); break;
  case X86_POP: lift_pop(x); break;
  case X86_LEAVE: lift_leave(x); break;
  case X86_EXCHANGE: case X86_COMPARE_EXCHANGE: lift_exchange(x); break;
  case X86_COMPARE: lift_compare(x); break;
  case X86_TEST: compute(x, OP_AND); break;
  case X86_ADD: case X86_SUBTRACT: case X86_MULTIPLY: case X86_AND: case X86_OR: case X86_XOR:
  case X86_SHIFT_LEFT: case X86_SHIFT_RIGHT: case X86_SHIFT_SIGNED: lift_arithmetic(x); break;
  case X86_CALL: lift_transfer(x, OP_CALL); break;
  case X86_JUMP: lift_transfer(x, OP_JUMP); break;
  case X86_BRANCH: emit_branch(lifter, condition_of(x), destination_of(x), x->decoded.length); break;
  case X86_RETURN: emit(lifter, OP_RETURN, NO_REGISTER, NO_REGISTER, NO_REGISTER, 8); break;
  case X86_SELECT: lift_select(x); break;
  case X86_COPY: lift_copy(x, OP_MOVE); break;
  case X86_REPEATED_COPY: lift_copy(x, OP_MULTIPLY); break;
  case X86_FILL: lift_fill(x); break;
  case X86_MOVE_VECTOR: lift_vector_move(x); break;
  case X86_MOVE_LANE: lift_scalar_move(x, 8); break;
  case X86_MOVE_HALF_LANE: lift_scalar_move(x, 4); break;
  case X86_PAIR_LANES: lift_pair(x); break;
  case X86_INSERT_LANE: lift_insert(x, 1); break;
  case X86_INSERT_TWO_LANES: lift_insert(x, 2); break;
  case X86_BROADCAST: lift_broadcast(x); break;
  case X86_CLEAR_VECTOR: zero_lanes(x, 0); break;
    // clang-format on
  }
}

size_t lift_x86(Lifter *lifter) {
  const Bytes section = lifter->section->bytes;
  const Bytes code = {section.data + lifter->at, section.size - (size_t)lifter->at};
  Instruction x;
  if ((!x86_decode_common(code, &x.decoded) && !x86_decode_any(code, &x.decoded)) ||
      x.decoded.meaning == X86_TRAP)
    return 0;
  x.lifter = lifter;
  x.relocation = relocation_of(lifter, x.decoded.displacement);
  lift(&x);
  return x.decoded.length;
}
