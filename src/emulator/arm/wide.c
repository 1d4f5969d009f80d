// The fields of Thumb's 32-bit instructions.
#include "code/arm_immediate.h"
#include "emulator/arm/decode.h"

static Registers usual_registers(const Decoding *decoding) {
  return (Registers){register_at(decoding, 8), register_at(decoding, 16), register_at(decoding, 0),
                     register_or(decoding, 12, ZERO_REGISTER)};
}

static unsigned five_bits(const Decoding *decoding) {
  return field(decoding, 12, 3) << 2 | field(decoding, 6, 2);
}

static unsigned twelve_bits(const Decoding *decoding) {
  return (unsigned)arm_immediate(decoding->word, THUMB_MOVE) & 0xfff;
}

// A comparison has r15 as its result, and a move has it as its first source.
static bool decode_data(Decoding *decoding, Shifted operand) {
  static const int8_t OPERATIONS[] = {ALU_AND, ALU_BIC, ALU_ORR, ALU_ORN, ALU_EOR, -1,
                                      -1,      -1,      ALU_ADD, -1,      ALU_ADC, ALU_SBC,
                                      -1,      ALU_SUB, ALU_RSB, -1};
  const int8_t operation = OPERATIONS[field(decoding, 21, 4)];
  return operation >= 0 &&
         arm_alu(decoding, (Alu)operation, register_or(decoding, 8, DISCARD_REGISTER),
                 register_or(decoding, 16, ZERO_REGISTER), operand, flag(decoding, 20));
}

static bool decode_data_with_immediate(Decoding *decoding) {
  static const uint32_t PATTERNS[] = {1, 0x00010001, 0x01000100, 0x01010101};
  const unsigned bits = twelve_bits(decoding);
  return decode_data(decoding, bits >> 10 ? rotated_immediate(0x80 | (bits & 0x7f), bits >> 7)
                                          : plain_immediate((bits & 0xff) * PATTERNS[bits >> 8]));
}

// ARMv8.1-M has its conditional selects and long shifts where this would be unpredictable.
static bool decode_data_with_register(Decoding *decoding) {
  const Registers r = usual_registers(decoding);
  const Shifted operand = shifted_register(r.m, field(decoding, 4, 2), five_bits(decoding));
  const bool is_orrs = field(decoding, 20, 5) == 5;
  if (flag(decoding, 15) || (is_orrs && (r.m == STACK_POINTER || r.m == PROGRAM_COUNTER)))
    return decode_as_unsupported(decoding);
  return field(decoding, 21, 4) == 6 ? arm_pack(decoding, r.d, r.n, operand)
                                     : decode_data(decoding, operand);
}

// addw, subw and adr
static bool decode_add_wide(Decoding *decoding) {
  const Registers r = usual_registers(decoding);
  const uint32_t step = flag(decoding, 23) ? -twelve_bits(decoding) : twelve_bits(decoding);
  return arm_alu(decoding, ALU_ADD, r.d, r.n, plain_immediate(step - literal_bias(decoding, r.n)),
                 false);
}

static bool decode_move_half(Decoding *decoding) {
  return arm_move_half(decoding, register_at(decoding, 8), flag(decoding, 23));
}

static bool decode_shift(Decoding *decoding) {
  const Registers r = usual_registers(decoding);
  return arm_alu(decoding, ALU_MOV, r.d, 0, shifted_by_register(r.n, field(decoding, 21, 2), r.m),
                 flag(decoding, 20));
}

// ---- Parts of a register

// ssat16, qdadd, crc32, usad8 and tt
static bool decode_uninterpreted(Decoding *decoding) {
  use_result(decoding, RD, register_at(decoding, 8));
  return decode_as_unknown(decoding);
}

static bool decode_saturate(Decoding *decoding) {
  const Registers r = usual_registers(decoding);
  const Shift shift = flag(decoding, 21) ? SHIFT_ASR : SHIFT_LSL;
  if (shift == SHIFT_ASR && five_bits(decoding) == 0)
    return decode_uninterpreted(decoding);
  return arm_saturate(decoding, !flag(decoding, 23), r.d,
                      shifted_register(r.n, shift, five_bits(decoding)), field(decoding, 0, 5));
}

