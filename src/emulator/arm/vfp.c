// Scalar floating point. Arithmetic is that of a vector with one lane.
#include "emulator/arm/bank.h"

enum {
  SOURCE_BITS = SHIFT,
  RESULT_BITS = SIZE,
  FRACTION = AMOUNT,
  IS_SIGNED = OPTIONS,
  ROUNDING = KIND,
  BY_FPSCR = ROUND_AWAY + 1
};

static View own_view(const Decoding *decoding, RegisterField which) {
  return view_at(decoding, which, vfp_words(decoding));
}

static bool decode_form(Decoding *decoding, LaneForm form, RegisterField first) {
  form.bits = (uint8_t)(32 * vfp_words(decoding));
  return arm_lanes(decoding, form, 0,
                   (LaneViews){own_view(decoding, FIELD_D), own_view(decoding, first),
                               own_view(decoding, FIELD_M)});
}

static bool decode_one_source(Decoding *decoding, LaneOperation operation, Rounding rounding) {
  const LaneForm form = {
      .operation = (uint8_t)operation, .flags = LANE_IMMEDIATE, .detail = (uint8_t)rounding};
  return decode_form(decoding, form, FIELD_M);
}

static bool decode_arithmetic(Decoding *decoding) {
  // clang-format off
  static const struct {
    uint8_t operation, detail;
    uint16_t flags;
  } ROWS[] = {{LANE_FLOAT, FLOAT_MULTIPLY, LANE_ACCUMULATES},                    // vmla, vmls
              {LANE_FLOAT, FLOAT_MULTIPLY, LANE_ACCUMULATES | LANE_NEGATES_OLD}, // vnmls, vnmla
              {LANE_FLOAT, FLOAT_MULTIPLY, 0},                                   // vmul, vnmul
              {LANE_FLOAT, FLOAT_ADD, 0},
              {LANE_FLOAT, FLOAT_DIVIDE, 0},
              {LANE_FLOAT_FUSED, 0, LANE_NEGATES_OLD},                           // vfnms, vfnma
              {LANE_FLOAT_FUSED, 0, 0}, {LANE_NONE, 0, 0}};
  // clang-format on
  const unsigned row = field(decoding, 23, 1) << 2 | field(decoding, 20, 2);
  LaneForm form = {
      .operation = ROWS[row].operation, .flags = ROWS[row].flags, .detail = ROWS[row].detail};
  if (flag(decoding, 6) && field(decoding, 20, 2) == 3)
    form.detail = FLOAT_SUBTRACT;
  else if (flag(decoding, 6))
    form.flags |= LANE_NEGATES;
  return decode_form(decoding, form, FIELD_N);
}

static bool decode_constant(Decoding *decoding) {
  const uint64_t value = float_from_byte(32 * vfp_words(decoding),
                                         field(decoding, 16, 4) << 4 | field(decoding, 0, 4));
  const LaneForm form = {
      .operation = LANE_SECOND, .flags = LANE_IMMEDIATE, .immediate = (int64_t)value};
  return decode_form(decoding, form, FIELD_D);
}

static bool decode_simple(Decoding *decoding) {
  static const uint8_t OPERATIONS[] = {LANE_FIRST, LANE_FLOAT_ABSOLUTE, LANE_FLOAT_NEGATE,
                                       LANE_FLOAT_ROOT};
  return decode_one_source(decoding, OPERATIONS[field(decoding, 16, 1) << 1 | flag(decoding, 7)],
                           0);
}

// vrintr, vrintz and vrintx
static bool decode_round(Decoding *decoding) {
  return decode_one_source(decoding, LANE_FLOAT_ROUND,
                           flag(decoding, 7) ? ROUND_TO_ZERO : ROUND_TO_EVEN);
}

static uint64_t source(Cpu *cpu, const Instruction *instruction, unsigned operand) {
  return bank_get(cpu, OPERAND(operand)).halves[0] & low_mask(OPERAND(SOURCE_BITS));
}

static void set_result(Cpu *cpu, const Instruction *instruction, uint64_t value, unsigned bits) {
  bank_set(cpu, (View){OPERAND(RD), bits / 32}, (Quad){{value}});
}

