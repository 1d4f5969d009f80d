// Scalar floating point. Arithmetic is that of a vector with one lane.
#include "emulator/aarch64/decode.h"

enum {
  FLOAT_BITS = SIZE,
  IS_SIGNED = KIND
};

// 0 for the type that only the move of an upper half has.
static unsigned bits_of_type(unsigned type) {
  static const uint8_t WIDTHS[] = {32, 64, 0, 16};
  return WIDTHS[type];
}

static unsigned float_bits(const Decoding *decoding) {
  return bits_of_type(field(decoding, 22, 2));
}

static FloatMode mode_of(Cpu *cpu, const Instruction *instruction) {
  return float_mode_under(cpu, cpu->registers[FLOAT_CONTROL_REGISTER], OPERAND(FLOAT_BITS));
}

static uint64_t scalar(const Cpu *cpu, const Instruction *instruction, unsigned operand) {
  return cpu->vectors[OPERAND(operand)].u64[0] & low_mask(OPERAND(FLOAT_BITS));
}

static void set_scalar(Cpu *cpu, const Instruction *instruction, uint64_t value) {
  set_quad(cpu, OPERAND(RD), (Quad){{value}});
}

static bool decode_arithmetic(Decoding *decoding, LaneForm form, unsigned old) {
  form.bits = (uint8_t)float_bits(decoding);
  return aarch64_decode_lanes(decoding, form, 0, field(decoding, AT_RM, 5), old);
}

static bool decode_two_sources(Decoding *decoding) {
  static const uint8_t OPERATIONS[] = {FLOAT_MULTIPLY,       FLOAT_DIVIDE,        FLOAT_ADD,
                                       FLOAT_SUBTRACT,       FLOAT_MAXIMUM,       FLOAT_MINIMUM,
                                       FLOAT_MAXIMUM_NUMBER, FLOAT_MINIMUM_NUMBER};
  const LaneForm form = {.operation = LANE_FLOAT,
                         .flags = flag(decoding, 15) ? LANE_NEGATES : 0,
                         .detail = OPERATIONS[field(decoding, 12, 3)]};
  return decode_arithmetic(decoding, form, 0);
}

static bool decode_fused(Decoding *decoding) {
  const LaneForm form = {.operation = LANE_FLOAT_FUSED,
                         .flags = (flag(decoding, 21) ? LANE_NEGATES_OLD : 0) |
                                  (flag(decoding, 21) != flag(decoding, 15) ? LANE_NEGATES : 0)};
  return decode_arithmetic(decoding, form, field(decoding, AT_RA, 5));
}

static void resize(Cpu *cpu, const Instruction *instruction) {
  set_scalar(cpu, instruction,
             float_resize(mode_of(cpu, instruction), scalar(cpu, instruction, RN), OPERAND(BITS)));
}

static bool decode_one_source(Decoding *decoding) {
  static const uint8_t OPERATIONS[] = {LANE_FIRST, LANE_FLOAT_ABSOLUTE, LANE_FLOAT_NEGATE,
                                       LANE_FLOAT_ROOT};
  const unsigned opcode = field(decoding, 15, 6);
  LaneForm form = {.flags = LANE_IMMEDIATE};
  if (opcode < 4) {
    form.operation = OPERATIONS[opcode];
  } else if (opcode < 8 && bits_of_type(opcode & 3)) {
    use_vector_result(decoding, RD, field(decoding, AT_RD, 5));
    use_vector_source(decoding, RN, field(decoding, AT_RN, 5));
    set_operand(decoding, BITS, bits_of_type(opcode & 3));
    return run_by(decoding, resize);
  } else if (opcode >> 3 == 1) {
    form.operation = LANE_FLOAT_ROUND;
    form.detail = (opcode & 7) <= ROUND_AWAY ? opcode & 7 : ROUND_TO_EVEN;
  }
  return decode_arithmetic(decoding, form, 0);
}

static bool decode_constant(Decoding *decoding) {
  const uint64_t value = float_from_byte(float_bits(decoding), field(decoding, 13, 8));
  return decode_arithmetic(
      decoding,
      (LaneForm){.operation = LANE_SECOND, .flags = LANE_IMMEDIATE, .immediate = (int64_t)value},
      0);
}

// With RM if KIND says so, else with zero.
static void compare(Cpu *cpu, const Instruction *instruction) {
  const FloatOrder order = float_compare(mode_of(cpu, instruction), scalar(cpu, instruction, RN),
                                         OPERAND(KIND) ? scalar(cpu, instruction, RM) : 0);
  cpu->registers[NZCV_REGISTER] = passes(cpu, instruction) ? nzcv_of_order(order) : OPERAND(OPTION);
}

