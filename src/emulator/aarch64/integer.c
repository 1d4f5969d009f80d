// Arithmetic and logic on general registers. One handler serves both widths: it computes in 64 bits
// and keeps BITS of the result.
#include "emulator/aarch64/decode.h"

typedef enum Shift {
  LSL,
  LSR,
  ASR,
  ROR,
  EXTEND
} Shift;

// The bits of AArch64's `opc`, and the one that inverts the second operand.
enum {
  LOGIC_OR = 1,
  LOGIC_XOR = 2,
  LOGIC_TEST = 3,
  SUM_SETS_FLAGS = 1,
  SUM_SUBTRACTS = 2,
  INVERTS = 4,
  OPCODE = CONDITION
};

static void set_result(Cpu *cpu, const Instruction *instruction, uint64_t value) {
  REGISTER(RD) = value & low_mask(OPERAND(BITS));
}

static uint64_t shifted(uint64_t value, Shift shift, unsigned amount, unsigned bits) {
  if (shift == LSL)
    return value << amount;
  if (shift == ROR)
    return rotated_right(value, amount, bits);
  return shift == LSR ? (value & low_mask(bits)) >> amount
                      : (uint64_t)(sign_extended(value, bits) >> amount);
}

// A form with an immediate has the zero register for RM, and the others have 0 for the immediate.
static uint64_t second_operand(const Cpu *cpu, const Instruction *instruction) {
  if (OPERAND(KIND) == EXTEND)
    return extended_register(cpu, instruction);
  return shifted(REGISTER(RM), OPERAND(KIND), OPERAND(AMOUNT), OPERAND(BITS)) |
         (uint64_t)instruction->immediate;
}

static void add_immediate(Cpu *cpu, const Instruction *instruction) {
  set_result(cpu, instruction, REGISTER(RN) + (uint64_t)instruction->immediate);
}

static void add_with_carry(Cpu *cpu, const Instruction *instruction, uint64_t b, bool carry) {
  const uint64_t a = REGISTER(RN);
  b = OPERAND(OPCODE) & SUM_SUBTRACTS ? ~b : b;
  if (OPERAND(OPCODE) & SUM_SETS_FLAGS)
    cpu->registers[NZCV_REGISTER] = nzcv_of_sum(a, b, carry, OPERAND(BITS));
  set_result(cpu, instruction, a + b + carry);
}

static void add(Cpu *cpu, const Instruction *instruction) {
  add_with_carry(cpu, instruction, second_operand(cpu, instruction),
                 OPERAND(OPCODE) & SUM_SUBTRACTS);
}

static void add_carry(Cpu *cpu, const Instruction *instruction) {
  add_with_carry(cpu, instruction, REGISTER(RM), cpu->registers[NZCV_REGISTER] & NZCV_C);
}

static void logic(Cpu *cpu, const Instruction *instruction) {
  const unsigned opcode = OPERAND(OPCODE) & 3U;
  const uint64_t a = REGISTER(RN);
  const uint64_t b =
      second_operand(cpu, instruction) ^ (OPERAND(OPCODE) & INVERTS ? UINT64_MAX : 0);
  const uint64_t result = opcode == LOGIC_OR ? a | b : opcode == LOGIC_XOR ? a ^ b : a & b;
  if (opcode == LOGIC_TEST)
    cpu->registers[NZCV_REGISTER] = nzcv_of_result(result, OPERAND(BITS));
  set_result(cpu, instruction, result);
}

// Sets the width, the opcode, RD and RN. A form that sets the flags cannot write the stack pointer.
static void use_common(Decoding *decoding, bool sets_flags, bool writes_stack, bool reads_stack) {
  use_width(decoding);
  set_operand(decoding, OPCODE, field(decoding, 29, 2));
  set_operand(decoding, RM, ZERO_REGISTER);
  use_result(decoding, RD,
             writes_stack && !sets_flags ? field(decoding, AT_RD, 5) : or_discard(decoding, AT_RD));
  use_source(decoding, RN, reads_stack ? field(decoding, AT_RN, 5) : or_zero(decoding, AT_RN));
  decoding->dataflow.writes |= sets_flags ? FLAGS_BIT : 0;
}

static void use_three_registers(Decoding *decoding, bool sets_flags) {
  use_common(decoding, sets_flags, false, false);
  use_source(decoding, RM, or_zero(decoding, AT_RM));
}

