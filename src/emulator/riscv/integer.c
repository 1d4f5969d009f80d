// Integer arithmetic. The second operand is RM plus the immediate, one of which is zero.
#include "emulator/riscv/decode.h"

// clang-format off
typedef enum Operation {
  UNKNOWN, ADD, SUB, SLT, SLTU, XOR, OR, AND, XNOR, ORN, ANDN, MIN, MINU, MAX, MAXU,
  SH1ADD, SH2ADD, SH3ADD, CZERO_EQZ, CZERO_NEZ, PACK, PACKH,
  MUL, MULH, MULHSU, MULHU, DIV, DIVU, REM, REMU,
  SLL, SRL, SRA, ROL, ROR, BCLR, BEXT, BINV, BSET,
  CLZ, CTZ, CPOP, SEXT_B, SEXT_H, ORC_B, REV8
} Operation;

// By funct7 and funct3.
static const uint8_t OPERATIONS[128][8] = {
    [0x00] = {ADD, SLL, SLT, SLTU, XOR, SRL, OR, AND},
    [0x01] = {MUL, MULH, MULHSU, MULHU, DIV, DIVU, REM, REMU},
    [0x04] = {[0] = ADD, [1] = SLL, [4] = PACK, [7] = PACKH}, // add.uw, slli.uw
    [0x05] = {[4] = MIN, MINU, MAX, MAXU},
    [0x07] = {[5] = CZERO_EQZ, [7] = CZERO_NEZ},
    [0x10] = {[2] = SH1ADD, [4] = SH2ADD, [6] = SH3ADD},
    [0x14] = {[1] = BSET},
    [0x20] = {[0] = SUB, [4] = XNOR, SRA, ORN, ANDN},
    [0x24] = {[1] = BCLR, [5] = BEXT},
    [0x30] = {[1] = ROL, [5] = ROR},
    [0x34] = {[1] = BINV},
};
// clang-format on

static uint64_t operate_on_one(Operation operation, uint64_t a, unsigned bits) {
  const uint64_t low_sevens = replicated(0x7f, 8);
  switch (operation) {
  case CLZ:
    return leading_zeros(a, bits);
  case CTZ:
    return leading_zeros(reversed(a, 1, bits), bits);
  case CPOP:
    return (uint64_t)__builtin_popcountll(a);
  case SEXT_B:
  case SEXT_H:
    return extended(a, operation == SEXT_B ? 8 : 16, true);
  case ORC_B:
    return (((((a & low_sevens) + low_sevens) | a) & ~low_sevens) >> 7) * 0xff;
  default:
    return reversed(a, 8, bits);
  }
}

static uint64_t shift(Operation operation, uint64_t a, unsigned amount, unsigned bits) {
  switch (operation) {
  case SLL:
    return a << amount;
  case SRL:
    return a >> amount;
  case SRA:
    return (uint64_t)(sign_extended(a, bits) >> amount);
  case ROL:
  case ROR:
    return rotated_right(a, operation == ROL ? -amount : amount, bits);
  case BCLR:
    return a & ~((uint64_t)1 << amount);
  case BEXT:
    return a >> amount & 1;
  case BINV:
    return a ^ (uint64_t)1 << amount;
  default:
    return a | (uint64_t)1 << amount;
  }
}

static uint64_t multiply_or_divide(Operation operation, uint64_t a, uint64_t b, unsigned bits) {
  const bool is_signed = operation == MULH || operation == DIV || operation == REM;
  const Int128 x = number_in(a, bits, is_signed || operation == MULHSU);
  const Int128 y = number_in(b, bits, is_signed);
  if (operation <= MULHU)
    return (uint64_t)((Uint128)x * (Uint128)y >> (operation == MUL ? 0 : bits));
  if (operation <= DIVU)
    return y ? (uint64_t)(x / y) : UINT64_MAX;
  return y ? (uint64_t)(x % y) : a;
}

