// Floating point, of BITS. A number that is not properly boxed in ones is taken as it is, since the
// C library's model leaves such results.
#include "emulator/risc/lanes.h"
#include "emulator/riscv/decode.h"

enum {
  ROUNDING = FIRST_FLOAT_OPERAND, // the field rm
  SOURCE_BITS,
  INTEGER_BITS
};

enum {
  RM_NEAREST = 0,
  RM_DYNAMIC = 7
};

static uint64_t source(const Cpu *cpu, const Instruction *instruction, unsigned operand) {
  return cpu->vectors[OPERAND(operand)].u64[0] & low_mask(OPERAND(SOURCE_BITS));
}

static unsigned rounding_field(const Cpu *cpu, const Instruction *instruction) {
  return OPERAND(ROUNDING) == RM_DYNAMIC ? (unsigned)cpu->registers[FLOAT_CONTROL_REGISTER] & 7
                                         : OPERAND(ROUNDING);
}

static FloatMode exact_mode(const Instruction *instruction) {
  return (FloatMode){.bits = OPERAND(SOURCE_BITS), .default_nan = true};
}

static FloatMode rounding_mode(Cpu *cpu, const Instruction *instruction) {
  const uint64_t rounding = rounding_field(cpu, instruction) == RM_NEAREST ? 0 : CONTROL_ROUNDING;
  return float_mode_under(cpu, CONTROL_DEFAULT_NAN | rounding, OPERAND(SOURCE_BITS));
}

static void arithmetic(Cpu *cpu, const Instruction *instruction) {
  set_float(cpu, instruction,
            float_operate(rounding_mode(cpu, instruction), OPERAND(KIND),
                          source(cpu, instruction, RN), source(cpu, instruction, RM)));
}

// KIND has a bit that negates the addend, and above it one that negates the product.
static void fused(Cpu *cpu, const Instruction *instruction) {
  const uint64_t sign = float_sign(OPERAND(BITS));
  set_float(cpu, instruction,
            float_multiply_add(rounding_mode(cpu, instruction),
                               source(cpu, instruction, RN) ^ (OPERAND(KIND) & 2 ? sign : 0),
                               source(cpu, instruction, RM),
                               source(cpu, instruction, RA) ^ (OPERAND(KIND) & 1 ? sign : 0)));
}

static void square_root(Cpu *cpu, const Instruction *instruction) {
  set_float(cpu, instruction,
            float_square_root(rounding_mode(cpu, instruction), source(cpu, instruction, RN)));
}

static void inject_sign(Cpu *cpu, const Instruction *instruction) {
  const uint64_t a = source(cpu, instruction, RN);
  const uint64_t b = source(cpu, instruction, RM);
  const uint64_t sign = OPERAND(ROUNDING) == 0 ? b : OPERAND(ROUNDING) == 1 ? ~b : a ^ b;
  set_float(cpu, instruction, a ^ ((a ^ sign) & float_sign(OPERAND(BITS))));
}

// A number is preferred even to a signalling NaN.
static void minimum_or_maximum(Cpu *cpu, const Instruction *instruction) {
  const uint64_t a = source(cpu, instruction, RN);
  const uint64_t b = source(cpu, instruction, RM);
  set_float(cpu, instruction,
            float_operate(
                exact_mode(instruction), OPERAND(ROUNDING) ? FLOAT_MAXIMUM : FLOAT_MINIMUM,
                float_is_nan(OPERAND(BITS), a) ? b : a, float_is_nan(OPERAND(BITS), b) ? a : b));
}

static void resize(Cpu *cpu, const Instruction *instruction) {
  set_float(
      cpu, instruction,
      float_resize(rounding_mode(cpu, instruction), source(cpu, instruction, RN), OPERAND(BITS)));
}

static void compare(Cpu *cpu, const Instruction *instruction) {
  static const uint8_t ORDERS[] = {IF_LESS | IF_EQUAL, IF_LESS, IF_EQUAL, 0};
  const FloatOrder order = float_compare(exact_mode(instruction), source(cpu, instruction, RN),
                                         source(cpu, instruction, RM));
  REGISTER(RD) = ORDERS[OPERAND(ROUNDING) & 3] >> order & 1U;
}

static FixedPoint integer_type(const Instruction *instruction) {
  return (FixedPoint){OPERAND(INTEGER_BITS), OPERAND(IS_SIGNED), 0};
}

// A NaN counts as infinitely large.
static void to_integer(Cpu *cpu, const Instruction *instruction) {
  static const uint8_t ROUNDINGS[8] = {ROUND_TO_EVEN, ROUND_TO_ZERO, ROUND_DOWN, ROUND_UP,
                                       ROUND_AWAY};
  const uint64_t a = source(cpu, instruction, RN);
  const uint64_t value = float_to_fixed(
      exact_mode(instruction), float_is_nan(OPERAND(BITS), a) ? float_infinity(OPERAND(BITS)) : a,
      integer_type(instruction), ROUNDINGS[rounding_field(cpu, instruction)]);
  set_result(cpu, instruction, value, OPERAND(INTEGER_BITS));
}