static bool decode_address(Decoding *decoding) {
  const uint64_t offset = (uint64_t)signed_field(decoding, 5, 19) << 2 | field(decoding, 29, 2);
  use_result(decoding, RD, or_discard(decoding, AT_RD));
  return decode_as_constant(decoding, flag(decoding, 31) ? ((decoding->pc >> 12) + offset) << 12
                                                         : decoding->pc + offset);
}

static bool decode_add_immediate(Decoding *decoding) {
  const int64_t value = (int64_t)field(decoding, 10, 12) << (flag(decoding, 22) ? 12 : 0);
  const bool sets_flags = flag(decoding, 29);
  use_common(decoding, sets_flags, true, true);
  decoding->instruction->immediate = flag(decoding, 30) && !sets_flags ? -value : value;
  return run_by(decoding, sets_flags ? add : add_immediate);
}

// The immediate is a run of ones, rotated within an element that is then repeated.
static bool decode_logic_immediate(Decoding *decoding) {
  const unsigned size_and_ones = field(decoding, 22, 1) << 6 | (~field(decoding, 10, 6) & 63);
  if (size_and_ones < 2)
    return false;
  const unsigned size = 64U >> leading_zeros(size_and_ones, 7);
  const uint64_t ones = low_mask((field(decoding, 10, 6) & (size - 1)) + 1);
  use_common(decoding, field(decoding, 29, 2) == LOGIC_TEST, true, false);
  decoding->instruction->immediate =
      (int64_t)replicated(rotated_right(ones, field(decoding, 16, 6), size), size);
  return run_by(decoding, logic);
}

// The displacement has the bits of RD that stay.
static void move_keeping(Cpu *cpu, const Instruction *instruction) {
  set_result(cpu, instruction,
             (REGISTER(RD) & (uint64_t)instruction->displacement) |
                 (uint64_t)instruction->immediate);
}

static bool decode_move_wide(Decoding *decoding) {
  const unsigned shift = field(decoding, 21, 2) * 16;
  const uint64_t value = (uint64_t)field(decoding, 5, 16) << shift;
  const uint64_t mask = low_mask(use_width(decoding));
  use_result(decoding, RD, or_discard(decoding, AT_RD));
  if (!flag(decoding, 29))
    return decode_as_constant(decoding, (flag(decoding, 30) ? value : ~value) & mask);
  use_source(decoding, RD, or_discard(decoding, AT_RD));
  decoding->instruction->immediate = (int64_t)value;
  decoding->instruction->displacement = (int64_t) ~((uint64_t)0xffff << shift);
  return run_by(decoding, move_keeping);
}

// Takes the bits of RN below OPTION and from AMOUNT up, and moves them left by KIND.
static void move_bits(Cpu *cpu, const Instruction *instruction) {
  const unsigned bits = (unsigned)OPERAND(OPTION) - OPERAND(AMOUNT);
  const uint64_t taken = extended(REGISTER(RN) >> OPERAND(AMOUNT), bits, OPERAND(OPCODE) == 0);
  set_result(cpu, instruction,
             (REGISTER(RD) & (uint64_t)instruction->displacement) | taken << OPERAND(KIND));
}

static bool decode_bit_field(Decoding *decoding) {
  use_common(decoding, false, false, false);
  const unsigned bits = use_width(decoding);
  const unsigned rotation = field(decoding, 16, 6);
  const unsigned top = field(decoding, 10, 6);
  if (rotation >= bits || top >= bits)
    return false;
  const unsigned from = top >= rotation ? rotation : 0;
  const unsigned to = top >= rotation ? 0 : bits - rotation;
  set_operand(decoding, AMOUNT, from);
  set_operand(decoding, OPTION, top + 1);
  set_operand(decoding, KIND, to);
  if (flag(decoding, 29)) { // bfm
    use_source(decoding, RD, or_discard(decoding, AT_RD));
    decoding->instruction->displacement = (int64_t) ~(low_mask(top + 1 - from) << to);
  }
  return run_by(decoding, move_bits);
}

static void extract(Cpu *cpu, const Instruction *instruction) {
  const Uint128 both =
      (Uint128)REGISTER(RN) << OPERAND(BITS) | (REGISTER(RM) & low_mask(OPERAND(BITS)));
  set_result(cpu, instruction, (uint64_t)(both >> OPERAND(AMOUNT)));
}

static bool decode_extract(Decoding *decoding) {
  use_three_registers(decoding, false);
  set_operand(decoding, AMOUNT, field(decoding, 10, 6));
  return run_by(decoding, extract);
}

