// AArch64 instructions as ops. The encodings are fixed-width and regular, so the classes that move
// names and addresses are decoded here by their bit patterns. A vector register is two lanes.
#include "startup/lift.h"

enum {
  STACK_OR_ZERO = 31,
  INSTRUCTION_SIZE = 4
};

const Abi abi_aarch64 = {.arguments = {0, 1, 2, 3, 4, 5, 6, 7, 8},
                         .register_count = 9,
                         .last_is_result = true,
                         .stack = STACK_OR_ZERO,
                         .result = 0,
                         .second_result = 1,
                         .preserved = 0xfff80000};

typedef struct Instruction {
  Lifter *lifter;
  uint32_t bits;
  const Reference *reference;
} Instruction;

static uint32_t field(const Instruction *x, unsigned low, unsigned width) {
  return x->bits >> low & ((1U << width) - 1);
}

static int64_t signed_field(const Instruction *x, unsigned low, unsigned width) {
  const int64_t sign = (int64_t)1 << (width - 1);
  return ((int64_t)field(x, low, width) ^ sign) - sign;
}

static unsigned width_of(const Instruction *x) {
  return field(x, 31, 1) ? 8 : 4;
}

// Register 31 is the stack pointer in addresses and immediate sums, and zero elsewhere.
static Register base_at(const Instruction *x, unsigned low) {
  return (Register)field(x, low, 5);
}

static Register source_at(const Instruction *x, unsigned low, Register spare) {
  if (field(x, low, 5) != STACK_OR_ZERO)
    return base_at(x, low);
  emit_with_constant(x->lifter, OP_MOVE, spare, NO_REGISTER, 0, 8);
  return spare;
}

static Register result_at(const Instruction *x, unsigned low) {
  return field(x, low, 5) == STACK_OR_ZERO ? REGISTER_SPARE : base_at(x, low);
}

static Register vector_at(const Instruction *x, unsigned low, unsigned lane) {
  return (Register)(FIRST_VECTOR + 2 * field(x, low, 5) + lane);
}

static bool refers(const Instruction *x, ReferenceKind kind) {
  return x->reference && x->reference->kind == kind;
}

static void emit_referenced(const Instruction *x, Register to) {
  emit_symbol_address(x->lifter, to, x->reference->symbol, x->reference->addend);
}

// adr, adrp. In an object, the instruction that adds the low bits names the whole address again.
static void lift_address(const Instruction *x) {
  Lifter *lifter = x->lifter;
  const int64_t distance = signed_field(x, 5, 19) * 4 + field(x, 29, 2);
  const int64_t in_page = (int64_t)((lifter->section->address + lifter->at) & 0xfff);
  if (refers(x, REFERENCE_RELATIVE))
    emit_referenced(x, result_at(x, 0));
  else if (x->reference)
    emit_forget(lifter, result_at(x, 0));
  else
    emit_section_address(lifter, result_at(x, 0),
                         (int64_t)lifter->at +
                             (field(x, 31, 1) ? distance * 4096 - in_page : distance));
}

static void emit_sum(const Instruction *x, Register to, Register left) {
  const bool subtracts = field(x, 30, 1);
  const bool sets_flags = field(x, 29, 1);
  if (sets_flags && subtracts)
    emit(x->lifter, OP_COMPARE, NO_REGISTER, left, REGISTER_RIGHT, width_of(x));
  emit(x->lifter, subtracts ? OP_SUBTRACT : OP_ADD, to, left, REGISTER_RIGHT, width_of(x));
  if (sets_flags && !subtracts)
    emit_with_constant(x->lifter, OP_COMPARE, NO_REGISTER, to, 0, width_of(x));
}

static Register sum_result(const Instruction *x) {
  return field(x, 29, 1) ? result_at(x, 0) : base_at(x, 0);
}

static void lift_add_immediate(const Instruction *x) {
  if (refers(x, REFERENCE_PAGE_OFFSET)) {
    emit_referenced(x, base_at(x, 0));
    return;
  }
  emit_with_constant(x->lifter, OP_MOVE, REGISTER_RIGHT, NO_REGISTER,
                     (int64_t)field(x, 10, 12) << (12 * field(x, 22, 1)), 8);
  emit_sum(x, sum_result(x), base_at(x, 5));
}

