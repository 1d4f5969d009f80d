// The fields of A32, in which every instruction is one word with a condition on top.
#include "code/arm_immediate.h"
#include "emulator/arm/decode.h"

static Registers usual_registers(const Decoding *decoding) {
  return (Registers){register_at(decoding, 12), register_at(decoding, 16), register_at(decoding, 0),
                     ZERO_REGISTER};
}

static Shifted shifted_by_immediate(const Decoding *decoding) {
  return shifted_register(register_at(decoding, 0), field(decoding, 5, 2), field(decoding, 7, 5));
}

static bool decode_data(Decoding *decoding) {
  const Registers r = usual_registers(decoding);
  const Shifted operand =
      flag(decoding, 25) ? rotated_immediate(field(decoding, 0, 8), 2 * field(decoding, 8, 4))
      : flag(decoding, 4)
          ? shifted_by_register(r.m, field(decoding, 5, 2), register_at(decoding, 8))
          : shifted_by_immediate(decoding);
  return arm_alu(decoding, field(decoding, 21, 4), r.d, r.n, operand, flag(decoding, 20));
}

static bool decode_move_half(Decoding *decoding) {
  return arm_move_half(decoding, register_at(decoding, 12), flag(decoding, 22));
}

// ---- Multiplication

static Registers factors(const Decoding *decoding, bool has_addend) {
  return (Registers){register_at(decoding, 16), register_at(decoding, 0), register_at(decoding, 8),
                     has_addend ? register_or(decoding, 12, ZERO_REGISTER) : ZERO_REGISTER};
}

static bool decode_multiply(Decoding *decoding) {
  // mul, mla, umaal, mls, umull, umlal, smull, smlal
  static const uint8_t KINDS[] = {0,
                                  0,
                                  PRODUCT_UNSIGNED | PRODUCT_ADDS_BOTH,
                                  PRODUCT_SUBTRACTED,
                                  PRODUCT_UNSIGNED,
                                  PRODUCT_UNSIGNED | PRODUCT_ADDS_LONG,
                                  0,
                                  PRODUCT_ADDS_LONG};
  const unsigned kind = field(decoding, 21, 3);
  const unsigned options = KINDS[kind] | (flag(decoding, 20) ? PRODUCT_SETS_FLAGS : 0U);
  return (kind == 2 || kind >= 4 ? arm_multiply_long : arm_multiply)(
      decoding, PRODUCT_WORDS, options, factors(decoding, kind != 0));
}

static bool decode_multiply_halves(Decoding *decoding) {
  const unsigned kind = field(decoding, 21, 2);
  const unsigned options = field(decoding, 5, 2) * PRODUCT_TOP_OF_N;
  if (kind == 1)
    return arm_multiply(decoding, PRODUCT_WORD_BY_HALF, options,
                        factors(decoding, !flag(decoding, 5)));
  if (kind == 2)
    return arm_multiply_long(decoding, PRODUCT_HALVES, options | PRODUCT_ADDS_LONG,
                             factors(decoding, true));
  return arm_multiply(decoding, PRODUCT_HALVES, options, factors(decoding, kind == 0));
}

static bool decode_multiply_signed(Decoding *decoding) {
  const Registers registers = factors(decoding, true);
  const unsigned options = flag(decoding, 5) ? PRODUCT_TOP_OF_M : 0;
  const Product dual = flag(decoding, 6) ? PRODUCT_DUAL_DIFFERENCE : PRODUCT_DUAL_SUM;
  switch (field(decoding, 20, 3)) {
  case 0:
    return arm_multiply(decoding, dual, options, registers);
  case 1:
  case 3:
    return arm_divide(decoding, !flag(decoding, 21), registers);
  case 4:
    return arm_multiply_long(decoding, dual, options | PRODUCT_ADDS_LONG, registers);
  case 5:
    return arm_multiply(decoding, PRODUCT_HIGH,
                        options | (flag(decoding, 6) ? PRODUCT_SUBTRACTED : 0U), registers);
  default:
    return false;
  }
}

// ---- Parts of a register

static bool decode_parallel(Decoding *decoding) {
  static const uint8_t OPERATIONS[8] = {LANE_ADD, [3] = LANE_SUBTRACT,
                                        LANE_ADD, [7] = LANE_SUBTRACT};
  static const uint8_t FLAGS[] = {0, 0, LANE_SATURATES, LANE_HALVES};
  const LaneForm form = {.operation = OPERATIONS[field(decoding, 5, 3)],
                         .flags = FLAGS[field(decoding, 20, 2)] | !flag(decoding, 22) * LANE_SIGNED,
                         .bits = flag(decoding, 7) ? 8 : 16};
  return arm_parallel(decoding, form, usual_registers(decoding));
}

