// Integer lanes are computed as 128-bit numbers, in which nothing overflows, and then cut to size.
#include "emulator/risc/lanes.h"

// The operands of one result lane.
typedef struct Lane {
  Int128 a, b;
  uint64_t old;
  unsigned source_bits; // of a
  unsigned bits;        // of the result
} Lane;

FloatMode float_mode_under(Cpu *cpu, uint64_t control, unsigned bits) {
  if (control & CONTROL_ROUNDING)
    cpu_unknown_result(cpu, "a floating-point rounding mode");
  return (FloatMode){bits, control & CONTROL_DEFAULT_NAN, control & CONTROL_FLUSH};
}

uint64_t lane_get(const Quad *vector, unsigned bits, unsigned index) {
  const unsigned at = index * bits % 128;
  return vector->halves[at / 64] >> at % 64 & low_mask(bits);
}

void lane_set(Quad *vector, unsigned bits, unsigned index, uint64_t value) {
  const unsigned at = index * bits % 128;
  uint64_t *half = &vector->halves[at / 64];
  *half ^= (*half ^ value << at % 64) & low_mask(bits) << at % 64;
}

static Int128 shifted(Int128 a, int64_t left, bool rounds) {
  if (left >= 64)
    return ((a > 0) - (a < 0)) * ((Int128)1 << 64); // enough to saturate, with no low bits
  if (left >= 0)
    return a * ((Int128)1 << left);
  const int64_t right = left < -66 ? 66 : -left;
  return (a + (rounds ? (Int128)1 << (right - 1) : 0)) >> right;
}

static uint64_t blend(uint64_t mask, uint64_t if_set, uint64_t if_clear) {
  return (if_set & mask) | (if_clear & ~mask);
}

static uint64_t operate_on_bits(LaneOperation operation, const Lane *lane) {
  const uint64_t a = (uint64_t)lane->a;
  const uint64_t b = (uint64_t)lane->b;
  switch (operation) {
  case LANE_SECOND:
    return b;
  case LANE_NOT:
    return ~a;
  case LANE_AND:
    return a & b;
  case LANE_AND_NOT:
    return a & ~b;
  case LANE_OR:
    return a | b;
  case LANE_OR_NOT:
    return a | ~b;
  case LANE_XOR:
    return a ^ b;
  case LANE_XOR_BOTH:
    return a ^ b ^ lane->old;
  case LANE_XOR_CLEARED:
    return a ^ (b & ~lane->old);
  case LANE_SELECT:
    return blend(lane->old, a, b);
  case LANE_INSERT_IF_SET:
    return blend(b, a, lane->old);
  case LANE_INSERT_IF_CLEAR:
    return blend(b, lane->old, a);
  case LANE_INSERT_SHIFTED:
    return blend((uint64_t)shifted(low_mask(lane->bits), (int64_t)b, false),
                 (uint64_t)shifted(a & low_mask(lane->bits), (int64_t)b, false), lane->old);
  case LANE_LEADING_ZEROS:
    return leading_zeros(a, lane->bits);
  case LANE_LEADING_SIGNS:
    return leading_signs(a, lane->bits);
  case LANE_COUNT_ONES:
    return (uint64_t)__builtin_popcountll(a & low_mask(lane->bits));
  default:
    return reversed(a, 1, lane->bits);
  }
}

static Int128 operate_on_integers(const LaneForm *form, const Lane *lane) {
  const Int128 a = lane->a;
  const Int128 b = lane->b;
  switch (form->operation) {
  case LANE_FIRST:
    return a;
  case LANE_ADD:
    return a + b;
  case LANE_SUBTRACT:
    return a - b;
  case LANE_MULTIPLY:
    return a * b;
  case LANE_DOUBLED_PRODUCT:
    return 2 * a * b;
  case LANE_MAXIMUM:
    return a > b ? a : b;
  case LANE_MINIMUM:
    return a < b ? a : b;
  case LANE_DISTANCE:
    return a > b ? a - b : b - a;
  case LANE_ABSOLUTE:
    return a < 0 ? -a : a;
  case LANE_NEGATE:
    return -a;
  case LANE_SHIFT:
    return shifted(a, sign_extended((uint64_t)b, 8), form->flags & LANE_ROUNDS);
  case LANE_TEST:
    return a & b ? -1 : 0;
  case LANE_COMPARE:
    return form->detail & (a < b ? IF_LESS : a > b ? IF_GREATER : IF_EQUAL) ? -1 : 0;
  default:
    return operate_on_bits(form->operation, lane);
  }
}