static void shift_right_operand(const Instruction *x) {
  static const OpCode shifts[] = {OP_SHIFT_LEFT, OP_SHIFT_RIGHT, OP_SHIFT_SIGNED, OP_FORGET};
  emit_with_constant(x->lifter, shifts[field(x, 22, 2)], REGISTER_RIGHT,
                     source_at(x, 16, REGISTER_RIGHT), field(x, 10, 6), width_of(x));
}

static void extend_right_operand(const Instruction *x, unsigned shift) {
  emit(x->lifter, field(x, 15, 1) ? OP_EXTEND : OP_MOVE, REGISTER_RIGHT, NO_REGISTER,
       source_at(x, 16, REGISTER_RIGHT), 1U << field(x, 13, 2));
  emit_with_constant(x->lifter, OP_SHIFT_LEFT, REGISTER_RIGHT, REGISTER_RIGHT, shift, 8);
}

static void lift_add_register(const Instruction *x) {
  if (field(x, 21, 1)) {
    extend_right_operand(x, field(x, 10, 3));
    emit_sum(x, sum_result(x), base_at(x, 5));
  } else {
    shift_right_operand(x);
    emit_sum(x, result_at(x, 0), source_at(x, 5, REGISTER_LEFT));
  }
}

static void emit_logic(const Instruction *x, Register to) {
  static const OpCode codes[] = {OP_AND, OP_OR, OP_XOR, OP_AND};
  emit(x->lifter, codes[field(x, 29, 2)], to, source_at(x, 5, REGISTER_LEFT), REGISTER_RIGHT,
       width_of(x));
  if (field(x, 29, 2) == 3)
    emit_with_constant(x->lifter, OP_COMPARE, NO_REGISTER, to, 0, width_of(x));
}