static bool decode_saturating(Decoding *decoding) {
  return arm_saturating(decoding, flag(decoding, 21), usual_registers(decoding));
}

static bool decode_extend(Decoding *decoding) {
  Registers registers = usual_registers(decoding);
  registers.n = register_or(decoding, 16, ZERO_REGISTER);
  return arm_extend(decoding, field(decoding, 20, 2), !flag(decoding, 22), registers,
                    8 * field(decoding, 10, 2));
}

static bool decode_unary(Decoding *decoding) {
  const Unary operation =
      flag(decoding, 26) ? field(decoding, 22, 1) << 1 | field(decoding, 7, 1) : UNARY_CLZ;
  return arm_unary(decoding, operation, register_at(decoding, 12), register_at(decoding, 0));
}

static bool decode_pack(Decoding *decoding) {
  return arm_pack(decoding, register_at(decoding, 12), register_at(decoding, 16),
                  shifted_by_immediate(decoding));
}

static bool decode_saturate(Decoding *decoding) {
  return arm_saturate(decoding, !flag(decoding, 22), register_at(decoding, 12),
                      shifted_by_immediate(decoding), field(decoding, 16, 5));
}

static bool decode_select(Decoding *decoding) {
  return arm_select(decoding, usual_registers(decoding));
}

static bool decode_extract(Decoding *decoding) {
  return arm_extract(decoding, !flag(decoding, 22), register_at(decoding, 12),
                     register_at(decoding, 0), field(decoding, 7, 5), field(decoding, 16, 5) + 1);
}

static bool decode_insert(Decoding *decoding) {
  return arm_insert(decoding, register_at(decoding, 12), register_or(decoding, 0, ZERO_REGISTER),
                    field(decoding, 7, 5), field(decoding, 16, 5));
}

// qdadd, crc32, ssat16 and usad8, the last of which has its result elsewhere.
static bool decode_uninterpreted(Decoding *decoding) {
  use_result(decoding, RD, register_at(decoding, field(decoding, 23, 5) == 0x0f ? 16 : 12));
  return decode_as_unknown(decoding);
}

// ---- Memory

static Transfer access_of(const Decoding *decoding, unsigned size) {
  return (Transfer){.loads = flag(decoding, 20),
                    .size = size,
                    .t = register_at(decoding, 12),
                    .t2 = register_at(decoding, 12) + 1,
                    .base = register_at(decoding, 16)};
}

static Transfer indexed_access(const Decoding *decoding, unsigned size) {
  Transfer access = access_of(decoding, size);
  access.subtracts = !flag(decoding, 23);
  access.is_post_indexed = !flag(decoding, 24);
  access.writes_back = access.is_post_indexed || flag(decoding, 21);
  return access;
}

static bool decode_word_or_byte(Decoding *decoding) {
  return arm_access(decoding, indexed_access(decoding, flag(decoding, 22) ? 1 : 4),
                    flag(decoding, 25) ? shifted_by_immediate(decoding)
                                       : plain_immediate(field(decoding, 0, 12)));
}

// Halfwords, signed bytes and pairs.
static bool decode_extra_access(Decoding *decoding) {
  Transfer access = indexed_access(decoding, flag(decoding, 5) ? 2 : 1);
  access.is_signed = flag(decoding, 6);
  if (access.is_signed && !access.loads) {
    access.size = 8;
    access.loads = !flag(decoding, 5);
  }
  return arm_access(decoding, access,
                    flag(decoding, 22)
                        ? plain_immediate(field(decoding, 8, 4) << 4 | field(decoding, 0, 4))
                        : plain_register(register_at(decoding, 0)));
}

// ldrex, strex, lda, stl, ldaex and stlex
static bool decode_ordered(Decoding *decoding) {
  static const uint8_t SIZES[] = {4, 8, 1, 2};
  Transfer access = access_of(decoding, SIZES[field(decoding, 21, 2)]);
  if (!access.loads) {
    access.t = register_at(decoding, 0);
    access.t2 = access.t + 1;
  }
  return !access.loads && flag(decoding, 9)
             ? arm_store_exclusive(decoding, access, 0, register_at(decoding, 12))
             : arm_access(decoding, access, plain_immediate(0));
}

static bool decode_swap(Decoding *decoding) {
  Transfer access = access_of(decoding, flag(decoding, 22) ? 1 : 4);
  access.t2 = access.t;
  access.t = register_at(decoding, 0);
  return arm_swap(decoding, access);
}

