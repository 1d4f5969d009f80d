// IEEE 754 arithmetic on bit patterns, rounding to nearest. The host computes the numbers. NaNs are
// chosen here, by ARM's rules, so that they are the same on every host; RISC-V's is the default
// NaN.
#ifndef REGAUDIT_EMULATOR_RISC_FLOATS_H
#define REGAUDIT_EMULATOR_RISC_FLOATS_H

#include "base/bits.h"

typedef struct FloatMode {
  unsigned bits;    // 16, 32 or 64
  bool default_nan; // in place of an operand's NaN
  bool flush;       // subnormal numbers are zero
} FloatMode;

// In the order of ARM's encoding.
typedef enum Rounding {
  ROUND_TO_EVEN,
  ROUND_UP,
  ROUND_DOWN,
  ROUND_TO_ZERO,
  ROUND_AWAY
} Rounding;

typedef enum FloatOperation {
  FLOAT_ADD,
  FLOAT_SUBTRACT,
  FLOAT_MULTIPLY,
  FLOAT_DIVIDE,
  FLOAT_MAXIMUM,
  FLOAT_MINIMUM,
  FLOAT_MAXIMUM_NUMBER, // prefers a number to a quiet NaN
  FLOAT_MINIMUM_NUMBER
} FloatOperation;

typedef enum FloatOrder {
  FLOAT_LESS,
  FLOAT_EQUAL,
  FLOAT_GREATER,
  FLOAT_UNORDERED
} FloatOrder;

// An integer that counts in units of 2 to the power of -`fraction`.
typedef struct FixedPoint {
  unsigned bits;
  bool is_signed;
  unsigned fraction;
} FixedPoint;

static inline uint64_t float_sign(unsigned bits) {
  return (uint64_t)1 << (bits - 1);
}

uint64_t float_infinity(unsigned bits);
uint64_t float_default_nan(unsigned bits);
bool float_is_nan(unsigned bits, uint64_t a);

uint64_t float_operate(FloatMode mode, FloatOperation operation, uint64_t a, uint64_t b);
uint64_t float_multiply_add(FloatMode mode, uint64_t a, uint64_t b, uint64_t addend);
uint64_t float_square_root(FloatMode mode, uint64_t a);
uint64_t float_round(FloatMode mode, uint64_t a, Rounding rounding);
uint64_t float_resize(FloatMode mode, uint64_t a, unsigned bits);
FloatOrder float_compare(FloatMode mode, uint64_t a, uint64_t b);

// Saturates, and gives 0 for a NaN.
uint64_t float_to_fixed(FloatMode mode, uint64_t a, FixedPoint type, Rounding rounding);
uint64_t float_from_fixed(FloatMode mode, uint64_t a, FixedPoint type);

// ARM's 8-bit constants: a sign, 3 bits of exponent and 4 of fraction.
uint64_t float_from_byte(unsigned bits, unsigned byte);

#endif
