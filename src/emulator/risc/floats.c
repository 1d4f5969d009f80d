// Everything is computed as a double. That has more than twice the precision of the narrower
// formats, so rounding a second time gives the result that rounding once would.
#include "emulator/risc/floats.h"

#include <math.h>
#include <string.h>

enum {
  HALF_LEAST_EXPONENT = -14,
  HALF_FRACTION = 10
};

static unsigned fraction_bits(unsigned bits) {
  return bits == 64 ? 52 : bits == 32 ? 23 : HALF_FRACTION;
}

static uint64_t quiet_bit(unsigned bits) {
  return (uint64_t)1 << (fraction_bits(bits) - 1);
}

uint64_t float_infinity(unsigned bits) {
  return low_mask(bits - 1) & ~low_mask(fraction_bits(bits));
}

uint64_t float_default_nan(unsigned bits) {
  return float_infinity(bits) | quiet_bit(bits);
}

bool float_is_nan(unsigned bits, uint64_t a) {
  return (a & low_mask(bits - 1)) > float_infinity(bits);
}

static bool is_quiet_nan(unsigned bits, uint64_t a) {
  return float_is_nan(bits, a) && (a & quiet_bit(bits));
}

static uint64_t flushed(FloatMode mode, uint64_t a) {
  const bool flushes = mode.flush && mode.bits != 16 && !(a & float_infinity(mode.bits));
  return flushes ? a & float_sign(mode.bits) : a;
}

static double from_half(uint64_t a) {
  const int exponent = (int)bits_at(a, HALF_FRACTION, 5);
  const uint32_t digits = bits_at(a, 0, HALF_FRACTION) | (exponent ? 1U << HALF_FRACTION : 0);
  const int scale = (exponent ? exponent - 1 : 0) + HALF_LEAST_EXPONENT - HALF_FRACTION;
  const double size = exponent == 31 ? (double)INFINITY : ldexp(digits, scale);
  return a & float_sign(16) ? -size : size;
}

static uint64_t to_half(double value) {
  const uint64_t sign = signbit(value) ? float_sign(16) : 0;
  if (fabs(value) >= 0x1p16)
    return sign | float_infinity(16);
  const int exponent = fabs(value) < 0x1p-14 ? HALF_LEAST_EXPONENT : ilogb(value);
  const uint64_t digits = (uint64_t)nearbyint(ldexp(fabs(value), HALF_FRACTION - exponent));
  return sign | (((uint64_t)(exponent - HALF_LEAST_EXPONENT) << HALF_FRACTION) + digits);
}

// `a` is not a NaN.
static double unpack(FloatMode mode, uint64_t a) {
  a = flushed(mode, a);
  float narrow = 0;
  double wide = 0;
  memcpy(&narrow, &a, sizeof narrow);
  memcpy(&wide, &a, sizeof wide);
  return mode.bits == 64 ? wide : mode.bits == 32 ? narrow : from_half(a);
}

static uint64_t pack(FloatMode mode, double value) {
  if (isnan(value))
    return float_default_nan(mode.bits);
  if (mode.bits == 16)
    return to_half(value);
  uint64_t a = 0;
  if (mode.bits == 32) { // ARM flushes before it rounds
    const float narrow = (float)(mode.flush && fabs(value) < 0x1p-126 ? value * 0 : value);
    memcpy(&a, &narrow, sizeof narrow);
  } else {
    memcpy(&a, &value, sizeof value);
  }
  return flushed(mode, a);
}

// The first signalling NaN, made quiet, or else the first quiet one. 0 if there is none.
static uint64_t propagated_nan(FloatMode mode, uint64_t a, uint64_t b, uint64_t c) {
  const uint64_t operands[] = {c, b, a};
  uint64_t quiet = 0;
  uint64_t signalling = 0;
  for (unsigned i = 0; i < 3; i++)
    if (float_is_nan(mode.bits, operands[i]))
      *(is_quiet_nan(mode.bits, operands[i]) ? &quiet : &signalling) = operands[i];
  const uint64_t nan = signalling ? signalling | quiet_bit(mode.bits) : quiet;
  return nan && mode.default_nan ? float_default_nan(mode.bits) : nan & low_mask(mode.bits);
}