// For an operation that does not round by FPSCR.
static FloatMode exact_mode(Cpu *cpu, unsigned bits) {
  return float_mode_under(cpu, cpu->registers[FLOAT_CONTROL_REGISTER] & ~(uint64_t)CONTROL_ROUNDING,
                          bits);
}

// With RM if KIND says so, else with zero.
static void compare(Cpu *cpu, const Instruction *instruction) {
  REGISTER(RD) = nzcv_of_order(float_compare(exact_mode(cpu, OPERAND(SOURCE_BITS)),
                                             source(cpu, instruction, RN),
                                             OPERAND(KIND) ? source(cpu, instruction, RM) : 0));
}

static bool decode_compare(Decoding *decoding) {
  use_result(decoding, RD, FLOAT_FLAGS_REGISTER);
  use_view_source(decoding, RN, own_view(decoding, FIELD_D));
  if (!flag(decoding, 16))
    use_view_source(decoding, RM, own_view(decoding, FIELD_M));
  set_operand(decoding, KIND, !flag(decoding, 16));
  set_operand(decoding, SOURCE_BITS, 32 * vfp_words(decoding));
  return run_by(decoding, compare);
}

// ---- Conversions

static FloatMode rounding_mode(Cpu *cpu, unsigned bits) {
  return float_mode_under(cpu, cpu->registers[FLOAT_CONTROL_REGISTER], bits);
}

static void resize(Cpu *cpu, const Instruction *instruction) {
  const uint64_t value = float_resize(rounding_mode(cpu, OPERAND(SOURCE_BITS)),
                                      source(cpu, instruction, RN), OPERAND(RESULT_BITS));
  set_result(cpu, instruction, value, OPERAND(RESULT_BITS));
}

// The immediate has the bits of the integer.
static FixedPoint fixed_point(const Instruction *instruction) {
  return (FixedPoint){(unsigned)instruction->immediate, OPERAND(IS_SIGNED), OPERAND(FRACTION)};
}

static void from_fixed(Cpu *cpu, const Instruction *instruction) {
  const uint64_t value = float_from_fixed(rounding_mode(cpu, OPERAND(RESULT_BITS)),
                                          source(cpu, instruction, RN), fixed_point(instruction));
  set_result(cpu, instruction, value, OPERAND(RESULT_BITS));
}

static void to_fixed(Cpu *cpu, const Instruction *instruction) {
  const FixedPoint type = fixed_point(instruction);
  const Rounding rounding = OPERAND(ROUNDING) == BY_FPSCR
                                ? bits_at(cpu->registers[FLOAT_CONTROL_REGISTER], 22, 2)
                                : OPERAND(ROUNDING);
  const uint64_t value = float_to_fixed(exact_mode(cpu, OPERAND(SOURCE_BITS)),
                                        source(cpu, instruction, RN), type, rounding);
  set_result(cpu, instruction, extended(value, type.bits, type.is_signed), OPERAND(RESULT_BITS));
}

static bool convert_by(Decoding *decoding, Handler *handler, View result, View from) {
  use_view_result(decoding, RD, result);
  use_view_source(decoding, RN, from);
  set_operand(decoding, RESULT_BITS, 32 * result.words);
  set_operand(decoding, SOURCE_BITS, 32 * from.words);
  return run_by(decoding, handler);
}

static bool decode_resize(Decoding *decoding) {
  return convert_by(decoding, resize, view_at(decoding, FIELD_D, 3 - vfp_words(decoding)),
                    own_view(decoding, FIELD_M));
}

static bool decode_from_integer(Decoding *decoding) {
  decoding->instruction->immediate = 32;
  set_operand(decoding, IS_SIGNED, flag(decoding, 7));
  return convert_by(decoding, from_fixed, own_view(decoding, FIELD_D),
                    view_at(decoding, FIELD_M, 1));
}

static bool decode_rounded_to_integer(Decoding *decoding, bool is_signed, unsigned rounding) {
  decoding->instruction->immediate = 32;
  set_operand(decoding, IS_SIGNED, is_signed);
  set_operand(decoding, ROUNDING, rounding);
  return convert_by(decoding, to_fixed, view_at(decoding, FIELD_D, 1), own_view(decoding, FIELD_M));
}

