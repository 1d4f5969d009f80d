// NEON's arithmetic. The fields are turned into AArch64's, for the tables that both share. Bit 6
// mostly chooses q registers rather than d; where lanes change size, the wide side is always a q.
#include "emulator/risc/neon.h"
#include "emulator/arm/bank.h"

enum {
  D_WORDS = 2,
  Q_WORDS = 4,
  FIRST_REAL_OPCODE = 0x18,
  SIZE_OF_SINGLE = 2
};

static unsigned words_of(const Decoding *decoding) {
  return flag(decoding, 6) ? Q_WORDS : D_WORDS;
}

static bool changes_size(LaneForm form) {
  return form.shape >= SHAPE_NARROW && form.shape <= SHAPE_WIDE;
}

static LaneViews views_of(const Decoding *decoding, LaneForm form, unsigned words,
                          RegisterField first, RegisterField second) {
  const bool narrows = form.shape == SHAPE_NARROW;
  if (!changes_size(form))
    return (LaneViews){view_at(decoding, FIELD_D, words), view_at(decoding, first, words),
                       view_at(decoding, second, words)};
  return (LaneViews){view_at(decoding, FIELD_D, narrows ? D_WORDS : Q_WORDS),
                     view_at(decoding, first, form.shape == SHAPE_LONG ? D_WORDS : Q_WORDS),
                     view_at(decoding, second, narrows ? Q_WORDS : D_WORDS)};
}

// What is not interpreted may write a whole q register.
static bool decode_form(Decoding *decoding, LaneForm form, RegisterField first,
                        RegisterField second) {
  const unsigned words = form.operation == LANE_NONE ? Q_WORDS : words_of(decoding);
  return arm_lanes(decoding, form, 32 * words, views_of(decoding, form, words, first, second));
}

static bool decode_one_source(Decoding *decoding, LaneForm form) {
  return decode_form(decoding, form, FIELD_M, FIELD_M);
}

static bool decode_uninterpreted(Decoding *decoding) {
  return decode_one_source(decoding, (LaneForm){0});
}

// vmla and vmls round twice, which AArch64 cannot.
static LaneForm unfused(LaneForm product, bool subtracts) {
  product.flags |= LANE_ACCUMULATES | (subtracts ? LANE_NEGATES : 0);
  return product;
}

static LaneForm three_same(NeonOpcode code) {
  enum {
    MULTIPLY = 0x1b,
    STEP = 0x1f
  };
  if (code.opcode == FIRST_REAL_OPCODE || (code.opcode > FIRST_REAL_OPCODE && code.size & 1))
    return (LaneForm){0}; // SHA, and half precision
  if (code.opcode == MULTIPLY && !code.u)
    return unfused(neon_three_same((NeonOpcode){MULTIPLY, true, 0}), code.size);
  if (code.opcode == STEP && code.u) // vmaxnm and vminnm
    return neon_three_same((NeonOpcode){FIRST_REAL_OPCODE, false, code.size});
  return neon_three_same(code);
}

static NeonOpcode opcode_of(const Decoding *decoding, unsigned opcode) {
  return (NeonOpcode){opcode, flag(decoding, 24), field(decoding, 20, 2)};
}

static bool decode_three_same(Decoding *decoding) {
  const LaneForm form =
      three_same(opcode_of(decoding, field(decoding, 8, 4) << 1 | field(decoding, 4, 1)));
  return form.operation == LANE_SHIFT ? decode_form(decoding, form, FIELD_M, FIELD_N)
                                      : decode_form(decoding, form, FIELD_N, FIELD_M);
}

static bool decode_three_different(Decoding *decoding) {
  return decode_form(decoding, neon_three_different(opcode_of(decoding, field(decoding, 8, 4))),
                     FIELD_N, FIELD_M);
}

// Unless the result is long, bit 24 chooses q registers.
static bool decode_by_scalar(Decoding *decoding) {
  enum {
    MULTIPLY_REAL = 9
  };
  NeonOpcode code = opcode_of(decoding, field(decoding, 8, 4));
  const bool is_long = code.opcode & 2;
  const unsigned words = is_long || code.u ? Q_WORDS : D_WORDS;
  const unsigned register_bits = code.size == 1 ? 3 : 4;
  const unsigned index = (field(decoding, 5, 1) << 4 | field(decoding, 0, 4)) >> register_bits;
  code.u = is_long ? code.u : code.opcode < 8 && code.opcode % 2 == 0;
  LaneForm form = neon_by_element(code, index);
  if (form.operation == LANE_FLOAT_FUSED)
    form = unfused(neon_by_element((NeonOpcode){MULTIPLY_REAL, false, code.size}, index),
                   code.opcode & 4);
  LaneViews views = views_of(decoding, form, words, FIELD_N, FIELD_M);
  views.second = (View){D_WORDS * field(decoding, 0, register_bits), D_WORDS};
  const bool is_half = form.operation >= LANE_FLOAT && code.size != SIZE_OF_SINGLE;
  return arm_lanes(decoding, is_half ? (LaneForm){0} : form, 32 * words, views);
}