// Memory tags, pacga, and the minimum and maximum of Armv8.9.
static bool decode_other(Decoding *decoding) {
  use_result(decoding, RD, or_discard(decoding, AT_RD));
  return decode_as_unknown(decoding);
}

bool aarch64_decode_immediate(Decoding *decoding) {
  static const Encoding TABLE[] = {{0x1f800000, 0x11000000, decode_add_immediate},
                                   {0x1f000000, 0x10000000, decode_address},
                                   {0x1f800000, 0x12800000, decode_move_wide},
                                   {0x1f800000, 0x13000000, decode_bit_field},
                                   {0x1f800000, 0x12000000, decode_logic_immediate},
                                   {0x7fa00000, 0x13800000, decode_extract},
                                   {0, 0, decode_other}};
  return decode_by_table(decoding, TABLE);
}

static void use_shifted_register(Decoding *decoding, bool sets_flags) {
  use_three_registers(decoding, sets_flags);
  set_operand(decoding, KIND, field(decoding, 22, 2));
  set_operand(decoding, AMOUNT, field(decoding, 10, 6));
}

static bool decode_move(Decoding *decoding) {
  use_common(decoding, false, false, false);
  use_source(decoding, RN, or_zero(decoding, AT_RM));
  return run_by(decoding, add_immediate);
}

static bool decode_logic(Decoding *decoding) {
  use_shifted_register(decoding, field(decoding, 29, 2) == LOGIC_TEST);
  set_operand(decoding, OPCODE, field(decoding, 29, 2) | field(decoding, 21, 1) * INVERTS);
  return run_by(decoding, logic);
}

static bool decode_add_shifted(Decoding *decoding) {
  use_shifted_register(decoding, flag(decoding, 29));
  return run_by(decoding, add);
}

static bool decode_add_extended(Decoding *decoding) {
  use_common(decoding, flag(decoding, 29), true, true);
  use_source(decoding, RM, or_zero(decoding, AT_RM));
  set_operand(decoding, KIND, EXTEND);
  set_operand(decoding, OPTION, field(decoding, 13, 3));
  set_operand(decoding, AMOUNT, field(decoding, 10, 3));
  return run_by(decoding, add);
}

static bool decode_add_carry(Decoding *decoding) {
  use_three_registers(decoding, flag(decoding, 29));
  decoding->dataflow.reads |= FLAGS_BIT;
  return run_by(decoding, add_carry);
}

static void compare_if(Cpu *cpu, const Instruction *instruction) {
  const uint64_t b = REGISTER(RM) | (uint64_t)instruction->immediate;
  const bool subtracts = OPERAND(KIND);
  cpu->registers[NZCV_REGISTER] =
      passes(cpu, instruction)
          ? nzcv_of_sum(REGISTER(RN), subtracts ? ~b : b, subtracts, OPERAND(BITS))
          : OPERAND(OPTION);
}

static bool decode_compare_if(Decoding *decoding) {
  const bool has_immediate = flag(decoding, 11);
  use_width(decoding);
  use_source(decoding, RN, or_zero(decoding, AT_RN));
  use_source(decoding, RM, has_immediate ? ZERO_REGISTER : or_zero(decoding, AT_RM));
  use_condition(decoding, 12);
  set_operand(decoding, KIND, flag(decoding, 30));
  set_operand(decoding, OPTION, field(decoding, 0, 4));
  decoding->instruction->immediate = has_immediate ? field(decoding, AT_RM, 5) : 0;
  decoding->dataflow.writes |= FLAGS_BIT;
  return run_by(decoding, compare_if);
}

static void choose(Cpu *cpu, const Instruction *instruction) {
  const uint64_t other = (REGISTER(RM) ^ (uint64_t)instruction->immediate) + OPERAND(AMOUNT);
  set_result(cpu, instruction, passes(cpu, instruction) ? REGISTER(RN) : other);
}

static bool decode_select(Decoding *decoding) {
  use_three_registers(decoding, false);
  use_condition(decoding, 12);
  set_operand(decoding, AMOUNT, flag(decoding, 10));
  decoding->instruction->immediate = flag(decoding, 30) ? -1 : 0;
  return run_by(decoding, choose);
}

static void divide(Cpu *cpu, const Instruction *instruction) {
  const Int128 a = number_in(REGISTER(RN), OPERAND(BITS), OPERAND(KIND) & 1);
  const Int128 b = number_in(REGISTER(RM), OPERAND(BITS), OPERAND(KIND) & 1);
  set_result(cpu, instruction, b ? (uint64_t)(a / b) : 0);
}

