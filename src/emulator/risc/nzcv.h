// The condition flags of AArch64 and ARM, as four bits: negative, zero, carry, overflow.
#ifndef REGAUDIT_EMULATOR_RISC_NZCV_H
#define REGAUDIT_EMULATOR_RISC_NZCV_H

#include "emulator/risc/floats.h"

enum {
  NZCV_V = 1,
  NZCV_C = 2,
  NZCV_Z = 4,
  NZCV_N = 8,
  NZCV_SHIFT = 28, // in a status register
  CONDITION_ALWAYS = 14
};

static inline bool condition_holds(uint64_t nzcv, unsigned condition) {
  // For eq, ne, cs, cc, mi, pl, vs, vc, hi, ls, ge, lt, gt, le and al: a bit for each value of
  // nzcv.
  static const uint16_t TRUTH[16] = {0xf0f0, 0x0f0f, 0xcccc, 0x3333, 0xff00, 0x00ff,
                                     0xaaaa, 0x5555, 0x0c0c, 0xf3f3, 0xaa55, 0x55aa,
                                     0x0a05, 0xf5fa, 0xffff, 0xffff};
  return TRUTH[condition] >> (nzcv & 15) & 1;
}

static inline uint64_t nzcv_of_result(uint64_t result, unsigned bits) {
  result <<= 64 - bits;
  return (result >> 63) * NZCV_N | (uint64_t)(result == 0) * NZCV_Z;
}

// The flags of a + b + carry. A subtraction is a + ~b + 1.
static inline uint64_t nzcv_of_sum(uint64_t a, uint64_t b, bool carry, unsigned bits) {
  const uint64_t sum = a + b + carry;
  const uint64_t carries = (a & b) | ((a | b) & ~sum);
  const uint64_t overflows = (a ^ sum) & (b ^ sum);
  return nzcv_of_result(sum, bits) | (carries >> (bits - 1) & 1) * NZCV_C |
         (overflows >> (bits - 1) & 1) * NZCV_V;
}

static inline uint64_t nzcv_of_order(FloatOrder order) {
  static const uint8_t FLAGS[] = {[FLOAT_LESS] = NZCV_N,
                                  [FLOAT_EQUAL] = NZCV_Z | NZCV_C,
                                  [FLOAT_GREATER] = NZCV_C,
                                  [FLOAT_UNORDERED] = NZCV_C | NZCV_V};
  return FLAGS[order];
}

#endif
