// Arithmetic on the elements of integer vectors.
#include "emulator/x86/vector.h"

static Int128 widened(const Lanes *lanes, uint64_t element) {
  return lanes->traits & IS_SIGNED ? (Int128)sign_extended(element, lanes->size) : (Int128)element;
}

static int64_t signed_element(const Vector *vector, unsigned size, unsigned i) {
  return sign_extended(element_of(vector, size, i), size);
}

static uint64_t all_ones_if(bool condition) {
  return condition ? UINT64_MAX : 0;
}

uint64_t x86_saturated(Int128 value, unsigned size, bool is_signed) {
  const Int128 most = truncated(UINT64_MAX, size) >> is_signed;
  const Int128 least = is_signed ? -most - 1 : 0;
  return (uint64_t)(value < least ? least : value > most ? most : value);
}

// The immediate is a truth table.
static uint64_t ternary(unsigned table, uint64_t a, uint64_t b, uint64_t c) {
  uint64_t result = 0;
  for (unsigned row = 0; row < 8; row++)
    if (table >> row & 1)
      result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  return result;
}

// clang-format off
uint64_t x86_lanewise(const Lanes *lanes, unsigned i) {
  const unsigned size = lanes->size;
  const bool is_signed = lanes->traits & IS_SIGNED;
  const Pair pair = x86_pair(lanes, i);
  const uint64_t a = pair.a, b = pair.b;
  const Int128 x = widened(lanes, a), y = widened(lanes, b);
  switch (lanes->operation) {
  case V_ADD: return a + b;
  case V_SUBTRACT: return a - b;
  case V_ADD_SATURATED: return x86_saturated(x + y, size, is_signed);
  case V_SUBTRACT_SATURATED: return x86_saturated(x - y, size, is_signed);
  case V_MULTIPLY: return a * b;
  case V_MULTIPLY_HIGH: return (uint64_t)(x * y >> 16);
  case V_MULTIPLY_ROUNDED: return (uint64_t)((x * y + 0x4000) >> 15);
  case V_MULTIPLY_HALVES:
    return is_signed ? (uint64_t)(sign_extended(a, 4) * sign_extended(b, 4))
                     : truncated(a, 4) * truncated(b, 4);
  case V_MINIMUM: return x < y ? a : b;
  case V_MAXIMUM: return x > y ? a : b;
  case V_AVERAGE: return (a + b + 1) / 2;
  case V_ABSOLUTE: return x < 0 ? -a : a;
  case V_APPLY_SIGN: return y < 0 ? -a : y ? a : 0;
  case V_AND: return a & b;
  case V_AND_NOT: return ~a & b;
  case V_OR: return a | b;
  case V_XOR: return a ^ b;
  case V_TERNARY: return ternary(lanes->immediate, a, b, element_of(&lanes->c, size, i));
  case V_COUNT_ONES: return (uint64_t)__builtin_popcountll(a);
  default: return 8 * size - (a ? 64 - (unsigned)__builtin_clzll(a) : 0);
  }
}

uint64_t x86_comparison(const Lanes *lanes, unsigned i) {
  const Pair pair = x86_pair(lanes, i);
  const Int128 x = widened(lanes, pair.a), y = widened(lanes, pair.b);
  const bool by_predicate[] = {x == y, x < y, x <= y, false};
  switch (lanes->operation) {
  case V_EQUAL: return all_ones_if(x == y);
  case V_GREATER: return all_ones_if(x > y);
  case V_ANY_COMMON: return all_ones_if(pair.a & pair.b);
  case V_NONE_COMMON: return all_ones_if(!(pair.a & pair.b));
  default: return all_ones_if(by_predicate[lanes->immediate % 4] != (lanes->immediate >> 2 & 1));
  }
}
// clang-format on