// A number that converts exactly does so in any rounding mode, as floor() and ceil() rely on.
static void from_integer(Cpu *cpu, const Instruction *instruction) {
  const FixedPoint type = integer_type(instruction);
  const uint64_t value = float_from_fixed(exact_mode(instruction), REGISTER(RN), type);
  const uint64_t back = float_to_fixed(exact_mode(instruction), value, type, ROUND_TO_ZERO);
  if (back != (REGISTER(RN) & low_mask(type.bits)) || back == low_mask(type.bits) >> type.is_signed)
    rounding_mode(cpu, instruction);
  set_float(cpu, instruction, value);
}

static void move_to_integer(Cpu *cpu, const Instruction *instruction) {
  set_result(cpu, instruction, source(cpu, instruction, RN), OPERAND(BITS));
}

static void move_from_integer(Cpu *cpu, const Instruction *instruction) {
  set_float(cpu, instruction, REGISTER(RN));
}

// One bit: from -infinity up to +infinity by kind, then the signalling and the quiet NaNs.
static void classify(Cpu *cpu, const Instruction *instruction) {
  const unsigned bits = OPERAND(BITS);
  const uint64_t a = source(cpu, instruction, RN);
  const uint64_t size = a & ~float_sign(bits);
  const unsigned rank = size == float_infinity(bits)  ? 3
                        : size & float_infinity(bits) ? 2
                                                      : size != 0;
  const unsigned kind = float_is_nan(bits, a) ? 8U + (size >= float_default_nan(bits))
                        : size == a           ? 4 + rank
                                              : 3 - rank;
  REGISTER(RD) = 1U << kind;
}

// 0 for quadruple precision.
static unsigned bits_of_format(unsigned format) {
  static const uint8_t WIDTHS[] = {32, 64, 16, 0};
  return WIDTHS[format & 3];
}

static bool use_format(Decoding *decoding, unsigned source_format) {
  set_operand(decoding, BITS, bits_of_format(field(decoding, 25, 2)));
  set_operand(decoding, SOURCE_BITS, bits_of_format(source_format));
  set_operand(decoding, ROUNDING, funct3_of(decoding));
  return bits_of_format(field(decoding, 25, 2)) && bits_of_format(source_format);
}

bool riscv_decode_fused(Decoding *decoding) {
  use_vector_result(decoding, RD, rd_of(decoding));
  use_vector_source(decoding, RN, rs1_of(decoding));
  use_vector_source(decoding, RM, rs2_of(decoding));
  use_vector_source(decoding, RA, field(decoding, 27, 5));
  set_operand(decoding, KIND, field(decoding, 2, 2));
  return use_format(decoding, field(decoding, 25, 2)) ? run_by(decoding, fused)
                                                      : decode_as_unknown(decoding);
}

typedef struct FloatForm {
  Handler *handler;
  uint8_t last_rs2; // where it is no register. Beyond these two lies Zfa
  uint8_t last_funct3;
} FloatForm;

enum {
  ANY_REGISTER = 31
};

// By funct5, whose upper bits tell which operands are integers.
static const FloatForm FORMS[32] = {[0x00] = {arithmetic, ANY_REGISTER, 7},
                                    [0x01] = {arithmetic, ANY_REGISTER, 7},
                                    [0x02] = {arithmetic, ANY_REGISTER, 7},
                                    [0x03] = {arithmetic, ANY_REGISTER, 7},
                                    [0x04] = {inject_sign, ANY_REGISTER, 2},
                                    [0x05] = {minimum_or_maximum, ANY_REGISTER, 1},
                                    [0x08] = {resize, 3, 7},
                                    [0x0b] = {square_root, 0, 7},
                                    [0x14] = {compare, ANY_REGISTER, 6},
                                    [0x18] = {to_integer, 3, 7},
                                    [0x1a] = {from_integer, 3, 7},
                                    [0x1c] = {move_to_integer, 0, 1},
                                    [0x1e] = {move_from_integer, 0, 0}};

bool riscv_decode_float(Decoding *decoding) {
  const unsigned funct5 = field(decoding, 27, 5);
  const unsigned rs2 = rs2_of(decoding);
  const FloatForm *form = &FORMS[funct5];
  if ((funct5 & 0x12) == 0x10)
    use_rd(decoding);
  else
    use_vector_result(decoding, RD, rd_of(decoding));
  ((funct5 & 0x12) == 0x12 ? use_source : use_vector_source)(decoding, RN, rs1_of(decoding));
  if (form->last_rs2 == ANY_REGISTER)
    use_vector_source(decoding, RM, rs2);
  set_operand(decoding, KIND, funct5);
  set_operand(decoding, IS_SIGNED, !(rs2 & 1));
  set_operand(decoding, INTEGER_BITS, rs2 & 2 ? 64 : 32);
  if (!use_format(decoding, form->handler == resize ? rs2 : field(decoding, 25, 2)) ||
      !form->handler || rs2 > form->last_rs2 || funct3_of(decoding) > form->last_funct3)
    return decode_as_unknown(decoding);
  return run_by(decoding,
                form->handler == move_to_integer && funct3_of(decoding) ? classify : form->handler);
}