static bool decode_compare(Decoding *decoding) {
  const bool is_conditional = flag(decoding, 10);
  use_vector_source(decoding, RN, field(decoding, AT_RN, 5));
  if (is_conditional || !flag(decoding, 3)) {
    use_vector_source(decoding, RM, field(decoding, AT_RM, 5));
    set_operand(decoding, KIND, true);
  }
  set_operand(decoding, CONDITION, CONDITION_ALWAYS);
  if (is_conditional)
    use_condition(decoding, 12);
  set_operand(decoding, OPTION, field(decoding, 0, 4));
  decoding->dataflow.writes |= FLAGS_BIT;
  return run_by(decoding, compare);
}

static void choose(Cpu *cpu, const Instruction *instruction) {
  set_scalar(cpu, instruction, scalar(cpu, instruction, passes(cpu, instruction) ? RN : RM));
}

static bool decode_select(Decoding *decoding) {
  use_vector_result(decoding, RD, field(decoding, AT_RD, 5));
  use_vector_source(decoding, RN, field(decoding, AT_RN, 5));
  use_vector_source(decoding, RM, field(decoding, AT_RM, 5));
  use_condition(decoding, 12);
  return run_by(decoding, choose);
}

static FixedPoint fixed_point(const Instruction *instruction) {
  return (FixedPoint){OPERAND(BITS), OPERAND(IS_SIGNED), OPERAND(AMOUNT)};
}

static void to_fixed(Cpu *cpu, const Instruction *instruction) {
  REGISTER(RD) = float_to_fixed(mode_of(cpu, instruction), scalar(cpu, instruction, RN),
                                fixed_point(instruction), OPERAND(OPTION));
}

static void from_fixed(Cpu *cpu, const Instruction *instruction) {
  set_scalar(cpu, instruction,
             float_from_fixed(mode_of(cpu, instruction), REGISTER(RN), fixed_point(instruction)));
}

static bool decode_conversion(Decoding *decoding) {
  const unsigned opcode = field(decoding, 17, 2);
  use_width(decoding);
  set_operand(decoding, IS_SIGNED, !flag(decoding, 16));
  set_operand(decoding, AMOUNT, flag(decoding, 21) ? 0 : 64 - field(decoding, 10, 6));
  if (opcode == 1) {
    use_vector_result(decoding, RD, field(decoding, AT_RD, 5));
    use_source(decoding, RN, or_zero(decoding, AT_RN));
    return run_by(decoding, from_fixed);
  }
  use_result(decoding, RD, or_discard(decoding, AT_RD));
  use_vector_source(decoding, RN, field(decoding, AT_RN, 5));
  set_operand(decoding, OPTION, opcode == 2 ? ROUND_AWAY : field(decoding, 19, 2));
  if (opcode != 3)
    return run_by(decoding, to_fixed);
  decoding->dataflow.writes |= FLAGS_BIT; // fjcvtzs
  return decode_as_unknown(decoding);
}

static bool decode_move(Decoding *decoding) {
  const bool is_upper = flag(decoding, 19);
  const unsigned bits = float_bits(decoding) ? float_bits(decoding) : 64;
  use_width(decoding);
  return flag(decoding, 16) ? aarch64_decode_to_lane(decoding, bits, is_upper, 1, is_upper)
                            : aarch64_decode_from_lane(decoding, bits, is_upper, false);
}

bool aarch64_decode_float(Decoding *decoding) {
  static const Encoding TABLE[] = {
      {0x7f36fc00, 0x1e260000, decode_move},       {0x00c00000, 0x00800000, NULL},
      {0xff000000, 0x1f000000, decode_fused},      {0x7f200000, 0x1e000000, decode_conversion},
      {0x7f20fc00, 0x1e200000, decode_conversion}, {0xff200c00, 0x1e200800, decode_two_sources},
      {0xff207c00, 0x1e204000, decode_one_source}, {0xff203c00, 0x1e202000, decode_compare},
      {0xff200c00, 0x1e200400, decode_compare},    {0xff201c00, 0x1e201000, decode_constant},
      {0xff200c00, 0x1e200c00, decode_select},     {0, 0, NULL}};
  set_operand(decoding, FLOAT_BITS, float_bits(decoding));
  return decode_by_table(decoding, TABLE);
}