static bool decode_extract(Decoding *decoding) {
  return arm_extract(decoding, !flag(decoding, 23), register_at(decoding, 8),
                     register_at(decoding, 16), five_bits(decoding), field(decoding, 0, 5) + 1);
}

static bool decode_insert(Decoding *decoding) {
  return arm_insert(decoding, register_at(decoding, 8), register_or(decoding, 16, ZERO_REGISTER),
                    five_bits(decoding), field(decoding, 0, 5));
}

static bool decode_extend(Decoding *decoding) {
  static const uint8_t EXTENSIONS[4] = {EXTEND_HALF, EXTEND_TWO_BYTES, EXTEND_BYTE};
  Registers registers = usual_registers(decoding);
  registers.n = register_or(decoding, 16, ZERO_REGISTER);
  return arm_extend(decoding, EXTENSIONS[field(decoding, 21, 2)], !flag(decoding, 20), registers,
                    8 * field(decoding, 4, 2));
}

static bool decode_parallel(Decoding *decoding) {
  static const uint8_t FLAGS[4] = {0, LANE_SATURATES, LANE_HALVES};
  const LaneForm form = {.operation = flag(decoding, 21)   ? LANE_NONE
                                      : flag(decoding, 22) ? LANE_SUBTRACT
                                                           : LANE_ADD,
                         .flags = FLAGS[field(decoding, 4, 2)] | !flag(decoding, 6) * LANE_SIGNED,
                         .bits = flag(decoding, 20) ? 16 : 8};
  return arm_parallel(decoding, form, usual_registers(decoding));
}

static bool decode_saturating(Decoding *decoding) {
  return arm_saturating(decoding, flag(decoding, 5), usual_registers(decoding));
}

static bool decode_unary(Decoding *decoding) {
  return arm_unary(decoding, flag(decoding, 21) ? UNARY_CLZ : field(decoding, 4, 2),
                   register_at(decoding, 8), register_at(decoding, 0));
}

static bool decode_select(Decoding *decoding) {
  return arm_select(decoding, usual_registers(decoding));
}

// ---- Multiplication

static unsigned halves_chosen(const Decoding *decoding) {
  return field(decoding, 5, 1) * PRODUCT_TOP_OF_N | field(decoding, 4, 1) * PRODUCT_TOP_OF_M;
}

static bool decode_multiply(Decoding *decoding) {
  static const uint8_t PRODUCTS[] = {
      PRODUCT_WORDS,           PRODUCT_HALVES, PRODUCT_DUAL_SUM, PRODUCT_WORD_BY_HALF,
      PRODUCT_DUAL_DIFFERENCE, PRODUCT_HIGH,   PRODUCT_HIGH};
  const unsigned kind = field(decoding, 20, 3);
  const bool subtracts = kind == 6 || (kind == 0 && flag(decoding, 4));
  if (kind == COUNT_OF(PRODUCTS))
    return decode_uninterpreted(decoding);
  return arm_multiply(decoding, PRODUCTS[kind],
                      halves_chosen(decoding) | (subtracts ? PRODUCT_SUBTRACTED : 0U),
                      usual_registers(decoding));
}

static bool decode_multiply_long(Decoding *decoding) {
  const Registers registers = usual_registers(decoding);
  const unsigned kind = field(decoding, 4, 4);
  const bool is_unsigned = flag(decoding, 21);
  if (kind == 15)
    return arm_divide(decoding, !is_unsigned, registers);
  const Product product = kind < 8             ? PRODUCT_WORDS
                          : kind < 12          ? PRODUCT_HALVES
                          : flag(decoding, 20) ? PRODUCT_DUAL_DIFFERENCE
                                               : PRODUCT_DUAL_SUM;
  const unsigned adds = kind == 6 ? PRODUCT_ADDS_BOTH : flag(decoding, 22) ? PRODUCT_ADDS_LONG : 0;
  return arm_multiply_long(decoding, product,
                           halves_chosen(decoding) | adds | is_unsigned * PRODUCT_UNSIGNED,
                           registers);
}