static bool decode_shift(Decoding *decoding) {
  const unsigned group = field(decoding, 8, 4);
  const bool rounds = (group == 8 || group == 9) && flag(decoding, 6);
  const unsigned amount = field(decoding, 7, 1) << 6 | field(decoding, 16, 6);
  return decode_one_source(
      decoding, neon_shift(2 * group + (rounds || group == 15), flag(decoding, 24), amount));
}

static bool decode_immediate(Decoding *decoding) {
  const unsigned byte =
      field(decoding, 24, 1) << 7 | field(decoding, 16, 3) << 4 | field(decoding, 0, 4);
  return decode_form(decoding,
                     neon_modified_immediate(field(decoding, 8, 4), flag(decoding, 5), byte),
                     FIELD_D, FIELD_D);
}

static bool decode_extract(Decoding *decoding) {
  const LaneForm form = {.operation = LANE_FIRST,
                         .shape = SHAPE_EXTRACT,
                         .detail = (uint8_t)field(decoding, 8, 4),
                         .bits = 8};
  return decode_form(decoding, form, FIELD_N, FIELD_M);
}

static bool decode_duplicate(Decoding *decoding) {
  const unsigned scale = (unsigned)__builtin_ctz(field(decoding, 16, 3) | 4);
  const LaneForm form = {.operation = LANE_SECOND,
                         .flags = LANE_INDEXED,
                         .bits = (uint8_t)(8U << scale),
                         .immediate = field(decoding, 16, 4) >> (scale + 1)};
  const View result = view_at(decoding, FIELD_D, words_of(decoding));
  return arm_lanes(decoding, form, 32 * result.words,
                   (LaneViews){.result = result, .second = view_at(decoding, FIELD_M, D_WORDS)});
}

// ---- The miscellaneous instructions on two registers

static bool decode_miscellaneous(Decoding *decoding, unsigned opcode, bool u) {
  return decode_one_source(decoding,
                           neon_two_miscellaneous((NeonOpcode){opcode, u, field(decoding, 18, 2)}));
}

// vrev, vpaddl, vclz, vmvn, vqabs, comparisons with zero, vabs and vneg
static bool decode_first_half(Decoding *decoding) {
  const unsigned opcode = field(decoding, 16, 1) << 3 | field(decoding, 8, 3);
  if (opcode >= 12 && field(decoding, 18, 2) != SIZE_OF_SINGLE)
    return decode_uninterpreted(decoding);
  return decode_miscellaneous(decoding, opcode, flag(decoding, 7));
}

// vmovn, vqmovun, vqmovn and vshll
static bool decode_resize(Decoding *decoding) {
  if (flag(decoding, 8))
    return decode_miscellaneous(decoding, 0x13, true);
  return decode_miscellaneous(decoding, flag(decoding, 7) ? 0x14 : 0x12, flag(decoding, 6));
}

static bool decode_real(Decoding *decoding, LaneOperation operation, Rounding rounding) {
  const LaneForm form = {.operation = (uint8_t)operation,
                         .flags = LANE_IMMEDIATE | (flag(decoding, 7) ? 0 : LANE_SIGNED),
                         .detail = (uint8_t)rounding,
                         .bits = 32};
  return field(decoding, 18, 2) == SIZE_OF_SINGLE ? decode_one_source(decoding, form)
                                                  : decode_uninterpreted(decoding);
}

static bool decode_round(Decoding *decoding) {
  static const uint8_t ROUNDINGS[] = {
      ROUND_TO_EVEN, ROUND_TO_EVEN, ROUND_AWAY, ROUND_TO_ZERO, 0, ROUND_DOWN, 0, ROUND_UP};
  return decode_real(decoding, LANE_FLOAT_ROUND, ROUNDINGS[field(decoding, 7, 3)]);
}