static uint64_t low_bits(unsigned count) {
  return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

// A logical immediate is a rotated run of ones, repeated to fill the register.
static uint64_t bit_pattern(const Instruction *x) {
  const uint32_t shape = field(x, 22, 1) << 6 | (~field(x, 10, 6) & 0x3f);
  unsigned period = 64;
  while (period > 2 && !(shape & period))
    period /= 2;
  const uint64_t ones = low_bits((field(x, 10, 6) & (period - 1)) + 1);
  const unsigned turn = field(x, 16, 6) & (period - 1);
  uint64_t pattern = (turn ? ones >> turn | ones << (period - turn) : ones) & low_bits(period);
  for (; period < 64; period *= 2)
    pattern |= pattern << period;
  return pattern;
}

static void lift_logic_immediate(const Instruction *x) {
  emit_with_constant(x->lifter, OP_MOVE, REGISTER_RIGHT, NO_REGISTER, (int64_t)bit_pattern(x), 8);
  emit_logic(x, field(x, 29, 2) == 3 ? result_at(x, 0) : base_at(x, 0));
}

static void lift_logic_register(const Instruction *x) {
  shift_right_operand(x);
  if (field(x, 21, 1))
    emit_with_constant(x->lifter, OP_XOR, REGISTER_RIGHT, REGISTER_RIGHT, -1, 8);
  emit_logic(x, result_at(x, 0));
}

// movn, movz, movk: how short names are spelled, sixteen bits at a time.
static void lift_move_wide(const Instruction *x) {
  const unsigned shift = 16 * field(x, 21, 2);
  const uint64_t part = (uint64_t)field(x, 5, 16) << shift;
  const Register to = result_at(x, 0);
  if (field(x, 29, 2) != 3) {
    emit_with_constant(x->lifter, OP_MOVE, to, NO_REGISTER,
                       (int64_t)(field(x, 29, 2) ? part : ~part), width_of(x));
    return;
  }
  emit_with_constant(x->lifter, OP_AND, to, to, (int64_t) ~(UINT64_C(0xffff) << shift), 8);
  emit_with_constant(x->lifter, OP_OR, to, to, (int64_t)part, width_of(x));
}

// sbfm and ubfm, which spell every shift and extension: move the field to the top, then down.
static void lift_bit_field(const Instruction *x) {
  const unsigned rotate = field(x, 16, 6);
  const unsigned top = field(x, 10, 6);
  const unsigned up = 63 - top;
  const unsigned down = top >= rotate ? up + rotate : up + rotate - 8 * width_of(x);
  const OpCode shift = field(x, 29, 2) == 0 ? OP_SHIFT_SIGNED : OP_SHIFT_RIGHT;
  emit_with_constant(x->lifter, OP_SHIFT_LEFT, REGISTER_LEFT, source_at(x, 5, REGISTER_LEFT), up,
                     8);
  emit_with_constant(x->lifter, shift, REGISTER_LEFT, REGISTER_LEFT, down, 8);
  emit(x->lifter, field(x, 29, 2) == 1 ? OP_FORGET : OP_MOVE, result_at(x, 0), NO_REGISTER,
       REGISTER_LEFT, width_of(x));
}

static Condition condition_at(const Instruction *x, unsigned low) {
  static const Condition conditions[16] = {IF_EQUAL,    IF_UNEQUAL,      IF_NOT_BELOW, IF_BELOW,
                                           IF_NEGATIVE, IF_NOT_NEGATIVE, IF_UNKNOWN,   IF_UNKNOWN,
                                           IF_ABOVE,    IF_NOT_ABOVE,    IF_NOT_LESS,  IF_LESS,
                                           IF_GREATER,  IF_NOT_GREATER,  IF_UNKNOWN,   IF_UNKNOWN};
  return conditions[field(x, low, 4)];
}

// csel, csinc
static void lift_select(const Instruction *x) {
  emit_with_constant(x->lifter, OP_ADD, REGISTER_RIGHT, source_at(x, 16, REGISTER_RIGHT),
                     field(x, 10, 1), 8);
  emit(x->lifter, OP_SELECT, result_at(x, 0), source_at(x, 5, REGISTER_LEFT), REGISTER_RIGHT, 8)
      ->condition = condition_at(x, 12);
}

static void lift_multiply_add(const Instruction *x) {
  emit(x->lifter, OP_MULTIPLY, REGISTER_RIGHT, source_at(x, 5, REGISTER_LEFT),
       source_at(x, 16, REGISTER_RIGHT), 8);
  emit(x->lifter, field(x, 15, 1) ? OP_SUBTRACT : OP_ADD, result_at(x, 0),
       source_at(x, 10, REGISTER_LEFT), REGISTER_RIGHT, width_of(x));
}

// One register's worth of a load or store.
typedef struct Access {
  unsigned size;
  bool loads;
  bool vector;
  bool extends;
} Access;

static void emit_access(const Instruction *x, Access access, unsigned low, int64_t offset) {
  for (unsigned lane = 0; 8 * lane < access.size; lane++, offset += 8) {
    if (!access.loads) {
      emit_store(x->lifter, REGISTER_ADDRESS, offset,
                 access.vector ? vector_at(x, low, lane) : source_at(x, low, REGISTER_LEFT),
                 access.size);
      continue;
    }
    const Register to = access.vector ? vector_at(x, low, lane) : result_at(x, low);
    emit_with_constant(x->lifter, OP_LOAD, to, REGISTER_ADDRESS, offset, access.size);
    if (access.extends)
      emit(x->lifter, OP_EXTEND, to, NO_REGISTER, to, access.size);
  }
}

// Modes 1 and 3 move the base register, after and before the access.
static void emit_indexed_address(const Instruction *x, unsigned mode, int64_t offset) {
  const Register base = base_at(x, 5);
  emit_with_constant(x->lifter, OP_ADD, REGISTER_ADDRESS, base, mode == 1 ? 0 : offset, 8);
  if (mode & 1)
    emit_with_constant(x->lifter, OP_ADD, base, base, offset, 8);
}

static void lift_load_store(const Instruction *x) {
  const bool vector = field(x, 26, 1);
  const unsigned scale = vector && field(x, 23, 1) ? 4 : field(x, 30, 2);
  const bool extends = !vector && field(x, 23, 1);
  if (extends && scale == 3) // prfm
    return;
  if (refers(x, REFERENCE_SLOT_OFFSET)) {
    emit_referenced(x, vector ? vector_at(x, 0, 0) : result_at(x, 0));
    return;
  }
  if (refers(x, REFERENCE_PAGE_OFFSET)) {
    emit_referenced(x, REGISTER_ADDRESS);
  } else if (field(x, 24, 1)) {
    emit_indexed_address(x, 0, (int64_t)field(x, 10, 12) << scale);
  } else if (field(x, 21, 1)) {
    extend_right_operand(x, field(x, 12, 1) * scale);
    emit(x->lifter, OP_ADD, REGISTER_ADDRESS, base_at(x, 5), REGISTER_RIGHT, 8);
  } else {
    emit_indexed_address(x, field(x, 10, 2), signed_field(x, 12, 9));
  }
  emit_access(x, (Access){1U << scale, extends || field(x, 22, 1), vector, extends}, 0, 0);
}

// Apple's linkers turn "adrp, ldr" into this where the data is near.
static void lift_literal_load(const Instruction *x) {
  const bool vector = field(x, 26, 1);
  const unsigned form = field(x, 30, 2);
  if (form == 3) // prfm
    return;
  if (x->reference)
    emit_forget(x->lifter, REGISTER_ADDRESS);
  else
    emit_section_address(x->lifter, REGISTER_ADDRESS,
                         (int64_t)x->lifter->at + 4 * signed_field(x, 5, 19));
  const bool extends = !vector && form == 2;
  emit_access(x, (Access){extends ? 4 : 4U << form, true, vector, extends}, 0, 0);
}

static void lift_pair(const Instruction *x) {
  const bool vector = field(x, 26, 1);
  const unsigned size = 4U << (vector ? field(x, 30, 2) % 3 : field(x, 31, 1));
  const Access access = {size, field(x, 22, 1), vector, !vector && field(x, 30, 1)};
  emit_indexed_address(x, field(x, 23, 2), signed_field(x, 15, 7) * size);
  emit_access(x, access, 0, 0);
  emit_access(x, access, 10, size);
}

// Ordered and exclusive accesses: ldar, stlr, ldaxr, stlxr.
static void lift_ordered(const Instruction *x) {
  emit_indexed_address(x, 0, 0);
  emit_access(x, (Access){.size = 1U << field(x, 30, 2), .loads = field(x, 22, 1)}, 0, 0);
  if (!field(x, 22, 1))
    emit_forget(x->lifter, result_at(x, 16));
}

// swp, and cas, which is taken to succeed. Bit 29 tells them apart; their registers are opposite.
static void lift_swap(const Instruction *x) {
  const unsigned size = 1U << field(x, 30, 2);
  const bool is_plain = field(x, 29, 1);
  emit_indexed_address(x, 0, 0);
  emit_with_constant(x->lifter, OP_LOAD, REGISTER_RIGHT, REGISTER_ADDRESS, 0, size);
  emit_access(x, (Access){.size = size}, is_plain ? 16 : 0, 0);
  emit(x->lifter, OP_MOVE, result_at(x, is_plain ? 0 : 16), NO_REGISTER, REGISTER_RIGHT, 8);
}

// fmov between a general register and either lane
static void lift_lane_move(const Instruction *x) {
  const unsigned lane = field(x, 19, 1);
  if (field(x, 16, 1))
    emit(x->lifter, OP_MOVE, vector_at(x, 0, lane), NO_REGISTER, source_at(x, 5, REGISTER_LEFT),
         width_of(x));
  else
    emit(x->lifter, OP_MOVE, result_at(x, 0), NO_REGISTER, vector_at(x, 5, lane), width_of(x));
}

// ins Vd.d[i], from a general register or from another lane
static void lift_lane_insert(const Instruction *x) {
  const Register from =
      field(x, 29, 1) ? vector_at(x, 5, field(x, 14, 1)) : source_at(x, 5, REGISTER_LEFT);
  emit(x->lifter, OP_MOVE, vector_at(x, 0, field(x, 20, 1)), NO_REGISTER, from, 8);
}

static void lift_vector_move(const Instruction *x) {
  for (unsigned lane = 0; lane < 2; lane++)
    emit(x->lifter, field(x, 5, 5) == field(x, 16, 5) ? OP_MOVE : OP_FORGET, vector_at(x, 0, lane),
         NO_REGISTER, vector_at(x, 5, lane), 8);
}

static void lift_vector_zero(const Instruction *x) {
  for (unsigned lane = 0; lane < 2; lane++)
    emit_with_constant(x->lifter, OP_MOVE, vector_at(x, 0, lane), NO_REGISTER, 0, 8);
}

static void forget_vector(const Instruction *x) {
  emit_forget(x->lifter, vector_at(x, 0, 0));
  emit_forget(x->lifter, vector_at(x, 0, 1));
}

static void forget_general(const Instruction *x) {
  emit_forget(x->lifter, result_at(x, 0));
}

static void forget_flags(const Instruction *x) {
  emit_unknown_flags(x->lifter);
}

static void lift_nothing(const Instruction *x) {
  (void)x;
}

static Destination destination_at(const Instruction *x, unsigned low, unsigned width) {
  if (x->reference)
    return (Destination){x->reference->symbol, x->reference->addend};
  return (Destination){NO_INDEX, (int64_t)x->lifter->at + 4 * signed_field(x, low, width)};
}

static void lift_direct(const Instruction *x) {
  (field(x, 31, 1) ? emit_call : emit_jump)(x->lifter, destination_at(x, 0, 26));
}

static void lift_conditional(const Instruction *x) {
  emit_branch(x->lifter, condition_at(x, 0), destination_at(x, 5, 19), INSTRUCTION_SIZE);
}

// cbz, cbnz, tbz, tbnz
static void lift_test_and_branch(const Instruction *x) {
  const bool one_bit = field(x, 25, 1);
  const uint64_t mask =
      one_bit ? UINT64_C(1) << (field(x, 31, 1) << 5 | field(x, 19, 5)) : UINT64_MAX;
  emit_with_constant(x->lifter, OP_AND, REGISTER_LEFT, source_at(x, 0, REGISTER_LEFT),
                     (int64_t)mask, 8);
  emit_with_constant(x->lifter, OP_COMPARE, NO_REGISTER, REGISTER_LEFT, 0, width_of(x));
  emit_branch(x->lifter, field(x, 24, 1) ? IF_UNEQUAL : IF_EQUAL,
              destination_at(x, 5, one_bit ? 14 : 19), INSTRUCTION_SIZE);
}

// br, blr, ret, and their authenticated forms
static void lift_indirect(const Instruction *x) {
  static const OpCode codes[] = {OP_JUMP, OP_CALL, OP_RETURN, OP_STOP};
  emit(x->lifter, codes[field(x, 21, 2)], NO_REGISTER, base_at(x, 5), NO_REGISTER, 8);
}

typedef struct Encoding {
  uint32_t mask;
  uint32_t bits;
  void (*lift)(const Instruction *x);
} Encoding;

// The first match wins.
static const Encoding encodings[] = {
    {0x3f20fc00, 0x38208000, lift_swap},
    {0x3f200c00, 0x38200000, forget_general}, // atomic arithmetic
    {0x3b000000, 0x18000000, lift_literal_load},
    {0x3a000000, 0x38000000, lift_load_store},
    {0x3a000000, 0x28000000, lift_pair},
    {0x1f800000, 0x11000000, lift_add_immediate},
    {0x1f000000, 0x0a000000, lift_logic_register},
    {0x1f000000, 0x10000000, lift_address},
    {0x7c000000, 0x14000000, lift_direct},
    {0x1f800000, 0x12800000, lift_move_wide},
    {0x1f000000, 0x0b000000, lift_add_register},
    {0xff000010, 0x54000000, lift_conditional},
    {0x7c000000, 0x34000000, lift_test_and_branch},
    {0xfe000000, 0xd6000000, lift_indirect},
    {0x1f800000, 0x12000000, lift_logic_immediate},
    {0x1f800000, 0x13000000, lift_bit_field},
    {0x7fe00800, 0x1a800000, lift_select},
    {0x7f400000, 0x1b000000, lift_multiply_add},
    {0x1fe00000, 0x1a400000, forget_flags}, // ccmp
    {0x3fa07c00, 0x08a07c00, lift_swap},
    {0x3f000000, 0x08000000, lift_ordered},
    {0x7f36fc00, 0x1e260000, lift_lane_move},
    {0xffeffc00, 0x4e081c00, lift_lane_insert},
    {0xffef8400, 0x6e080400, lift_lane_insert},
    {0xbfe0fc00, 0x0ea01c00, lift_vector_move},
    {0xbfff0fe0, 0x0f000400, lift_vector_zero},
    {0xbfffffe0, 0x2f00e400, lift_vector_zero},
    {0xff203c00, 0x1e202000, forget_flags},   // fcmp
    {0x7f20fc00, 0x1e200000, forget_general}, // conversions
    {0xffe00000, 0xd5000000, lift_nothing},   // hints, barriers
    {0x0c000000, 0x0c000000, forget_vector},
    {0x00000000, 0x00000000, forget_general},
};

size_t lift_aarch64(Lifter *lifter) {
  if (!bytes_has(lifter->section->bytes, lifter->at, INSTRUCTION_SIZE))
    return 0;
  const Instruction x = {lifter, load_u32(lifter->section->bytes.data + lifter->at, ORDER_LITTLE),
                         lift_reference(lifter, 0)};
  if (x.bits >> 16 == 0 || (x.bits & 0xffe00000) == 0xd4200000) // udf, brk
    return 0;
  const Encoding *encoding = encodings;
  while ((x.bits & encoding->mask) != encoding->bits)
    encoding++;
  encoding->lift(&x);
  return INSTRUCTION_SIZE;
}