uint64_t x86_shift(const Lanes *lanes, unsigned i) {
  const Pair pair = x86_pair(lanes, i);
  const unsigned width = 8 * lanes->size;
  const uint64_t count = lanes->traits & IS_VARIABLE ? pair.b : lanes->b.u64[0];
  const unsigned limited = count < width ? (unsigned)count : width;
  if (lanes->operation == V_LEFT)
    return (uint64_t)((Uint128)pair.a << limited);
  if (lanes->operation == V_RIGHT)
    return (uint64_t)(widened(lanes, pair.a) >> limited);
  const uint64_t right = (lanes->operation == V_ROTATE_RIGHT ? count : -count) % width;
  return (uint64_t)(((Uint128)pair.a << width | pair.a) >> right);
}

// Of the parts of element `i`. Where those are bytes, the first factor is unsigned.
static int64_t sum_of_products(const Lanes *lanes, const Vector *a, const Vector *b, unsigned part,
                               unsigned i) {
  const unsigned count = lanes->size / part;
  int64_t sum = 0;
  for (unsigned j = count * i; j < count * (i + 1); j++)
    sum += (part == 1 ? a->u8[j] : signed_element(a, part, j)) * signed_element(b, part, j);
  return sum;
}

// pmaddwd and pmaddubsw
static uint64_t multiply_and_add(const Lanes *lanes, unsigned i) {
  const int64_t sum = sum_of_products(lanes, &lanes->a, &lanes->b, lanes->size / 2, i);
  return lanes->size == 2 ? x86_saturated(sum, 2, true) : (uint64_t)sum;
}

static uint64_t sum_of_differences(const Lanes *lanes, unsigned in_a, unsigned in_b,
                                   unsigned count) {
  uint64_t sum = 0;
  for (unsigned j = 0; j < count; j++) {
    const uint64_t a = element_of(&lanes->a, 1, in_a + j);
    const uint64_t b = element_of(&lanes->b, 1, in_b + j);
    sum += a > b ? a - b : b - a;
  }
  return sum;
}

// The least word, and then its position.
static uint64_t least(const Vector *vector, unsigned i) {
  unsigned best = 0;
  for (unsigned j = 1; j < 8; j++)
    best = vector->u16[j] < vector->u16[best] ? j : best;
  return i == 0 ? vector->u16[best] : i == 1 ? best : 0;
}

static uint64_t carryless_product(const Lanes *lanes, unsigned i) {
  const uint64_t a = lanes->a.u64[(i & ~1U) + (lanes->immediate & 1)];
  const uint64_t b = lanes->b.u64[(i & ~1U) + (lanes->immediate >> 4 & 1)];
  Uint128 product = 0;
  for (unsigned bit = 0; bit < 64; bit++)
    product ^= b >> bit & 1 ? (Uint128)a << bit : 0;
  return (uint64_t)(i & 1 ? product >> 64 : product);
}

static uint64_t packed(const Lanes *lanes, unsigned i) {
  const unsigned half = 8 / lanes->size;
  const Vector *source = i & half ? &lanes->b : &lanes->a;
  const int64_t value = signed_element(source, 2 * lanes->size, i / (2 * half) * half + i % half);
  return x86_saturated(value, lanes->size, lanes->traits & IS_SIGNED);
}

uint64_t x86_combined(const Lanes *lanes, unsigned i) {
  const unsigned lane = i / 8 * 16;
  const unsigned choice = lanes->immediate >> i / 8 * 3;
  switch (lanes->operation) {
  case V_MULTIPLY_ADD:
    return multiply_and_add(lanes, i);
  case V_ACCUMULATE:
    return lanes->a.u32[i] + (uint64_t)sum_of_products(lanes, &lanes->b, &lanes->c, lanes->from, i);
  case V_SUM_DIFFERENCES:
    return sum_of_differences(lanes, 8 * i, 8 * i, 8);
  case V_SLIDING_DIFFERENCES:
    return sum_of_differences(lanes, lane + (choice & 4) + i % 8, lane + choice % 4 * 4, 4);
  case V_LEAST:
    return least(&lanes->a, i);
  case V_CARRYLESS:
    return carryless_product(lanes, i);
  default:
    return packed(lanes, i);
  }
}
