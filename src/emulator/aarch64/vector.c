// Advanced SIMD. Bit 30 chooses 128 bits rather than 64, and bit 28 a single lane. Where lanes
// change size, bit 30 instead means the upper half of the narrow vector, as in xtn2 and uaddl2.
#include "emulator/aarch64/decode.h"
#include "emulator/risc/neon.h"

enum {
  IS_UPPER = KIND,
  LANE_BITS = SIZE,
  LANE = AMOUNT,
  COUNT = OPTION,
  SOURCE_LANE = CONDITION
};

static void compute(Cpu *cpu, const Instruction *instruction) {
  const LaneForm form = lanes_restore(instruction);
  LaneSources sources = {get_quad(cpu, OPERAND(RN)), get_quad(cpu, OPERAND(RM)),
                         get_quad(cpu, OPERAND(RA)), cpu->registers[FLOAT_CONTROL_REGISTER]};
  const bool widens = form.shape == SHAPE_LONG || form.shape == SHAPE_WIDE;
  if (OPERAND(IS_UPPER) && form.shape == SHAPE_LONG)
    sources.first.halves[0] = sources.first.halves[1];
  if (OPERAND(IS_UPPER) && widens && !(form.flags & LANE_INDEXED))
    sources.second.halves[0] = sources.second.halves[1];
  Quad result = lanes_apply(cpu, &form, &sources);
  if (OPERAND(IS_UPPER) && form.shape == SHAPE_NARROW)
    result = (Quad){{sources.old.halves[0], result.halves[0]}};
  set_quad(cpu, OPERAND(RD), result);
}

bool aarch64_decode_lanes(Decoding *decoding, LaneForm form, unsigned width, unsigned second,
                          unsigned old) {
  use_vector_result(decoding, RD, field(decoding, AT_RD, 5));
  if (!lanes_fit(&form, width))
    return decode_as_unknown(decoding);
  if (lanes_read_first(&form))
    use_vector_source(decoding, RN, field(decoding, AT_RN, 5));
  if (lanes_read_second(&form))
    use_vector_source(decoding, RM, second);
  if (lanes_read_old(&form) || (width == 128 && form.shape == SHAPE_NARROW))
    use_vector_source(decoding, RA, old);
  set_operand(decoding, IS_UPPER, width == 128);
  lanes_save(decoding->instruction, &form);
  return run_by(decoding, compute);
}

static unsigned width_of(const Decoding *decoding) {
  return flag(decoding, 28) ? 0 : 64U << flag(decoding, 30);
}

static bool decode_with(Decoding *decoding, LaneForm form, unsigned second) {
  return aarch64_decode_lanes(decoding, form, width_of(decoding), second,
                              field(decoding, AT_RD, 5));
}

static bool decode_form(Decoding *decoding, LaneForm form) {
  return decode_with(decoding, form, field(decoding, AT_RM, 5));
}

static NeonOpcode opcode_at(const Decoding *decoding, unsigned low, unsigned bits) {
  return (NeonOpcode){field(decoding, low, bits), flag(decoding, 29), field(decoding, 22, 2)};
}

static bool decode_three_same(Decoding *decoding) {
  return decode_form(decoding, neon_three_same(opcode_at(decoding, 11, 5)));
}

static bool decode_three_different(Decoding *decoding) {
  return decode_form(decoding, neon_three_different(opcode_at(decoding, 12, 4)));
}

static bool decode_two_miscellaneous(Decoding *decoding) {
  return decode_form(decoding, neon_two_miscellaneous(opcode_at(decoding, 12, 5)));
}

// Also the scalar forms that add or compare the two lanes of a pair.
static bool decode_across(Decoding *decoding) {
  const NeonOpcode code = opcode_at(decoding, 12, 5);
  LaneForm form = {.shape = code.opcode == 0x03 ? SHAPE_ACROSS_LONG : SHAPE_ACROSS,
                   .flags = code.u ? LANE_IMMEDIATE : LANE_IMMEDIATE | LANE_SIGNED,
                   .bits = (uint8_t)(8U << code.size)};
  if (code.opcode == 0x03 || code.opcode == 0x1b) {
    form.operation = LANE_ADD;
  } else if (code.opcode == 0x0a || code.opcode == 0x1a) {
    form.operation = code.opcode == 0x0a ? LANE_MAXIMUM : LANE_MINIMUM;
  } else if (code.u && code.opcode >> 2 == 3) {
    static const uint8_t OPERATIONS[] = {FLOAT_MAXIMUM_NUMBER, FLOAT_ADD, 0, FLOAT_MAXIMUM};
    form.operation = LANE_FLOAT;
    form.detail = (uint8_t)(OPERATIONS[code.opcode & 3] + code.size / 2);
    form.bits = (uint8_t)(32U << (code.size & 1));
  }
  return decode_form(decoding, form);
}

