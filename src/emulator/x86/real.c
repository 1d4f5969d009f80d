// Operands have at most 64 significant bits, except that a sum takes the 106 of a fused product.
#include "emulator/x86/real.h"
#include "emulator/x86/flags.h"

enum {
  TOP = 126,
  EXTENDED_BIAS = 16383
};

#define ONE ((Uint128)1 << TOP)
#define QUIET (ONE >> 1)
#define INVALID ((Real){REAL_NAN, true, 0, QUIET})

typedef struct Layout {
  int fraction_bits;
  int bias;
} Layout;

static Layout layout_of(unsigned size) {
  return size == 8 ? (Layout){52, 1023} : size == 4 ? (Layout){23, 127} : (Layout){10, 15};
}

static Real special(RealKind kind, bool negative) {
  return (Real){kind, negative, 0, 0};
}

static Uint128 shifted_down(Uint128 bits, int count) {
  return count > TOP + 1 ? bits != 0 : bits >> count | (bits >> count << count != bits);
}

static Real normalised(bool negative, int exponent, Uint128 bits) {
  if (bits == 0)
    return special(REAL_ZERO, negative);
  const uint64_t high = (uint64_t)(bits >> 64);
  const int up = (high ? __builtin_clzll(high) : 64 + __builtin_clzll((uint64_t)bits)) - 1;
  return (Real){REAL_FINITE, negative, exponent - up, up < 0 ? shifted_down(bits, 1) : bits << up};
}

static bool rounds_away(X86Rounding rounding, bool negative) {
  return rounding == (negative ? ROUND_DOWN : ROUND_UP);
}

// Keeps the highest `kept` bits, which may be fewer than none.
static Real rounded(Real x, int kept, X86Rounding rounding) {
  if (x.kind != REAL_FINITE || kept > TOP)
    return x;
  if (kept < 0) {
    x = (Real){REAL_FINITE, x.negative, x.exponent - kept, 1};
    kept = 0;
  }
  const Uint128 unit = (Uint128)1 << (TOP + 1 - kept);
  const Uint128 rest = x.significand & (unit - 1);
  const bool up = rounding == ROUND_NEAREST ? rest + ((x.significand & unit) != 0) > unit / 2
                                            : rest && rounds_away(rounding, x.negative);
  return normalised(x.negative, x.exponent, x.significand - rest + (up ? unit : 0));
}

// Rounds to a format, and gives the biased exponent, and the significand as it is to be stored.
static Real encoded(Real x, int precision, int bias, X86Rounding rounding) {
  const int lost = x.exponent < 1 - bias ? 1 - bias - x.exponent : 0;
  x = rounded(x, precision - lost, rounding);
  if (x.kind == REAL_FINITE && x.exponent > bias) {
    if (rounding != ROUND_NEAREST && !rounds_away(rounding, x.negative))
      return (Real){REAL_FINITE, x.negative, 2 * bias, 2 * ONE - (2 * ONE >> precision)};
    x = special(REAL_INFINITE, x.negative);
  }
  if (x.kind >= REAL_INFINITE)
    return (Real){x.kind, x.negative, 2 * bias + 1,
                  ONE | x.significand | (x.kind == REAL_NAN ? QUIET : 0)};
  if (x.kind == REAL_FINITE && x.exponent < 1 - bias)
    return (Real){x.kind, x.negative, 0, x.significand >> (1 - bias - x.exponent)};
  x.exponent = x.kind == REAL_ZERO ? 0 : x.exponent + bias;
  return x;
}

static Real decoded(bool negative, int exponent, int bias, Uint128 significand) {
  const Uint128 fraction = significand & (ONE - 1);
  if (exponent == 2 * bias + 1)
    return (Real){fraction ? REAL_NAN : REAL_INFINITE, negative, 0, fraction};
  return normalised(negative, (exponent ? exponent : 1) - bias, significand);
}

Real real_unpack(uint64_t bits, unsigned size) {
  const Layout layout = layout_of(size);
  const int exponent = (int)(bits >> layout.fraction_bits) & (2 * layout.bias + 1);
  const Uint128 fraction = (Uint128)bits << (TOP - layout.fraction_bits) & (ONE - 1);
  return decoded(sign_extended(bits, size) < 0, exponent, layout.bias,
                 fraction | (exponent ? ONE : 0));
}

uint64_t real_pack(Real x, unsigned size, X86Rounding rounding) {
  const Layout layout = layout_of(size);
  x = encoded(x, layout.fraction_bits + 1, layout.bias, rounding);
  return (uint64_t)x.negative << (8 * size - 1) | (uint64_t)x.exponent << layout.fraction_bits |
         (uint64_t)((x.significand & (ONE - 1)) >> (TOP - layout.fraction_bits));
}

Real real_unpack_extended(Extended bits) {
  const int exponent = bits.sign_and_exponent & 0x7fff;
  if (exponent && !(bits.significand >> 63))
    return INVALID;
  return decoded(bits.sign_and_exponent >> 15, exponent, EXTENDED_BIAS,
                 (Uint128)bits.significand << (TOP - 63));
}

Extended real_pack_extended(Real x, int precision, X86Rounding rounding) {
  x = encoded(x, precision, EXTENDED_BIAS, rounding);
  return (Extended){(uint64_t)(x.significand >> (TOP - 63)),
                    (uint16_t)(x.negative << 15 | x.exponent)};
}

Real real_of_integer(uint64_t value, bool is_signed) {
  const bool negative = is_signed && value >> 63;
  const uint64_t magnitude = negative ? -value : value;
  return normalised(negative, TOP, magnitude);
}

Real real_round(Real x, int fraction_bits, X86Rounding rounding) {
  return rounded(x, x.exponent + 1 + fraction_bits, rounding);
}