static double operate(FloatOperation operation, double a, double b) {
  switch (operation) {
  case FLOAT_ADD:
    return a + b;
  case FLOAT_SUBTRACT:
    return a - b;
  case FLOAT_MULTIPLY:
    return a * b;
  case FLOAT_DIVIDE:
    return a / b;
  case FLOAT_MAXIMUM:
  case FLOAT_MAXIMUM_NUMBER:
    return a > b || (a == b && signbit(b)) ? a : b;
  default:
    return a < b || (a == b && signbit(a)) ? a : b;
  }
}

uint64_t float_operate(FloatMode mode, FloatOperation operation, uint64_t a, uint64_t b) {
  if (operation >= FLOAT_MAXIMUM_NUMBER) {
    if (is_quiet_nan(mode.bits, a) && !float_is_nan(mode.bits, b))
      a = b;
    if (is_quiet_nan(mode.bits, b) && !float_is_nan(mode.bits, a))
      b = a;
  }
  const uint64_t nan = propagated_nan(mode, a, b, 0);
  return nan ? nan : pack(mode, operate(operation, unpack(mode, a), unpack(mode, b)));
}

uint64_t float_multiply_add(FloatMode mode, uint64_t a, uint64_t b, uint64_t addend) {
  const double x = unpack(mode, a);
  const double y = unpack(mode, b);
  const double z = unpack(mode, addend);
  if (is_quiet_nan(mode.bits, addend) && !propagated_nan(mode, a, b, 0) && isnan(x * y))
    return float_default_nan(mode.bits);
  const uint64_t nan = propagated_nan(mode, addend, a, b);
  if (nan)
    return nan;
  return pack(mode, mode.bits == 32 ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z));
}

uint64_t float_square_root(FloatMode mode, uint64_t a) {
  const uint64_t nan = propagated_nan(mode, a, 0, 0);
  return nan ? nan : pack(mode, sqrt(unpack(mode, a)));
}

static double rounded(double value, Rounding rounding) {
  static double (*const FUNCTIONS[])(double) = {nearbyint, ceil, floor, trunc, round};
  return FUNCTIONS[rounding](value);
}

uint64_t float_round(FloatMode mode, uint64_t a, Rounding rounding) {
  const uint64_t nan = propagated_nan(mode, a, 0, 0);
  return nan ? nan : pack(mode, rounded(unpack(mode, a), rounding));
}

uint64_t float_resize(FloatMode mode, uint64_t a, unsigned bits) {
  const FloatMode resized = {bits, mode.default_nan, mode.flush};
  const uint64_t nan = propagated_nan(mode, a, 0, 0);
  if (!nan)
    return pack(resized, unpack(mode, a));
  const uint64_t payload = nan << (64 - fraction_bits(mode.bits)) >> (64 - fraction_bits(bits));
  return (nan & float_sign(mode.bits) ? float_sign(bits) : 0) | float_infinity(bits) | payload;
}

FloatOrder float_compare(FloatMode mode, uint64_t a, uint64_t b) {
  if (propagated_nan(mode, a, b, 0))
    return FLOAT_UNORDERED;
  const double x = unpack(mode, a);
  const double y = unpack(mode, b);
  return x < y ? FLOAT_LESS : x > y ? FLOAT_GREATER : FLOAT_EQUAL;
}

uint64_t float_to_fixed(FloatMode mode, uint64_t a, FixedPoint type, Rounding rounding) {
  if (float_is_nan(mode.bits, a))
    return 0;
  const double whole = rounded(ldexp(unpack(mode, a), (int)type.fraction), rounding);
  const Int128 number = (Int128)fmax(-0x1p65, fmin(whole, 0x1p65));
  return (uint64_t)saturated(number, type.bits, type.is_signed) & low_mask(type.bits);
}

uint64_t float_from_fixed(FloatMode mode, uint64_t a, FixedPoint type) {
  const Int128 number = number_in(a, type.bits, type.is_signed);
  return pack(mode, ldexp(mode.bits == 32 ? (float)number : (double)number, -(int)type.fraction));
}

uint64_t float_from_byte(unsigned bits, unsigned byte) {
  const double size = ldexp(16 + (byte & 15), (int)sign_extended(byte >> 4, 3) - 3);
  return pack((FloatMode){.bits = bits}, byte & 0x80 ? -size : size);
}