static bool decode_convert(Decoding *decoding) {
  if (!flag(decoding, 10))
    return decode_real(decoding, LANE_FLOAT_TO_FIXED, directed_rounding(field(decoding, 8, 2)));
  return decode_real(decoding, flag(decoding, 8) ? LANE_FLOAT_TO_FIXED : LANE_FLOAT_FROM_FIXED,
                     ROUND_TO_ZERO);
}

// vswp, vtrn, vuzp and vzip rewrite both RD and RM. KIND is the shape, and AMOUNT a lane's bits.
static void permute(Cpu *cpu, const Instruction *instruction) {
  const LaneSources sources = {.first = bank_get(cpu, OPERAND(RD)),
                               .second = bank_get(cpu, OPERAND(RM))};
  LaneForm form = {.operation = LANE_FIRST, .shape = OPERAND(KIND), .bits = OPERAND(AMOUNT)};
  lanes_fit(&form, 32U * OPERAND(SIZE));
  for (; form.detail < 2; form.detail++) {
    const Quad swapped = form.detail ? sources.first : sources.second;
    bank_set(cpu, (View){OPERAND(form.detail ? RM : RD), OPERAND(SIZE)},
             form.shape == SHAPE_SAME ? swapped : lanes_apply(cpu, &form, &sources));
  }
}

static bool decode_permute(Decoding *decoding) {
  static const uint8_t SHAPES[] = {SHAPE_SAME, SHAPE_TRANSPOSE, SHAPE_UNZIP, SHAPE_ZIP};
  use_view_source(decoding, RD, view_at(decoding, FIELD_D, words_of(decoding)));
  use_view_source(decoding, RM, view_at(decoding, FIELD_M, words_of(decoding)));
  decoding->dataflow.writes = decoding->dataflow.reads;
  set_operand(decoding, KIND, SHAPES[field(decoding, 7, 2)]);
  set_operand(decoding, AMOUNT, 8U << field(decoding, 18, 2));
  set_operand(decoding, SIZE, words_of(decoding));
  return run_by(decoding, permute);
}

// The table is SIZE words from RN on. KIND is set for vtbx.
static void look_up(Cpu *cpu, const Instruction *instruction) {
  const Quad table[] = {bank_get(cpu, OPERAND(RN)), bank_get(cpu, OPERAND(RN) + (unsigned)Q_WORDS)};
  const Quad indexes = bank_get(cpu, OPERAND(RM));
  Quad result = OPERAND(KIND) ? bank_get(cpu, OPERAND(RD)) : (Quad){{0}};
  neon_look_up(&result, &indexes, 8, (Bytes){(const uint8_t *)table, (size_t)4 * OPERAND(SIZE)});
  bank_set(cpu, (View){OPERAND(RD), D_WORDS}, result);
}

static bool decode_look_up(Decoding *decoding) {
  const unsigned words = D_WORDS * (field(decoding, 8, 2) + 1);
  use_view_source(decoding, RN, view_at(decoding, FIELD_N, words));
  use_view_source(decoding, RM, view_at(decoding, FIELD_M, D_WORDS));
  use_view_result(decoding, RD, view_at(decoding, FIELD_D, D_WORDS));
  decoding->dataflow.reads |= flag(decoding, 6) ? decoding->dataflow.writes : 0;
  set_operand(decoding, KIND, flag(decoding, 6));
  set_operand(decoding, SIZE, words);
  return run_by(decoding, look_up);
}

bool arm_decode_neon(Decoding *decoding) {
  static const Encoding TABLE[] = {{0x00800000, 0x00000000, decode_three_same},
                                   {0x00380090, 0x00000010, decode_immediate},
                                   {0x00000010, 0x00000010, decode_shift},
                                   {0x01300000, 0x00300000, decode_extract},
                                   {0x00320800, 0x00300000, decode_first_half},
                                   {0x00330e00, 0x00320000, decode_permute},
                                   {0x00330f80, 0x00320380, decode_uninterpreted}, // SHA
                                   {0x00330e00, 0x00320200, decode_resize},
                                   {0x00330e80, 0x00320600, decode_uninterpreted}, // half precision
                                   {0x00330c00, 0x00320400, decode_round},
                                   {0x00330e00, 0x00330400, decode_uninterpreted}, // estimates
                                   {0x00330800, 0x00330000, decode_convert},
                                   {0x00300c00, 0x00300800, decode_look_up},
                                   {0x00300f80, 0x00300c00, decode_duplicate},
                                   {0x00300000, 0x00300000, NULL},
                                   {0x00000040, 0x00000000, decode_three_different},
                                   {0, 0, decode_by_scalar}};
  return decode_by_table(decoding, TABLE);
}
