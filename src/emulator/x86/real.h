// Floating-point arithmetic in software, since a host need not have x87's 80-bit format, half
// precision or x86's rules for NaNs. Exceptions are taken to be masked, and are not recorded.
//
// An operation gives a Real with more bits than any format has, the lowest of them set if anything
// was cut off. It is rounded just once, when it is packed.
#ifndef REGAUDIT_EMULATOR_X86_REAL_H
#define REGAUDIT_EMULATOR_X86_REAL_H

#include "emulator/x86/x86.h"

// In order of magnitude.
typedef enum RealKind {
  REAL_ZERO,
  REAL_FINITE,
  REAL_INFINITE,
  REAL_NAN
} RealKind;

// A finite one is significand * 2 ^ (exponent - 126), with bit 126 set. A NaN has its payload below
// that bit.
typedef struct Real {
  RealKind kind;
  bool negative;
  int exponent;
  Uint128 significand;
} Real;

// As in MXCSR and the x87 control word.
typedef enum X86Rounding {
  ROUND_NEAREST,
  ROUND_DOWN,
  ROUND_UP,
  ROUND_TO_ZERO
} X86Rounding;

// In the order of the bits of a comparison's truth table.
typedef enum Relation {
  IS_LESS,
  IS_EQUAL,
  IS_GREATER,
  IS_UNORDERED
} Relation;

// `size` is 2, 4 or 8 bytes. Packing makes a NaN quiet.
Real real_unpack(uint64_t bits, unsigned size);
uint64_t real_pack(Real x, unsigned size, X86Rounding rounding);
Real real_unpack_extended(Extended bits);
Extended real_pack_extended(Real x, int precision, X86Rounding rounding);

Real real_of_integer(uint64_t value, bool is_signed);

// What does not fit gives x86's "indefinite integer".
uint64_t real_to_integer(Real x, unsigned size, bool is_signed, X86Rounding rounding);

// To a multiple of 2 ^ -`fraction_bits`.
Real real_round(Real x, int fraction_bits, X86Rounding rounding);

// Each gives the first NaN among its operands, if there is one.
Real real_negated(Real x);
Real real_add(Real a, Real b, X86Rounding rounding);
Real real_multiply(Real a, Real b);
Real real_divide(Real a, Real b);
Real real_square_root(Real x);
Real real_remainder(Real a, Real b, bool to_nearest, unsigned *quotient_bits);

Relation real_compare(Real a, Real b);

// ZF, PF and CF as comisd and fcomi set them.
unsigned relation_flags(Relation relation);

#endif