static bool decode_by_element(Decoding *decoding) {
  const NeonOpcode code = opcode_at(decoding, 12, 4);
  const unsigned index = field(decoding, 11, 1) << 2 | field(decoding, 20, 2);
  return decode_with(decoding,
                     code.size ? neon_by_element(code, index >> (code.size - 1)) : (LaneForm){0},
                     field(decoding, AT_RM, code.size == 1 ? 4 : 5));
}

static bool decode_shift(Decoding *decoding) {
  return field(decoding, 19, 4) &&
         decode_form(decoding, neon_shift(field(decoding, 11, 5), flag(decoding, 29),
                                          field(decoding, 16, 7)));
}

static bool decode_immediate(Decoding *decoding) {
  const unsigned byte = field(decoding, 16, 3) << 5 | field(decoding, 5, 5);
  const LaneForm form = neon_modified_immediate(field(decoding, 12, 4), flag(decoding, 29), byte);
  if (flag(decoding, 11)) // of half precision
    return decode_form(decoding, (LaneForm){0});
  decoding->word = (decoding->word & ~(31U << AT_RN)) | field(decoding, AT_RD, 5) << AT_RN;
  return decode_form(decoding, form);
}

static bool decode_permute(Decoding *decoding) {
  static const uint8_t SHAPES[] = {SHAPE_SAME, SHAPE_UNZIP, SHAPE_TRANSPOSE, SHAPE_ZIP};
  return decode_form(decoding, (LaneForm){.operation = LANE_FIRST,
                                          .shape = SHAPES[field(decoding, 12, 2)],
                                          .detail = flag(decoding, 14),
                                          .bits = (uint8_t)(8U << field(decoding, 22, 2))});
}

static bool decode_extract(Decoding *decoding) {
  return decode_form(decoding, (LaneForm){.operation = LANE_FIRST,
                                          .shape = SHAPE_EXTRACT,
                                          .detail = (uint8_t)field(decoding, 11, 4),
                                          .bits = 8});
}

static bool decode_dot(Decoding *decoding) {
  return decode_form(decoding,
                     (LaneForm){.operation = LANE_FIRST,
                                .shape = SHAPE_DOT,
                                .flags = LANE_ACCUMULATES | (flag(decoding, 29) ? 0 : LANE_SIGNED),
                                .bits = 8});
}

// eor3 and bcax
static bool decode_three_way_logic(Decoding *decoding) {
  const LaneForm form = {.operation = flag(decoding, 21) ? LANE_XOR_CLEARED : LANE_XOR_BOTH,
                         .bits = 64};
  return aarch64_decode_lanes(decoding, form, 128, field(decoding, AT_RM, 5),
                              field(decoding, AT_RA, 5));
}

// The table is in SIZE registers from RN on. KIND is set for tbx.
static void look_up(Cpu *cpu, const Instruction *instruction) {
  Quad table[4];
  for (unsigned i = 0; i < OPERAND(SIZE); i++)
    table[i] = get_quad(cpu, (OPERAND(RN) + i) % VECTOR_REGISTERS);
  const Quad indexes = get_quad(cpu, OPERAND(RM));
  Quad result = {{0}};
  if (OPERAND(KIND))
    memcpy(&result, &cpu->vectors[OPERAND(RD)], OPERAND(COUNT));
  neon_look_up(&result, &indexes, OPERAND(COUNT),
               (Bytes){(const uint8_t *)table, OPERAND(SIZE) * sizeof(Quad)});
  set_quad(cpu, OPERAND(RD), result);
}

static bool decode_look_up(Decoding *decoding) {
  const unsigned registers = field(decoding, 13, 2) + 1;
  for (unsigned i = registers; i--;)
    use_vector_source(decoding, RN, (field(decoding, AT_RN, 5) + i) % VECTOR_REGISTERS);
  use_vector_source(decoding, RM, field(decoding, AT_RM, 5));
  use_vector_result(decoding, RD, field(decoding, AT_RD, 5));
  if (flag(decoding, 12))
    use_vector_source(decoding, RD, field(decoding, AT_RD, 5));
  set_operand(decoding, KIND, flag(decoding, 12));
  set_operand(decoding, SIZE, registers);
  set_operand(decoding, COUNT, width_of(decoding) / 8);
  return run_by(decoding, look_up);
}

static uint64_t source_lane(const Cpu *cpu, const Instruction *instruction) {
  const Quad source = get_quad(cpu, OPERAND(RN));
  return lane_get(&source, OPERAND(LANE_BITS), OPERAND(SOURCE_LANE));
}