static uint64_t integer_lane(const LaneForm *form, const Lane *lane) {
  const unsigned flags = form->flags;
  Int128 result = operate_on_integers(form, lane);
  if (flags & (LANE_HALVES | LANE_HIGH_HALF))
    result = shifted(result, flags & LANE_HALVES ? -1 : -(int64_t)lane->bits, flags & LANE_ROUNDS);
  if (flags & LANE_SATURATES)
    result = saturated(result, lane->bits, flags & LANE_SIGNED && !(flags & LANE_UNSIGNED_RESULT));
  const uint64_t bits = flags & LANE_NEGATES ? -(uint64_t)result : (uint64_t)result;
  return flags & LANE_ACCUMULATES ? bits + lane->old : bits;
}

uint64_t lane_operate(LaneOperation operation, unsigned bits, bool is_signed, uint64_t a,
                      uint64_t b) {
  const Lane lane = {number_in(a, bits, is_signed), number_in(b, bits, is_signed), 0, bits, bits};
  return integer_lane(&(LaneForm){.operation = (uint8_t)operation}, &lane);
}

static uint64_t operate_on_floats(const LaneForm *form, const Lane *lane, FloatMode mode) {
  const uint64_t a = (uint64_t)lane->a;
  const uint64_t b = (uint64_t)lane->b;
  const uint64_t sign = float_sign(mode.bits);
  const FixedPoint fixed = {mode.bits, form->flags & LANE_SIGNED, (unsigned)b};
  switch (form->operation) {
  case LANE_FLOAT:
    return float_operate(mode, form->detail, a, b);
  case LANE_FLOAT_DISTANCE:
    return float_operate(mode, FLOAT_SUBTRACT, a, b) & ~sign;
  case LANE_FLOAT_COMPARE:
    return form->detail >> float_compare(mode, a, b) & 1 ? UINT64_MAX : 0;
  case LANE_FLOAT_COMPARE_SIZES:
    return form->detail >> float_compare(mode, a & ~sign, b & ~sign) & 1 ? UINT64_MAX : 0;
  case LANE_FLOAT_ABSOLUTE:
    return a & ~sign;
  case LANE_FLOAT_NEGATE:
    return a ^ sign;
  case LANE_FLOAT_ROOT:
    return float_square_root(mode, a);
  case LANE_FLOAT_ROUND:
    return float_round(mode, a, form->detail);
  case LANE_FLOAT_RESIZE:
    return float_resize(mode, a, lane->bits);
  case LANE_FLOAT_TO_FIXED:
    return float_to_fixed(mode, a, fixed, form->detail);
  default:
    return float_from_fixed(mode, a, fixed);
  }
}

static uint64_t float_lane(const LaneForm *form, const Lane *lane, FloatMode mode) {
  mode.bits = lane->source_bits;
  const uint64_t negation = form->flags & LANE_NEGATES ? float_sign(mode.bits) : 0;
  const uint64_t old = lane->old ^ (form->flags & LANE_NEGATES_OLD ? float_sign(mode.bits) : 0);
  if (form->operation == LANE_FLOAT_FUSED)
    return float_multiply_add(mode, (uint64_t)lane->a ^ negation, (uint64_t)lane->b, old);
  const uint64_t result = operate_on_floats(form, lane, mode) ^ negation;
  return form->flags & LANE_ACCUMULATES ? float_operate(mode, FLOAT_ADD, old, result) : result;
}

static uint64_t any_lane(const LaneForm *form, const Lane *lane, FloatMode mode) {
  return form->operation >= LANE_FLOAT ? float_lane(form, lane, mode) : integer_lane(form, lane);
}

static Int128 number_at(const LaneForm *form, const Quad *vector, unsigned bits, unsigned index) {
  return number_in(lane_get(vector, bits, index), bits, form->flags & LANE_SIGNED);
}

// A lane of the two sources in a row.
static Int128 number_in_row(const LaneForm *form, const LaneSources *sources, unsigned index) {
  const Quad *vector = index < form->count ? &sources->first : &sources->second;
  return number_at(form, vector, form->bits, index % form->count);
}

static unsigned moved_from(const LaneForm *form, unsigned i) {
  switch (form->shape) {
  case SHAPE_ZIP:
    return i % 2 * form->count + i / 2 + form->detail * form->count / 2U;
  case SHAPE_UNZIP:
    return 2 * i + form->detail;
  case SHAPE_TRANSPOSE:
    return i % 2 * form->count + (i & ~1U) + form->detail;
  case SHAPE_EXTRACT:
    return i + form->detail;
  default:
    return i ^ form->detail;
  }
}