// ---- Memory

static Transfer access_of(const Decoding *decoding, unsigned size) {
  return (Transfer){.loads = flag(decoding, 20),
                    .size = size,
                    .t = register_at(decoding, 12),
                    .t2 = register_at(decoding, 8),
                    .base = register_at(decoding, 16)};
}

static Transfer indexed(const Decoding *decoding, Transfer access, unsigned p, unsigned u,
                        unsigned w) {
  access.is_post_indexed = !flag(decoding, p);
  access.subtracts = !flag(decoding, u);
  access.writes_back = flag(decoding, w);
  return access;
}

static bool decode_single(Decoding *decoding) {
  Transfer access = access_of(decoding, 1U << field(decoding, 21, 2));
  access.is_signed = flag(decoding, 24);
  if (access.size == 8)
    return false;
  if (access.t == PROGRAM_COUNTER && access.size < 4) // a preload
    return decode_as_no_operation(decoding);
  if (flag(decoding, 23) || access.base == PROGRAM_COUNTER) {
    access.subtracts = !flag(decoding, 23);
    return arm_access(decoding, access, plain_immediate(field(decoding, 0, 12)));
  }
  if (flag(decoding, 11))
    return arm_access(decoding, indexed(decoding, access, 10, 9, 8),
                      plain_immediate(field(decoding, 0, 8)));
  return arm_access(decoding, access,
                    shifted_register(register_at(decoding, 0), SHIFT_LSL, field(decoding, 4, 2)));
}

static bool decode_pair(Decoding *decoding) {
  return arm_access(decoding, indexed(decoding, access_of(decoding, 8), 24, 23, 21),
                    plain_immediate(4 * field(decoding, 0, 8)));
}

static bool decode_multiple(Decoding *decoding) {
  if (flag(decoding, 23) == flag(decoding, 24) || register_at(decoding, 16) == PROGRAM_COUNTER)
    return decode_as_unsupported(decoding);
  return arm_multiple(decoding, indexed(decoding, access_of(decoding, 4), 24, 23, 21),
                      field(decoding, 0, 16));
}

static bool decode_exclusive_word(Decoding *decoding) {
  const Transfer access = access_of(decoding, 4);
  const uint32_t offset = 4 * field(decoding, 0, 8);
  if (access.t == PROGRAM_COUNTER)
    return decode_uninterpreted(decoding);
  return access.loads ? arm_access(decoding, access, plain_immediate(offset))
                      : arm_store_exclusive(decoding, access, offset, register_at(decoding, 8));
}

// The other exclusives, lda and stl.
static bool decode_ordered(Decoding *decoding) {
  const Transfer access = access_of(decoding, 1U << field(decoding, 4, 2));
  return !access.loads && flag(decoding, 6)
             ? arm_store_exclusive(decoding, access, 0, register_at(decoding, 0))
             : arm_access(decoding, access, plain_immediate(0));
}

// ---- Control

static bool decode_table_branch(Decoding *decoding) {
  return arm_branch_by_table(decoding, register_at(decoding, 16), register_at(decoding, 0),
                             1 + field(decoding, 4, 1));
}

static bool decode_branch(Decoding *decoding) {
  const BranchLink link = !flag(decoding, 14)  ? LINK_NONE
                          : flag(decoding, 12) ? LINK_SAME_MODE
                                               : LINK_OTHER_MODE;
  if (link == LINK_OTHER_MODE && flag(decoding, 0)) // ARMv8.1-M's loops
    return decode_as_unsupported(decoding);
  return arm_branch(decoding, arm_immediate(decoding->word, THUMB_BRANCH), link);
}

static bool decode_conditional(Decoding *decoding) {
  set_operand(decoding, CONDITION, field(decoding, 22, 4));
  return arm_branch(decoding, arm_immediate(decoding->word, THUMB_CONDITIONAL), LINK_NONE);
}