// KIND is set if the other lanes stay.
static void fill_lanes(Cpu *cpu, const Instruction *instruction, uint64_t value) {
  Quad result = OPERAND(KIND) ? get_quad(cpu, OPERAND(RD)) : (Quad){{0}};
  for (unsigned i = 0; i < OPERAND(COUNT); i++)
    lane_set(&result, OPERAND(LANE_BITS), OPERAND(LANE) + i, value);
  set_quad(cpu, OPERAND(RD), result);
}

static void general_to_lanes(Cpu *cpu, const Instruction *instruction) {
  fill_lanes(cpu, instruction, REGISTER(RN));
}

static void lane_to_lanes(Cpu *cpu, const Instruction *instruction) {
  fill_lanes(cpu, instruction, source_lane(cpu, instruction));
}

static void lane_to_general(Cpu *cpu, const Instruction *instruction) {
  REGISTER(RD) = extended(source_lane(cpu, instruction), OPERAND(LANE_BITS), OPERAND(KIND)) &
                 low_mask(OPERAND(BITS));
}

static void use_lanes(Decoding *decoding, unsigned bits, unsigned index, unsigned count,
                      bool keeps_others) {
  use_vector_result(decoding, RD, field(decoding, AT_RD, 5));
  set_operand(decoding, LANE_BITS, bits);
  set_operand(decoding, LANE, index);
  set_operand(decoding, COUNT, count);
  set_operand(decoding, KIND, keeps_others);
}

static void use_source_lane(Decoding *decoding, unsigned bits, unsigned index) {
  use_vector_source(decoding, RN, field(decoding, AT_RN, 5));
  set_operand(decoding, LANE_BITS, bits);
  set_operand(decoding, SOURCE_LANE, index);
}

bool aarch64_decode_to_lane(Decoding *decoding, unsigned bits, unsigned index, unsigned count,
                            bool keeps_others) {
  use_lanes(decoding, bits, index, count, keeps_others);
  use_source(decoding, RN, or_zero(decoding, AT_RN));
  return run_by(decoding, general_to_lanes);
}

bool aarch64_decode_from_lane(Decoding *decoding, unsigned bits, unsigned index, bool is_signed) {
  use_result(decoding, RD, or_discard(decoding, AT_RD));
  use_source_lane(decoding, bits, index);
  set_operand(decoding, KIND, is_signed);
  return run_by(decoding, lane_to_general);
}

// dup, ins, smov and umov. The lowest bit that is set in a field of five gives the size of a lane,
// and the bits above it give its number.
static bool decode_copy(Decoding *decoding) {
  if (!field(decoding, 16, 4))
    return false;
  const unsigned scale = (unsigned)__builtin_ctz(field(decoding, 16, 4));
  const unsigned bits = 8U << scale;
  const unsigned index = field(decoding, 16, 5) >> (scale + 1);
  const unsigned count = flag(decoding, 28) ? 1 : width_of(decoding) / bits;
  const unsigned opcode = field(decoding, 11, 4);
  const bool inserts_lane = flag(decoding, 29);
  if (inserts_lane || opcode == 0) {
    use_lanes(decoding, bits, inserts_lane ? index : 0, inserts_lane ? 1 : count, inserts_lane);
    use_source_lane(decoding, bits, inserts_lane ? opcode >> scale : index);
    return run_by(decoding, lane_to_lanes);
  }
  if (opcode == 1 || opcode == 3)
    return opcode == 1 ? aarch64_decode_to_lane(decoding, bits, 0, count, false)
                       : aarch64_decode_to_lane(decoding, bits, index, 1, true);
  set_operand(decoding, BITS, 32U << flag(decoding, 30));
  return aarch64_decode_from_lane(decoding, bits, index, opcode == 5);
}

// Cryptography, half precision, complex numbers and matrices all write just one vector.
static bool decode_other(Decoding *decoding) {
  return decode_form(decoding, (LaneForm){0});
}

bool aarch64_decode_vector(Decoding *decoding) {
  static const Encoding TABLE[] = {{0x9ff80400, 0x0f000400, decode_immediate},
                                   {0x8f200400, 0x0e200400, decode_three_same},
                                   {0x8fe08400, 0x0e000400, decode_copy},
                                   {0x8f200c00, 0x0e200000, decode_three_different},
                                   {0x8f3e0c00, 0x0e200800, decode_two_miscellaneous},
                                   {0x8f3e0c00, 0x0e300800, decode_across},
                                   {0x8f800400, 0x0f000400, decode_shift},
                                   {0x8f000400, 0x0f000000, decode_by_element},
                                   {0xbfe08c00, 0x0e000000, decode_look_up},
                                   {0xbf208c00, 0x0e000800, decode_permute},
                                   {0xbfe08400, 0x2e000000, decode_extract},
                                   {0x9fe0fc00, 0x0e809400, decode_dot},
                                   {0xffc08000, 0xce000000, decode_three_way_logic},
                                   {0, 0, decode_other}};
  return decode_by_table(decoding, TABLE);
}