static bool decode_multiple(Decoding *decoding) {
  Transfer access = indexed_access(decoding, 4);
  access.writes_back = flag(decoding, 21);
  return arm_multiple(decoding, access, field(decoding, 0, 16));
}

// ---- Control

static bool decode_branch(Decoding *decoding) {
  return arm_branch(decoding, arm_immediate(decoding->word, A32_BRANCH),
                    flag(decoding, 24) ? LINK_SAME_MODE : LINK_NONE);
}

static bool decode_call_to_thumb(Decoding *decoding) {
  return arm_branch(decoding, arm_immediate(decoding->word, A32_EXCHANGE), LINK_OTHER_MODE);
}

static bool decode_branch_to_register(Decoding *decoding) {
  return arm_branch_to_register(decoding, register_at(decoding, 0), flag(decoding, 5));
}

static bool decode_read_status(Decoding *decoding) {
  return arm_read_status(decoding, register_at(decoding, 12));
}

static bool decode_write_status(Decoding *decoding) {
  return arm_write_status(decoding, register_at(decoding, 0), flag(decoding, 19),
                          flag(decoding, 18));
}

static bool decode_unconditional(Decoding *decoding) {
  static const Encoding TABLE[] = {
      {0x0e000000, 0x0a000000, decode_call_to_thumb},
      {0x0e000000, 0x02000000, arm_decode_neon},
      {0x0f100000, 0x04000000, arm_decode_structures},
      {0x0c100000, 0x04100000, decode_as_no_operation}, // preloads and barriers
      {0x0ff10020, 0x01000000, decode_as_no_operation}, // cps
      {0x0f000e10, 0x0e000a00, arm_decode_vfp},
      {0, 0, decode_as_unsupported}};
  return decode_by_table(decoding, TABLE);
}

// What would be tst, teq, cmp and cmn if it set the flags.
static bool decode_miscellaneous(Decoding *decoding) {
  static const Encoding TABLE[] = {{0x026000d0, 0x00200010, decode_branch_to_register},
                                   {0x02200000, 0x02000000, decode_move_half},
                                   {0x026e0000, 0x02200000, decode_as_no_operation}, // hints
                                   {0x02000090, 0x00000080, decode_multiply_halves},
                                   {0x026000f0, 0x00600010, decode_unary},
                                   {0x022002f0, 0x00000000, decode_read_status},
                                   {0x026002f0, 0x00200000, decode_write_status},
                                   {0x024000f0, 0x00000050, decode_saturating},
                                   {0x020000e0, 0x00000040, decode_uninterpreted},
                                   {0x026000f0, 0x00200070, decode_as_trap},
                                   {0, 0, decode_as_unsupported}};
  return decode_by_table(decoding, TABLE);
}

static bool decode_media(Decoding *decoding) {
  static const Encoding TABLE[] = {{0x01800000, 0x00000000, decode_parallel},
                                   {0x018000e0, 0x00800060, decode_extend},
                                   {0x01f00020, 0x00800000, decode_pack},
                                   {0x01f000e0, 0x008000a0, decode_select},
                                   {0x01a00020, 0x00a00000, decode_saturate},
                                   {0x01b00060, 0x00b00020, decode_unary},
                                   {0x01800000, 0x01000000, decode_multiply_signed},
                                   {0x01a00060, 0x01a00040, decode_extract},
                                   {0x01e00060, 0x01c00000, decode_insert},
                                   {0x01f000e0, 0x01f000e0, decode_as_trap},
                                   {0, 0, decode_uninterpreted}};
  return decode_by_table(decoding, TABLE);
}

bool arm_decode_a32(Decoding *decoding) {
  static const Encoding TABLE[] = {{0xf0000000, 0xf0000000, decode_unconditional},
                                   {0x0f0000f0, 0x00000090, decode_multiply},
                                   {0x0f8000f0, 0x01800090, decode_ordered},
                                   {0x0f8000f0, 0x01000090, decode_swap},
                                   {0x0e000090, 0x00000090, decode_extra_access},
                                   {0x0d900000, 0x01000000, decode_miscellaneous},
                                   {0x0c000000, 0x00000000, decode_data},
                                   {0x0e000010, 0x06000010, decode_media},
                                   {0x0c000000, 0x04000000, decode_word_or_byte},
                                   {0x0e400000, 0x08000000, decode_multiple},
                                   {0x0e000000, 0x0a000000, decode_branch},
                                   {0x0f000000, 0x0f000000, decode_as_system_call},
                                   {0x0c000000, 0x0c000000, arm_decode_coprocessor},
                                   {0, 0, decode_as_unsupported}};
  return decode_by_table(decoding, TABLE);
}