static void shift_by_register(Cpu *cpu, const Instruction *instruction) {
  const unsigned amount = (unsigned)REGISTER(RM) & (OPERAND(BITS) - 1U);
  set_result(cpu, instruction, shifted(REGISTER(RN), OPERAND(KIND) & 3U, amount, OPERAND(BITS)));
}

static void checksum(Cpu *cpu, const Instruction *instruction) {
  const uint32_t polynomial = OPERAND(KIND) & 4 ? 0x82f63b78 : 0xedb88320;
  uint32_t sum = (uint32_t)REGISTER(RN);
  for (unsigned i = 0; i < 8U << (OPERAND(KIND) & 3); i++)
    sum = sum >> 1 ^ ((sum ^ REGISTER(RM) >> i) & 1 ? polynomial : 0);
  REGISTER(RD) = sum;
}

static bool decode_two_sources(Decoding *decoding) {
  const unsigned opcode = field(decoding, 10, 6);
  use_three_registers(decoding, false);
  set_operand(decoding, KIND, opcode);
  if (opcode >> 1 == 1)
    return run_by(decoding, divide);
  if (opcode >> 2 == 2)
    return run_by(decoding, shift_by_register);
  return opcode >> 3 == 2 ? run_by(decoding, checksum) : decode_as_unknown(decoding);
}

static void reorder_or_count(Cpu *cpu, const Instruction *instruction) {
  const uint64_t value = REGISTER(RN);
  const unsigned bits = OPERAND(BITS);
  const unsigned opcode = OPERAND(KIND);
  if (opcode < 4)
    set_result(cpu, instruction,
               opcode ? reversed(value, 8, 8U << opcode) : reversed(value, 1, bits));
  else
    REGISTER(RD) = opcode == 4 ? leading_zeros(value, bits) : leading_signs(value, bits);
}

static bool decode_one_source(Decoding *decoding) {
  use_common(decoding, false, false, false);
  set_operand(decoding, KIND, field(decoding, 10, 6));
  return field(decoding, 10, 11) <= 5 ? run_by(decoding, reorder_or_count)
                                      : decode_as_unknown(decoding);
}

// The factors have AMOUNT bits, and are signed unless OPTION says otherwise.
static void multiply_add(Cpu *cpu, const Instruction *instruction) {
  const uint64_t product = extended(REGISTER(RN), OPERAND(AMOUNT), !OPERAND(OPTION)) *
                           extended(REGISTER(RM), OPERAND(AMOUNT), !OPERAND(OPTION));
  set_result(cpu, instruction, REGISTER(RA) + (OPERAND(KIND) ? -product : product));
}

static void multiply_high(Cpu *cpu, const Instruction *instruction) {
  const Uint128 a = (Uint128)number_in(REGISTER(RN), 64, !OPERAND(OPTION));
  REGISTER(RD) = (uint64_t)(a * (Uint128)number_in(REGISTER(RM), 64, !OPERAND(OPTION)) >> 64);
}

static bool decode_multiply(Decoding *decoding) {
  use_three_registers(decoding, false);
  use_source(decoding, RA, or_zero(decoding, AT_RA));
  set_operand(decoding, KIND, flag(decoding, 15));
  set_operand(decoding, AMOUNT, flag(decoding, 21) ? 32 : 64);
  set_operand(decoding, OPTION, flag(decoding, 23));
  return run_by(decoding, flag(decoding, 22) ? multiply_high : multiply_add);
}

bool aarch64_decode_register(Decoding *decoding) {
  static const Encoding TABLE[] = {
      {0x7fe0ffe0, 0x2a0003e0, decode_move},
      {0x1f200000, 0x0b000000, decode_add_shifted},
      {0x1f000000, 0x0a000000, decode_logic},
      {0x1fe00000, 0x0b200000, decode_add_extended},
      {0x3fe00800, 0x1a800000, decode_select},
      {0x7f000000, 0x1b000000, decode_multiply},
      {0x3fe00410, 0x3a400000, decode_compare_if},
      {0x7fe00000, 0x1ac00000, decode_two_sources},
      {0xffff8000, 0xdac10000, decode_as_no_operation}, // pac, aut, xpac: no pointer is signed
      {0x7fe00000, 0x5ac00000, decode_one_source},
      {0x1fe0fc00, 0x1a000000, decode_add_carry},
      {0, 0, decode_as_unsupported}};
  return decode_by_table(decoding, TABLE);
}