static void fetch(const LaneForm *form, const LaneSources *sources, unsigned i, Lane *lane) {
  if (form->shape == SHAPE_PAIRS) {
    lane->a = number_in_row(form, sources, 2 * i);
    lane->b = number_in_row(form, sources, 2 * i + 1);
  } else if (form->shape == SHAPE_PAIRS_LONG) {
    lane->a = number_at(form, &sources->first, form->bits, 2 * i);
    lane->b = number_at(form, &sources->first, form->bits, 2 * i + 1);
  } else if (form->shape == SHAPE_DOT) {
    lane->a = lane->b = 0;
    for (unsigned at = 4 * i; at < 4 * i + 4; at++)
      lane->a += number_at(form, &sources->first, 8, at) * number_at(form, &sources->second, 8, at);
  } else if (form->shape >= SHAPE_ZIP && form->shape <= SHAPE_REVERSE) {
    lane->a = number_in_row(form, sources, moved_from(form, i));
  } else {
    const unsigned bits = form->shape == SHAPE_WIDE ? form->bits : lane->source_bits;
    const unsigned index = form->flags & LANE_INDEXED ? (unsigned)form->immediate : i;
    lane->a = number_at(form, &sources->first, lane->source_bits, i);
    lane->b = form->flags & LANE_IMMEDIATE ? form->immediate
                                           : number_at(form, &sources->second, bits, index);
  }
}

// Pair by pair, as the choice among NaNs requires.
static uint64_t reduce(const LaneForm *form, const Quad *vector, Lane *lane, FloatMode mode) {
  Int128 numbers[sizeof(Quad)] = {0};
  for (unsigned i = 0; i < form->count; i++)
    numbers[i] = number_at(form, vector, form->bits, i);
  for (size_t left = form->count / 2U; left; left /= 2)
    for (size_t i = 0; i < left; i++) {
      lane->a = numbers[2 * i];
      lane->b = numbers[2 * i + 1];
      numbers[i] = number_in(any_lane(form, lane, mode), lane->bits, form->flags & LANE_SIGNED);
    }
  return (uint64_t)numbers[0];
}

static bool is_across(const LaneForm *form) {
  return form->shape == SHAPE_ACROSS || form->shape == SHAPE_ACROSS_LONG;
}

static unsigned result_bits(const LaneForm *form) {
  return form->shape == SHAPE_DOT ? 32 : form->shape >= SHAPE_LONG ? 2U * form->bits : form->bits;
}

Quad lanes_apply(Cpu *cpu, const LaneForm *form, const LaneSources *sources) {
  const bool wide_source = form->shape == SHAPE_NARROW || form->shape == SHAPE_WIDE;
  const FloatMode mode =
      float_mode_under(cpu, form->operation >= LANE_FLOAT ? sources->control : 0, form->bits);
  Lane lane = {.source_bits = wide_source ? 2U * form->bits : form->bits,
               .bits = result_bits(form)};
  Quad result = {{0}};
  if (is_across(form)) {
    lane_set(&result, lane.bits, 0, reduce(form, &sources->first, &lane, mode));
    return result;
  }
  for (unsigned i = 0; i < form->count; i++) {
    fetch(form, sources, i, &lane);
    lane.old = lane_get(&sources->old, lane.bits, i);
    lane_set(&result, lane.bits, i, any_lane(form, &lane, mode));
  }
  return result;
}

bool lanes_fit(LaneForm *form, unsigned width) {
  const bool multiplies =
      form->operation == LANE_MULTIPLY || form->operation == LANE_DOUBLED_PRODUCT;
  const unsigned least = form->operation >= LANE_FLOAT ? 16 : 8;
  const unsigned most = form->shape >= SHAPE_NARROW || multiplies ? 32 : 64;
  if (form->operation == LANE_NONE || form->bits < least || form->bits > most)
    return false;
  if (width && form->shape >= SHAPE_NARROW && form->shape <= SHAPE_WIDE)
    form->count = 64 / form->bits;
  else if (width)
    form->count = (uint8_t)(width / (is_across(form) ? form->bits : result_bits(form)));
  else
    form->count = is_across(form) ? 2 : 1;
  return true;
}

bool lanes_read_first(const LaneForm *form) {
  return form->operation != LANE_SECOND;
}

// An operation of one operand is given an immediate.
bool lanes_read_second(const LaneForm *form) {
  return !(form->flags & LANE_IMMEDIATE);
}

bool lanes_read_old(const LaneForm *form) {
  return form->flags & LANE_ACCUMULATES || form->operation == LANE_FLOAT_FUSED ||
         (form->operation >= LANE_XOR_BOTH && form->operation <= LANE_INSERT_SHIFTED);
}

_Static_assert(offsetof(Instruction, immediate) + sizeof(LaneForm) <= sizeof(Instruction),
               "a form must fit in an instruction");

void lanes_save(Instruction *instruction, const LaneForm *form) {
  memcpy((uint8_t *)instruction + offsetof(Instruction, immediate), form, sizeof *form);
}

LaneForm lanes_restore(const Instruction *instruction) {
  LaneForm form;
  memcpy(&form, (const uint8_t *)instruction + offsetof(Instruction, immediate), sizeof form);
  return form;
}