static uint64_t operate(Operation operation, uint64_t a, uint64_t b, unsigned bits) {
  const bool is_less = sign_extended(a, bits) < sign_extended(b, bits);
  switch (operation) {
  case ADD:
    return a + b;
  case SUB:
    return a - b;
  case SLT:
    return is_less;
  case SLTU:
    return a < b;
  case XOR:
    return a ^ b;
  case OR:
    return a | b;
  case AND:
    return a & b;
  case XNOR:
    return a ^ ~b;
  case ORN:
    return a | ~b;
  case ANDN:
    return a & ~b;
  case MIN:
  case MAX:
    return is_less == (operation == MIN) ? a : b;
  case MINU:
  case MAXU:
    return (a < b) == (operation == MINU) ? a : b;
  case SH1ADD:
  case SH2ADD:
  case SH3ADD:
    return (a << (operation - SH1ADD + 1)) + b;
  case CZERO_EQZ:
  case CZERO_NEZ:
    return (b == 0) == (operation == CZERO_EQZ) ? 0 : a;
  case PACK:
    return (a & low_mask(bits / 2)) | b << bits / 2;
  case PACKH:
    return (a & 0xff) | (b & 0xff) << 8;
  default:
    return operation >= CLZ   ? operate_on_one(operation, a, bits)
           : operation >= SLL ? shift(operation, a, (unsigned)b & (bits - 1), bits)
                              : multiply_or_divide(operation, a, b, bits);
  }
}

// The displacement has the bits of RN that count.
static void compute(Cpu *cpu, const Instruction *instruction) {
  const unsigned bits = OPERAND(BITS);
  const uint64_t a = REGISTER(RN) & (uint64_t)instruction->displacement;
  const uint64_t b = (REGISTER(RM) + (uint64_t)instruction->immediate) & low_mask(bits);
  set_result(cpu, instruction, operate(OPERAND(KIND), a, b, bits), bits);
}

static void add(Cpu *cpu, const Instruction *instruction) {
  set_result(cpu, instruction, REGISTER(RN) + REGISTER(RM) + (uint64_t)instruction->immediate,
             OPERAND(BITS));
}

// Where a shift would have its amount, an operation on one register has more of its opcode.
static Operation shift_or_unary(const Decoding *decoding, unsigned funct7) {
  static const uint8_t COUNTS[32] = {CLZ, CTZ, CPOP, UNKNOWN, SEXT_B, SEXT_H};
  const unsigned funct3 = funct3_of(decoding);
  if (funct7 == 0x30 && funct3 == 1)
    return COUNTS[rs2_of(decoding)];
  if (funct7 == 0x14 && funct3 == 5 && rs2_of(decoding) == 7)
    return ORC_B;
  if (funct7 == 0x34 && funct3 == 5 && rs2_of(decoding) == 24)
    return REV8;
  return OPERATIONS[funct7][funct3];
}

bool riscv_decode_arithmetic(Decoding *decoding) {
  const bool has_immediate = !flag(decoding, 5);
  const bool is_word = flag(decoding, 3);
  const bool shifts = has_immediate && (funct3_of(decoding) & 3) == 1;
  const unsigned funct7 = field(decoding, 25, 7) & (shifts ? 0x7e : has_immediate ? 0 : 0x7f);
  const Operation operation =
      shifts ? shift_or_unary(decoding, funct7) : OPERATIONS[funct7][funct3_of(decoding)];
  const bool is_unsigned_word = is_word && (funct7 == 0x10 || (funct7 == 4 && operation != PACK));
  use_rd(decoding);
  use_source(decoding, RN, rs1_of(decoding));
  use_source(decoding, RM, has_immediate ? 0 : rs2_of(decoding));
  if (operation == UNKNOWN || (funct7 == 4 && !is_word && operation != PACK && operation != PACKH))
    return decode_as_unknown(decoding);
  set_operand(decoding, KIND, operation);
  set_operand(decoding, BITS, is_word && !is_unsigned_word ? 32 : decoding->mode);
  decoding->instruction->immediate = has_immediate ? immediate_in(decoding->word, LAYOUT_I) : 0;
  decoding->instruction->displacement = (int64_t)low_mask(is_word ? 32 : 64);
  return run_by(decoding, operation == ADD && !is_unsigned_word ? add : compute);
}

// lui and auipc
bool riscv_decode_upper(Decoding *decoding) {
  const uint64_t value =
      (flag(decoding, 5) ? 0 : decoding->pc) + (uint64_t)immediate_in(decoding->word, LAYOUT_U);
  use_rd(decoding);
  return decode_as_constant(decoding, value & low_mask(decoding->mode));
}
