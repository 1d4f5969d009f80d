// Each table has a row for an opcode, with a form for U = 0 and one for U = 1. Floating-point rows
// take the upper bit of `size` as more opcode, and so have four.
#include "emulator/risc/neon.h"

// clang-format off
#define FORM(op, shape_, flags_, detail_) \
  {.operation = LANE_##op, .shape = SHAPE_##shape_, .flags = (flags_), .detail = (detail_)}
#define NONE FORM(NONE, SAME, 0, 0)
#define PLAIN(op) FORM(op, SAME, 0, 0)
#define SIGNED(op, shape, flags) FORM(op, shape, LANE_SIGNED | (flags), 0)
#define EITHER(op, shape, flags) SIGNED(op, shape, flags), FORM(op, shape, flags, 0)
#define COMPARE(orders) FORM(COMPARE, SAME, LANE_SIGNED, orders)
#define REAL(op, shape) FORM(FLOAT, shape, 0, FLOAT_##op)
#define REAL_COMPARE(orders) FORM(FLOAT_COMPARE, SAME, 0, orders)
#define ROUND(rounding) FORM(FLOAT_ROUND, SAME, 0, ROUND_##rounding)
#define TO_FIXED(rounding) \
  FORM(FLOAT_TO_FIXED, SAME, LANE_SIGNED, ROUND_##rounding), FORM(FLOAT_TO_FIXED, SAME, 0, ROUND_##rounding)

enum {
  SUBTRACTS = LANE_ACCUMULATES | LANE_NEGATES,
  DOUBLED_HIGH = LANE_HIGH_HALF | LANE_SATURATES,
  TO_UNSIGNED = LANE_SATURATES | LANE_UNSIGNED_RESULT,
  FIRST_REAL_OPCODE = 0x18
};

static const LaneForm THREE_SAME[32][4] = {
    [0x00] = {EITHER(ADD, SAME, LANE_HALVES)},                        // shadd
    [0x01] = {EITHER(ADD, SAME, LANE_SATURATES)},                     // sqadd
    [0x02] = {EITHER(ADD, SAME, LANE_HALVES | LANE_ROUNDS)},          // srhadd
    [0x04] = {EITHER(SUBTRACT, SAME, LANE_HALVES)},                   // shsub
    [0x05] = {EITHER(SUBTRACT, SAME, LANE_SATURATES)},                // sqsub
    [0x06] = {COMPARE(IF_GREATER), FORM(COMPARE, SAME, 0, IF_GREATER)},
    [0x07] = {COMPARE(IF_GREATER | IF_EQUAL), FORM(COMPARE, SAME, 0, IF_GREATER | IF_EQUAL)},
    [0x08] = {EITHER(SHIFT, SAME, 0)},                                // sshl
    [0x09] = {EITHER(SHIFT, SAME, LANE_SATURATES)},                   // sqshl
    [0x0a] = {EITHER(SHIFT, SAME, LANE_ROUNDS)},                      // srshl
    [0x0b] = {EITHER(SHIFT, SAME, LANE_ROUNDS | LANE_SATURATES)},     // sqrshl
    [0x0c] = {EITHER(MAXIMUM, SAME, 0)},
    [0x0d] = {EITHER(MINIMUM, SAME, 0)},
    [0x0e] = {EITHER(DISTANCE, SAME, 0)},                             // sabd
    [0x0f] = {EITHER(DISTANCE, SAME, LANE_ACCUMULATES)},              // saba
    [0x10] = {PLAIN(ADD), PLAIN(SUBTRACT)},
    [0x11] = {PLAIN(TEST), COMPARE(IF_EQUAL)},
    [0x12] = {FORM(MULTIPLY, SAME, LANE_ACCUMULATES, 0), FORM(MULTIPLY, SAME, SUBTRACTS, 0)},
    [0x13] = {PLAIN(MULTIPLY)},
    [0x14] = {EITHER(MAXIMUM, PAIRS, 0)},
    [0x15] = {EITHER(MINIMUM, PAIRS, 0)},
    [0x16] = {SIGNED(DOUBLED_PRODUCT, SAME, DOUBLED_HIGH),            // sqdmulh
              SIGNED(DOUBLED_PRODUCT, SAME, DOUBLED_HIGH | LANE_ROUNDS)},
    [0x17] = {FORM(ADD, PAIRS, 0, 0)},
    [0x18] = {REAL(MAXIMUM_NUMBER, SAME), REAL(MAXIMUM_NUMBER, PAIRS),
              REAL(MINIMUM_NUMBER, SAME), REAL(MINIMUM_NUMBER, PAIRS)},
    [0x19] = {PLAIN(FLOAT_FUSED), NONE, FORM(FLOAT_FUSED, SAME, LANE_NEGATES, 0)},
    [0x1a] = {REAL(ADD, SAME), REAL(ADD, PAIRS), REAL(SUBTRACT, SAME), PLAIN(FLOAT_DISTANCE)},
    [0x1b] = {NONE, REAL(MULTIPLY, SAME)},
    [0x1c] = {REAL_COMPARE(IF_EQUAL), REAL_COMPARE(IF_GREATER | IF_EQUAL),
              NONE, REAL_COMPARE(IF_GREATER)},
    [0x1d] = {NONE, FORM(FLOAT_COMPARE_SIZES, SAME, 0, IF_GREATER | IF_EQUAL),
              NONE, FORM(FLOAT_COMPARE_SIZES, SAME, 0, IF_GREATER)},
    [0x1e] = {REAL(MAXIMUM, SAME), REAL(MAXIMUM, PAIRS), REAL(MINIMUM, SAME), REAL(MINIMUM, PAIRS)},
    [0x1f] = {NONE, REAL(DIVIDE, SAME)},
};

static const LaneForm THREE_DIFFERENT[16][2] = {
    [0x0] = {EITHER(ADD, LONG, 0)},
    [0x1] = {EITHER(ADD, WIDE, 0)},
    [0x2] = {EITHER(SUBTRACT, LONG, 0)},
    [0x3] = {EITHER(SUBTRACT, WIDE, 0)},
    [0x4] = {SIGNED(ADD, NARROW, LANE_HIGH_HALF),                     // addhn
             SIGNED(ADD, NARROW, LANE_HIGH_HALF | LANE_ROUNDS)},
    [0x5] = {EITHER(DISTANCE, LONG, LANE_ACCUMULATES)},
    [0x6] = {SIGNED(SUBTRACT, NARROW, LANE_HIGH_HALF),                // subhn
             SIGNED(SUBTRACT, NARROW, LANE_HIGH_HALF | LANE_ROUNDS)},
    [0x7] = {EITHER(DISTANCE, LONG, 0)},
    [0x8] = {EITHER(MULTIPLY, LONG, LANE_ACCUMULATES)},
    [0xa] = {EITHER(MULTIPLY, LONG, SUBTRACTS)},
    [0xc] = {EITHER(MULTIPLY, LONG, 0)},
};

static const LaneForm TWO_INTEGER[32][2] = {
    [0x02] = {EITHER(ADD, PAIRS_LONG, 0)},
    [0x04] = {PLAIN(LEADING_SIGNS), PLAIN(LEADING_ZEROS)},
    [0x05] = {PLAIN(COUNT_ONES), PLAIN(NOT)},
    [0x06] = {EITHER(ADD, PAIRS_LONG, LANE_ACCUMULATES)},
    [0x07] = {SIGNED(ABSOLUTE, SAME, LANE_SATURATES), SIGNED(NEGATE, SAME, LANE_SATURATES)},
    [0x08] = {COMPARE(IF_GREATER), COMPARE(IF_GREATER | IF_EQUAL)},
    [0x09] = {COMPARE(IF_EQUAL), COMPARE(IF_LESS | IF_EQUAL)},
    [0x0a] = {COMPARE(IF_LESS)},
    [0x0b] = {SIGNED(ABSOLUTE, SAME, 0), PLAIN(NEGATE)},
    [0x12] = {FORM(FIRST, NARROW, 0, 0), SIGNED(FIRST, NARROW, TO_UNSIGNED)}, // xtn, sqxtun
    [0x13] = {NONE, FORM(SHIFT, LONG, 0, 0)},                         // shll
    [0x14] = {EITHER(FIRST, NARROW, LANE_SATURATES)},                 // sqxtn
};

static const LaneForm TWO_REAL[32][4] = {
    [0x0c] = {NONE, NONE, REAL_COMPARE(IF_GREATER), REAL_COMPARE(IF_GREATER | IF_EQUAL)},
    [0x0d] = {NONE, NONE, REAL_COMPARE(IF_EQUAL), REAL_COMPARE(IF_LESS | IF_EQUAL)},
    [0x0e] = {NONE, NONE, REAL_COMPARE(IF_LESS)},
    [0x0f] = {NONE, NONE, PLAIN(FLOAT_ABSOLUTE), PLAIN(FLOAT_NEGATE)},
    [0x16] = {FORM(FLOAT_RESIZE, NARROW, 0, 0)},
    [0x17] = {FORM(FLOAT_RESIZE, LONG, 0, 0)},
    [0x18] = {ROUND(TO_EVEN), ROUND(AWAY), ROUND(UP)},
    [0x19] = {ROUND(DOWN), ROUND(TO_EVEN), ROUND(TO_ZERO), ROUND(TO_EVEN)},
    [0x1a] = {TO_FIXED(TO_EVEN), TO_FIXED(UP)},
    [0x1b] = {TO_FIXED(DOWN), TO_FIXED(TO_ZERO)},
    [0x1c] = {TO_FIXED(AWAY)},
    [0x1d] = {EITHER(FLOAT_FROM_FIXED, SAME, 0)},
    [0x1f] = {NONE, NONE, NONE, PLAIN(FLOAT_ROOT)},
};

static const LaneForm BY_ELEMENT[16][2] = {
    [0x0] = {NONE, FORM(MULTIPLY, SAME, LANE_ACCUMULATES, 0)},
    [0x1] = {PLAIN(FLOAT_FUSED)},
    [0x2] = {EITHER(MULTIPLY, LONG, LANE_ACCUMULATES)},
    [0x4] = {NONE, FORM(MULTIPLY, SAME, SUBTRACTS, 0)},
    [0x5] = {FORM(FLOAT_FUSED, SAME, LANE_NEGATES, 0)},
    [0x6] = {EITHER(MULTIPLY, LONG, SUBTRACTS)},
    [0x8] = {PLAIN(MULTIPLY)},
    [0x9] = {REAL(MULTIPLY, SAME)},
    [0xa] = {EITHER(MULTIPLY, LONG, 0)},
    [0xc] = {SIGNED(DOUBLED_PRODUCT, SAME, DOUBLED_HIGH)},
    [0xd] = {SIGNED(DOUBLED_PRODUCT, SAME, DOUBLED_HIGH | LANE_ROUNDS)},
};

static const LaneForm SHIFTS[32][2] = {
    [0x00] = {EITHER(SHIFT, SAME, 0)},                                // sshr
    [0x02] = {EITHER(SHIFT, SAME, LANE_ACCUMULATES)},                 // ssra
    [0x04] = {EITHER(SHIFT, SAME, LANE_ROUNDS)},                      // srshr
    [0x06] = {EITHER(SHIFT, SAME, LANE_ROUNDS | LANE_ACCUMULATES)},   // srsra
    [0x08] = {NONE, PLAIN(INSERT_SHIFTED)},                           // sri
    [0x0a] = {PLAIN(SHIFT), PLAIN(INSERT_SHIFTED)},                   // shl, sli
    [0x0c] = {NONE, SIGNED(SHIFT, SAME, TO_UNSIGNED)},                // sqshlu
    [0x0e] = {EITHER(SHIFT, SAME, LANE_SATURATES)},                   // sqshl
    [0x10] = {SIGNED(SHIFT, NARROW, 0), SIGNED(SHIFT, NARROW, TO_UNSIGNED)}, // shrn, sqshrun
    [0x11] = {SIGNED(SHIFT, NARROW, LANE_ROUNDS), SIGNED(SHIFT, NARROW, LANE_ROUNDS | TO_UNSIGNED)},
    [0x12] = {EITHER(SHIFT, NARROW, LANE_SATURATES)},                 // sqshrn
    [0x13] = {EITHER(SHIFT, NARROW, LANE_SATURATES | LANE_ROUNDS)},   // sqrshrn
    [0x14] = {EITHER(SHIFT, LONG, 0)},                                // sshll
    [0x1c] = {EITHER(FLOAT_FROM_FIXED, SAME, 0)},
    [0x1f] = {TO_FIXED(TO_ZERO)},
};
// clang-format on

static LaneForm sized(LaneForm form, unsigned bits) {
  form.bits = (uint8_t)bits;
  return form;
}

static LaneForm with_immediate(LaneForm form, int64_t immediate) {
  form.flags |= LANE_IMMEDIATE;
  form.immediate = immediate;
  return form;
}

static LaneForm real_form(const LaneForm row[4], NeonOpcode code) {
  const LaneForm form = row[(code.size & 2) + code.u];
  return sized(form, (form.operation == LANE_FLOAT_RESIZE ? 16U : 32U) << (code.size & 1));
}

LaneForm neon_three_same(NeonOpcode code) {
  static const uint8_t LOGIC[2][4] = {
      {LANE_AND, LANE_AND_NOT, LANE_OR, LANE_OR_NOT},
      {LANE_XOR, LANE_SELECT, LANE_INSERT_IF_SET, LANE_INSERT_IF_CLEAR}};
  if (code.opcode == 3)
    return (LaneForm){.operation = LOGIC[code.u][code.size], .bits = 64};
  if (code.opcode >= FIRST_REAL_OPCODE)
    return real_form(THREE_SAME[code.opcode], code);
  return sized(THREE_SAME[code.opcode][code.u], 8U << code.size);
}

LaneForm neon_three_different(NeonOpcode code) {
  return sized(THREE_DIFFERENT[code.opcode][code.u], 8U << code.size);
}

LaneForm neon_two_miscellaneous(NeonOpcode code) {
  const unsigned bits = 8U << code.size;
  LaneForm form = sized(TWO_INTEGER[code.opcode][code.u], bits);
  if (code.opcode <= 1) { // rev64, rev32, rev16
    form = sized((LaneForm)FORM(FIRST, REVERSE, 0, 0), bits);
    form.detail = (uint8_t)(((64U >> (2 * code.opcode + code.u)) - 1) / bits);
  } else if (form.operation == LANE_NOT && code.size == 1) {
    form = sized((LaneForm)PLAIN(REVERSE_BITS), 8);
  } else if (form.operation == LANE_NONE) {
    form = real_form(TWO_REAL[code.opcode], code);
  }
  return with_immediate(form, form.operation == LANE_SHIFT ? bits : 0);
}

LaneForm neon_by_element(NeonOpcode code, unsigned index) {
  LaneForm form = sized(BY_ELEMENT[code.opcode][code.u], 8U << code.size);
  form.flags |= LANE_INDEXED;
  form.immediate = index;
  return form;
}

LaneForm neon_shift(unsigned opcode, bool u, unsigned amount) {
  const unsigned bits = 64U >> leading_zeros(amount, 7);
  const LaneForm form = sized(SHIFTS[opcode][u], bits);
  const int64_t right = 2 * (int64_t)bits - amount;
  if (form.operation >= LANE_FLOAT)
    return with_immediate(form, right);
  const bool goes_left = (opcode >= 0x0a && opcode <= 0x0e) || form.shape == SHAPE_LONG;
  return with_immediate(form, goes_left ? (int64_t)amount - bits : -right);
}

static uint64_t expanded(unsigned cmode, bool op, uint64_t byte) {
  if (cmode < 8)
    return replicated(byte << cmode / 2 * 8, 32);
  if (cmode < 12)
    return replicated(byte << (cmode & 2) * 4, 16);
  if (cmode < 14)
    return replicated(((byte + 1) << (cmode - 11) * 8) - 1, 32);
  if (cmode == 15)
    return replicated(float_from_byte(32U << op, (unsigned)byte), 32U << op);
  uint64_t mask = 0;
  for (unsigned i = 0; i < 8; i++)
    mask |= (byte >> i & 1) * 0xff << 8 * i;
  return op ? mask : replicated(byte, 8);
}

LaneForm neon_modified_immediate(unsigned cmode, bool op, unsigned byte) {
  const uint64_t value = expanded(cmode, op, byte);
  const LaneForm form = {
      .operation = cmode < 12 && cmode & 1 ? op ? LANE_AND : LANE_OR : LANE_SECOND, .bits = 64};
  return with_immediate(form, (int64_t)(op && cmode < 14 ? ~value : value));
}

void neon_look_up(Quad *result, const Quad *indexes, unsigned count, Bytes table) {
  for (unsigned i = 0; i < count; i++)
    if (indexes->bytes[i] < table.size)
      result->bytes[i] = table.data[indexes->bytes[i]];
}