// A Cortex-M's IPSR has the number of the exception that is being handled, and at start-up none is.
static bool decode_read_status(Decoding *decoding) {
  enum {
    IPSR = 5
  };
  if (field(decoding, 0, 8) != IPSR)
    return arm_read_status(decoding, register_at(decoding, 8));
  use_result(decoding, RD, register_at(decoding, 8));
  return decode_as_constant(decoding, 0);
}

// The registers from number 4 on hold no flags.
static bool decode_write_status(Decoding *decoding) {
  if (field(decoding, 2, 6) || flag(decoding, 20))
    return decode_as_no_operation(decoding);
  return arm_write_status(decoding, register_at(decoding, 16), flag(decoding, 11),
                          flag(decoding, 10));
}

static bool decode_control(Decoding *decoding) {
  static const Encoding TABLE[] = {{0x00001000, 0x00001000, decode_branch},
                                   {0x00004000, 0x00004000, decode_branch},
                                   {0x07e00000, 0x03800000, decode_write_status},
                                   {0x07e00000, 0x03a00000, decode_as_no_operation}, // and barriers
                                   {0x07e00000, 0x03e00000, decode_read_status},
                                   {0x07f02000, 0x07f02000, decode_as_trap},
                                   {0x03800000, 0x03800000, decode_as_unsupported},
                                   {0, 0, decode_conditional}};
  return decode_by_table(decoding, TABLE);
}

// ---- What differs from A32 only in its first byte

static bool decode_neon(Decoding *decoding) {
  decoding->word = 0xf2000000 | field(decoding, 28, 1) << 24 | field(decoding, 0, 24);
  return arm_decode_neon(decoding);
}

static bool decode_registers_only(Decoding *decoding) {
  static const Encoding TABLE[] = {{0x008000f0, 0x00000000, decode_shift},
                                   {0x00800080, 0x00000080, decode_extend},
                                   {0x00800080, 0x00800000, decode_parallel},
                                   {0x00f000d0, 0x00800080, decode_saturating},
                                   {0x00d000c0, 0x00900080, decode_unary},
                                   {0x00f000f0, 0x00a00080, decode_select},
                                   {0, 0, decode_uninterpreted}};
  return decode_by_table(decoding, TABLE);
}

bool arm_decode_wide(Decoding *decoding) {
  static const Encoding TABLE[] = {{0xf8008000, 0xf0008000, decode_control},
                                   {0xff100000, 0xf9000000, arm_decode_structures},
                                   {0xfe000000, 0xf8000000, decode_single},
                                   {0xfa000000, 0xf0000000, decode_data_with_immediate},
                                   {0xfe000000, 0xea000000, decode_data_with_register},
                                   {0xfe400000, 0xe8000000, decode_multiple},
                                   {0xffe00000, 0xe8400000, decode_exclusive_word},
                                   {0xfff000e0, 0xe8d00000, decode_table_branch},
                                   {0xffe00000, 0xe8c00000, decode_ordered},
                                   {0xffffffff, 0xe97fe97f, decode_as_no_operation}, // sg
                                   {0xfe400000, 0xe8400000, decode_pair},
                                   {0xfb500000, 0xf2000000, decode_add_wide},
                                   {0xfb700000, 0xf2400000, decode_move_half},
                                   {0xfb500000, 0xf3000000, decode_saturate},
                                   {0xfb700000, 0xf3400000, decode_extract},
                                   {0xfbf00000, 0xf3600000, decode_insert},
                                   {0xff00f000, 0xfa00f000, decode_registers_only},
                                   {0xff800000, 0xfb000000, decode_multiply},
                                   {0xff800000, 0xfb800000, decode_multiply_long},
                                   {0xef000000, 0xef000000, decode_neon},
                                   {0xfc000000, 0xec000000, arm_decode_coprocessor},
                                   {0xff000e10, 0xfe000a00, arm_decode_vfp},
                                   {0, 0, decode_as_unsupported}};
  return decode_by_table(decoding, TABLE);
}
