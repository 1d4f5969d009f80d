// Floating-point elements. MXCSR's rounding mode and its treatment of denormal numbers are obeyed.
#include "emulator/x86/vector.h"

// MXCSR has none of these set by default.
enum {
  DENORMALS_ARE_ZERO = 0x40,
  ROUNDING_SHIFT = 13,
  FLUSH_TO_ZERO = 0x8000,
  AS_MXCSR_ROUNDS = 4 // in an immediate that gives a Rounding
};

static X86Rounding rounding_of(const Lanes *lanes) {
  if (lanes->has_immediate && lanes->operation != V_DOT_PRODUCT &&
      !(lanes->immediate & AS_MXCSR_ROUNDS))
    return (X86Rounding)(lanes->immediate & 3);
  return (X86Rounding)(x86_of(lanes->cpu)->mxcsr_changes >> ROUNDING_SHIFT & 3);
}

static uint64_t flushed(Cpu *cpu, unsigned setting, uint64_t bits, unsigned size) {
  const uint64_t exponent = size == 8 ? UINT64_C(0x7ff) << 52 : 0xffU << 23;
  const bool flushes = (x86_of(cpu)->mxcsr_changes & setting) && size > 2 && !(bits & exponent);
  return flushes ? bits & UINT64_C(1) << (8 * size - 1) : bits;
}

Real x86_float_value(Cpu *cpu, uint64_t bits, unsigned size) {
  return real_unpack(flushed(cpu, DENORMALS_ARE_ZERO, bits, size), size);
}

static Real value_at(const Lanes *lanes, const Vector *vector, unsigned i) {
  return x86_float_value(lanes->cpu, element_of(vector, lanes->from, i), lanes->from);
}

// A result is flushed if it is tiny when rounded as if exponents had no limit; twice the value
// shows that.
static uint64_t packed(const Lanes *lanes, Real x) {
  const unsigned size = lanes->size;
  if ((x86_of(lanes->cpu)->mxcsr_changes & FLUSH_TO_ZERO) && size > 2 && x.kind == REAL_FINITE) {
    Real doubled = x;
    doubled.exponent++;
    const Real back = real_unpack(real_pack(doubled, size, rounding_of(lanes)), size);
    if (back.kind == REAL_ZERO ||
        (back.kind == REAL_FINITE && back.exponent <= (size == 8 ? -1022 : -126)))
      x = (Real){REAL_ZERO, x.negative, 0, 0};
  }
  return real_pack(x, size, rounding_of(lanes));
}

static Real narrowed(const Lanes *lanes, Real x) {
  return x86_float_value(lanes->cpu, packed(lanes, x), lanes->size);
}

static Real sum(const Lanes *lanes, Real a, Real b, bool subtracts) {
  return real_add(a, subtracts ? real_negated(b) : b, rounding_of(lanes));
}

static uint64_t dot_product(const Lanes *lanes, unsigned i) {
  const unsigned per_lane = 16 / lanes->size;
  const unsigned lane = i - i % per_lane;
  Real terms[4] = {{0}};
  if (!(lanes->immediate >> i % per_lane & 1))
    return 0;
  for (unsigned j = 0; j < per_lane; j++)
    if (lanes->immediate >> (4 + j) & 1)
      terms[j] = narrowed(lanes, real_multiply(value_at(lanes, &lanes->a, lane + j),
                                               value_at(lanes, &lanes->b, lane + j)));
  const Real low = sum(lanes, terms[0], terms[1], false);
  if (per_lane == 2)
    return packed(lanes, low);
  const Real high = sum(lanes, terms[2], terms[3], false);
  return packed(lanes, sum(lanes, narrowed(lanes, low), narrowed(lanes, high), false));
}

static bool satisfies(const Lanes *lanes, Relation relation) {
  static const uint8_t TRUTH_TABLES[16] = {2, 1, 3, 8, 13, 14, 12, 7, 10, 9, 11, 0, 5, 6, 4, 15};
  const unsigned predicate = lanes->immediate % (x86_has_mode(lanes->in, MODE_VEX) ? 16 : 8);
  return TRUTH_TABLES[predicate] >> relation & 1;
}

// clang-format off
uint64_t x86_float(const Lanes *lanes, unsigned i) {
  const Pair pair = x86_pair(lanes, i);
  const Real a = x86_float_value(lanes->cpu, pair.a, lanes->size);
  const Real b = x86_float_value(lanes->cpu, pair.b, lanes->size);
  const Relation wanted = lanes->operation == V_MINIMUM ? IS_LESS : IS_GREATER;
  const int fraction_bits = lanes->traits & IS_VARIABLE ? (int)lanes->immediate >> 4 : 0;
  switch (lanes->operation) {
  case V_ADD: return packed(lanes, sum(lanes, a, b, false));
  case V_SUBTRACT: return packed(lanes, sum(lanes, a, b, true));
  case V_ALTERNATE: return packed(lanes, sum(lanes, a, b, i % 2 == 0));
  case V_MULTIPLY: return packed(lanes, real_multiply(a, b));
  case V_DIVIDE: return packed(lanes, real_divide(a, b));
  case V_SQUARE_ROOT: return packed(lanes, real_square_root(value_at(lanes, lanes->last, i)));
  case V_ROUND:
    return packed(lanes, real_round(value_at(lanes, lanes->last, i), fraction_bits, rounding_of(lanes)));
  case V_DOT_PRODUCT: return dot_product(lanes, i);
  case V_COMPARE: return satisfies(lanes, real_compare(a, b)) ? UINT64_MAX : 0;
  default:
    return flushed(lanes->cpu, DENORMALS_ARE_ZERO, real_compare(a, b) == wanted ? pair.a : pair.b,
                   lanes->size);
  }
}
// clang-format on

uint64_t x86_converted(const Lanes *lanes, unsigned i) {
  const bool is_signed = lanes->traits & IS_SIGNED;
  const uint64_t bits = element_of(lanes->last, lanes->from, i);
  if (lanes->operation == V_FROM_INTEGER)
    return packed(
        lanes,
        real_of_integer(is_signed ? (uint64_t)sign_extended(bits, lanes->from) : bits, is_signed));
  const Real x = value_at(lanes, lanes->last, i);
  if (lanes->operation == V_RESIZE)
    return packed(lanes, x);
  return real_to_integer(x, lanes->size, is_signed,
                         lanes->operation == V_TRUNCATE ? ROUND_TO_ZERO : rounding_of(lanes));
}

uint64_t x86_fused(const Lanes *lanes, unsigned i) {
  static const uint8_t ORDERS[][3] = {{0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {0, 1, 2}};
  const Vector *const sources[] = {&lanes->a, &lanes->b, &lanes->c};
  const uint8_t *order = ORDERS[lanes->operation - V_132];
  const Real x = value_at(lanes, sources[order[0]], i);
  const Real y = value_at(lanes, sources[order[1]], i);
  const Real addend = value_at(lanes, sources[order[2]], i);
  if (addend.kind == REAL_NAN && x.kind != REAL_NAN && y.kind != REAL_NAN)
    return packed(lanes, addend);
  const Real product = real_multiply(lanes->traits & NEGATES_PRODUCT ? real_negated(x) : x, y);
  return packed(
      lanes, sum(lanes, product, addend, lanes->traits & (i % 2 ? SUBTRACTS_ODD : SUBTRACTS_EVEN)));
}