static bool decode_to_integer(Decoding *decoding) {
  return decode_rounded_to_integer(decoding, flag(decoding, 16),
                                   flag(decoding, 7) ? ROUND_TO_ZERO : BY_FPSCR);
}

static bool decode_fixed_point(Decoding *decoding) {
  const unsigned bits = 16U << flag(decoding, 7);
  const unsigned whole = field(decoding, 0, 4) << 1 | field(decoding, 5, 1);
  const View view = own_view(decoding, FIELD_D);
  decoding->instruction->immediate = bits;
  set_operand(decoding, IS_SIGNED, !flag(decoding, 16));
  set_operand(decoding, FRACTION, bits - whole);
  set_operand(decoding, ROUNDING, ROUND_TO_ZERO);
  return whole <= bits &&
         convert_by(decoding, flag(decoding, 18) ? to_fixed : from_fixed, view, view);
}

// Conversions of half precision, and vjcvt. The result may be of either size.
static bool decode_uninterpreted(Decoding *decoding) {
  use_view_result(decoding, RD, view_at(decoding, FIELD_D, 1));
  use_view_result(decoding, RD, own_view(decoding, FIELD_D));
  use_result(decoding, RD, FLOAT_FLAGS_REGISTER);
  return decode_as_unknown(decoding);
}

// ---- What ARMv8 added, which has no condition

static void choose(Cpu *cpu, const Instruction *instruction) {
  const bool holds = condition_holds(cpu->registers[NZCV_REGISTER], OPERAND(KIND));
  set_result(cpu, instruction, source(cpu, instruction, holds ? RN : RM), OPERAND(RESULT_BITS));
}

static bool decode_select(Decoding *decoding) {
  static const uint8_t CONDITIONS[] = {0, 6, 10, 12}; // eq, vs, ge, gt
  set_operand(decoding, KIND, CONDITIONS[field(decoding, 20, 2)]);
  use_view_source(decoding, RM, own_view(decoding, FIELD_M));
  decoding->dataflow.reads |= FLAGS_BIT;
  return convert_by(decoding, choose, own_view(decoding, FIELD_D), own_view(decoding, FIELD_N));
}

static bool decode_extreme(Decoding *decoding) {
  const LaneForm form = {.operation = LANE_FLOAT,
                         .detail = flag(decoding, 6) ? FLOAT_MINIMUM_NUMBER : FLOAT_MAXIMUM_NUMBER};
  return decode_form(decoding, form, FIELD_N);
}

// vrinta to vrintm, and vcvta to vcvtm
static bool decode_directed(Decoding *decoding) {
  const Rounding rounding = directed_rounding(field(decoding, 16, 2));
  return flag(decoding, 18) ? decode_rounded_to_integer(decoding, flag(decoding, 7), rounding)
                            : decode_one_source(decoding, LANE_FLOAT_ROUND, rounding);
}

bool arm_decode_vfp(Decoding *decoding) {
  static const Encoding TABLE[] = {{0x02000000, 0x00000000, arm_decode_transfer},
                                   {0x00000010, 0x00000010, arm_decode_transfer},
                                   {0xf0800000, 0xf0000000, decode_select},
                                   {0xf0b00000, 0xf0800000, decode_extreme},
                                   {0xf0b80040, 0xf0b80040, decode_directed},
                                   {0xf0000000, 0xf0000000, decode_uninterpreted},
                                   {0x00b00040, 0x00b00000, decode_constant},
                                   {0x00be0000, 0x00b00000, decode_simple},
                                   {0x00be0000, 0x00b40000, decode_compare},
                                   {0x00bf0080, 0x00b70080, decode_resize},
                                   {0x00be0000, 0x00b60000, decode_round},
                                   {0x00bf0000, 0x00b80000, decode_from_integer},
                                   {0x00be0000, 0x00bc0000, decode_to_integer},
                                   {0x00ba0000, 0x00ba0000, decode_fixed_point},
                                   {0x00b00000, 0x00b00000, decode_uninterpreted},
                                   {0, 0, decode_arithmetic}};
  return decode_by_table(decoding, TABLE);
}