uint64_t real_to_integer(Real x, unsigned size, bool is_signed, X86Rounding rounding) {
  const uint64_t largest = truncated(UINT64_MAX, size) >> is_signed;
  const uint64_t indefinite = largest + is_signed;
  x = real_round(x, 0, rounding);
  if (x.kind == REAL_ZERO)
    return 0;
  if (x.kind != REAL_FINITE || x.exponent > 63 || (x.negative && !is_signed))
    return indefinite;
  const uint64_t magnitude = (uint64_t)(x.significand >> (TOP - x.exponent));
  return magnitude > largest ? indefinite : x.negative ? -magnitude : magnitude;
}

static bool is_smaller(Real a, Real b) {
  if (a.kind != b.kind || a.kind != REAL_FINITE)
    return a.kind < b.kind;
  return a.exponent != b.exponent ? a.exponent < b.exponent : a.significand < b.significand;
}

static bool has_nan(Real a, Real b) {
  return a.kind == REAL_NAN || b.kind == REAL_NAN;
}

static Real first_nan(Real a, Real b) {
  return a.kind == REAL_NAN ? a : b;
}

Real real_negated(Real x) {
  x.negative ^= x.kind != REAL_NAN;
  return x;
}

Real real_add(Real a, Real b, X86Rounding rounding) {
  if (has_nan(a, b))
    return first_nan(a, b);
  const Real large = is_smaller(a, b) ? b : a;
  const Real small = is_smaller(a, b) ? a : b;
  const bool subtracts = a.negative != b.negative;
  if (subtracts && !is_smaller(small, large))
    return a.kind == REAL_INFINITE ? INVALID : special(REAL_ZERO, rounding == ROUND_DOWN);
  if (large.kind != REAL_FINITE || small.kind != REAL_FINITE)
    return large;
  const Uint128 aligned = shifted_down(small.significand, large.exponent - small.exponent);
  return normalised(large.negative, large.exponent,
                    subtracts ? large.significand - aligned : large.significand + aligned);
}

static uint64_t top_bits(Real x) {
  return (uint64_t)(x.significand >> (TOP - 63));
}

Real real_multiply(Real a, Real b) {
  const bool negative = a.negative != b.negative;
  if (has_nan(a, b))
    return first_nan(a, b);
  if (a.kind == REAL_INFINITE || b.kind == REAL_INFINITE)
    return a.kind == REAL_ZERO || b.kind == REAL_ZERO ? INVALID : special(REAL_INFINITE, negative);
  return normalised(negative, a.exponent + b.exponent, (Uint128)top_bits(a) * top_bits(b));
}

Real real_divide(Real a, Real b) {
  const bool negative = a.negative != b.negative;
  const uint64_t divisor = top_bits(b);
  if (has_nan(a, b))
    return first_nan(a, b);
  if (a.kind != b.kind)
    return special(a.kind > b.kind ? REAL_INFINITE : REAL_ZERO, negative);
  if (divisor == 0)
    return INVALID;
  const Uint128 upper = a.significand >> 1;
  const Uint128 lower = upper % divisor << 64;
  return normalised(negative, a.exponent - b.exponent,
                    upper / divisor << 64 | lower / divisor | (lower % divisor != 0));
}

// A bit of the root for each two of the operand, as on paper.
Real real_square_root(Real x) {
  enum {
    ROOT_BITS = 68
  };
  if (x.kind == REAL_NAN || x.kind == REAL_ZERO)
    return x;
  if (x.negative || x.kind == REAL_INFINITE)
    return x.negative ? INVALID : x;
  const int is_odd = x.exponent & 1;
  Uint128 digits = x.significand << is_odd;
  Uint128 root = 0;
  Uint128 rest = 0;
  for (int i = 0; i < ROOT_BITS; i++, digits <<= 2) {
    rest = rest << 2 | digits >> TOP;
    const Uint128 trial = root << 2 | 1;
    root = root << 1 | (rest >= trial);
    rest -= rest >= trial ? trial : 0;
  }
  return normalised(false, (x.exponent - is_odd) / 2, root << (TOP + 1 - ROOT_BITS) | (rest != 0));
}

Real real_remainder(Real a, Real b, bool to_nearest, unsigned *quotient_bits) {
  *quotient_bits = 0;
  if (has_nan(a, b))
    return first_nan(a, b);
  if (a.kind == REAL_INFINITE || b.kind == REAL_ZERO)
    return INVALID;
  if (a.kind != b.kind || a.exponent < b.exponent - 1)
    return a;
  // Both count in units of half of b's last bit.
  const Uint128 divisor = (Uint128)top_bits(b) << 1;
  Uint128 rest = top_bits(a);
  for (int i = b.exponent - 1; i < a.exponent; i++) {
    rest <<= 1;
    *quotient_bits = *quotient_bits << 1 | (rest >= divisor);
    rest -= rest >= divisor ? divisor : 0;
  }
  const bool overshoots = to_nearest && 2 * rest + (*quotient_bits & 1) > divisor;
  *quotient_bits += overshoots;
  return normalised(a.negative != overshoots, b.exponent + TOP - 64,
                    overshoots ? divisor - rest : rest);
}

Relation real_compare(Real a, Real b) {
  if (has_nan(a, b))
    return IS_UNORDERED;
  if (a.negative != b.negative && (a.kind != REAL_ZERO || b.kind != REAL_ZERO))
    return a.negative ? IS_LESS : IS_GREATER;
  if (!is_smaller(a, b) && !is_smaller(b, a))
    return IS_EQUAL;
  return is_smaller(a, b) != a.negative ? IS_LESS : IS_GREATER;
}

unsigned relation_flags(Relation relation) {
  static const uint8_t FLAGS[] = {CF, ZF, 0, ZF | PF | CF};
  return FLAGS[relation];
}
