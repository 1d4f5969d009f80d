// Instructions that move elements: in place, within each lane of 16 bytes, or across lanes.
#include "emulator/x86/vector.h"

static uint64_t pick(const Lanes *lanes, const Vector *source, uint64_t i) {
  return element_of(source, lanes->size, i);
}

static uint64_t resized(const Lanes *lanes, unsigned i) {
  const uint64_t value = element_of(&lanes->a, lanes->from, i);
  const bool is_signed = lanes->traits & IS_SIGNED;
  const Int128 wide = is_signed ? (Int128)sign_extended(value, lanes->from) : (Int128)value;
  return lanes->operation == V_SATURATE ? x86_saturated(wide, lanes->size, is_signed)
                                        : (uint64_t)wide;
}

// How many elements make up the part that is inserted or repeated.
static unsigned part_count(const Lanes *lanes) {
  const unsigned bytes = lanes->in->operands[SOURCE_SIZE];
  return lanes->traits & IS_VARIABLE ? bytes / lanes->size : 1;
}

static uint64_t inserted(const Lanes *lanes, unsigned i) {
  const unsigned part = part_count(lanes);
  return i / part == lanes->immediate % (lanes->count / part) ? pick(lanes, &lanes->b, i % part)
                                                              : pick(lanes, &lanes->a, i);
}

static uint64_t inserted_single(const Lanes *lanes, unsigned i) {
  const unsigned immediate = lanes->immediate;
  const bool is_from_memory = lanes->in->operands[SOURCE_SIZE] == 4;
  if (immediate >> i & 1)
    return 0;
  return i == (immediate >> 4 & 3) ? lanes->b.u32[is_from_memory ? 0 : immediate >> 6]
                                   : lanes->a.u32[i];
}

static uint64_t extracted(const Lanes *lanes, unsigned i) {
  const unsigned available = lanes->in->operands[SOURCE_SIZE] / lanes->size;
  return pick(lanes, &lanes->a, (lanes->immediate * lanes->count + i) % available);
}

static uint64_t blended(const Lanes *lanes, unsigned i, bool takes_second) {
  return pick(lanes, takes_second ? &lanes->b : &lanes->a, i);
}

// clang-format off
uint64_t x86_moved(const Lanes *lanes, unsigned i) {
  const Vector *a = &lanes->a, *b = &lanes->b;
  switch (lanes->operation) {
  case V_COPY: case V_SATURATE: return resized(lanes, i);
  case V_LOW_ELEMENT: return pick(lanes, lanes->last, 0);
  case V_HIGH_HALF: return lanes->in->operands[0] == IN_MEMORY ? b->u64[1] : (i ? b : a)->u64[0];
  case V_HIGH_TO_LOW: return (i ? a : b)->u64[1];
  case V_REPEAT: return pick(lanes, a, i % part_count(lanes));
  case V_REPEAT_PAIR: return pick(lanes, a, i % 2);
  case V_EVEN: return pick(lanes, a, i & ~1U);
  case V_ODD: return pick(lanes, a, i | 1);
  case V_INSERT: return inserted(lanes, i);
  case V_INSERT_SINGLE: return inserted_single(lanes, i);
  case V_EXTRACT: return extracted(lanes, i);
  case V_BLEND: return blended(lanes, i, lanes->immediate >> i % 8 & 1);
  case V_BLEND_BY_SIGN: return blended(lanes, i, pick(lanes, &lanes->c, i) >> (8 * lanes->size - 1));
  case V_BLEND_BY_MASK: return blended(lanes, i, lanes->selected >> i & 1);
  default: return -(a->u64[0] >> i & 1);
  }
}
// clang-format on

// Which element of its lane goes to position `i`: by one or two bits of the immediate, or by the
// second source.
static unsigned choice_for(const Lanes *lanes, unsigned i) {
  if (!lanes->has_immediate)
    return lanes->size == 8 ? lanes->b.u64[i] >> 1 & 1 : lanes->b.u32[i] & 3;
  return lanes->size == 8 ? lanes->immediate >> i & 1 : lanes->immediate >> i % 4 * 2 & 3;
}

// clang-format off
uint64_t x86_shuffled(const Lanes *lanes, unsigned i) {
  const Vector *a = &lanes->a, *b = &lanes->b;
  const unsigned per_lane = 16 / lanes->size, half = per_lane / 2;
  const unsigned at = i % per_lane, lane = i - at;
  const unsigned slid = at + lanes->immediate;
  switch (lanes->operation) {
  case V_UNPACK_LOW: return pick(lanes, i & 1 ? b : a, lane + at / 2);
  case V_UNPACK_HIGH: return pick(lanes, i & 1 ? b : a, lane + half + at / 2);
  case V_SHUFFLE: return pick(lanes, a, lane + choice_for(lanes, i));
  case V_SHUFFLE_LOW: return pick(lanes, a, at < half ? lane + choice_for(lanes, i) : i);
  case V_SHUFFLE_HIGH: return pick(lanes, a, at < half ? i : lane + half + choice_for(lanes, i));
  case V_SHUFFLE_TWO: return pick(lanes, at < half ? a : b, lane + choice_for(lanes, i));
  case V_SHUFFLE_BYTES: return b->u8[i] & 0x80 ? 0 : a->u8[lane + b->u8[i] % 16];
  case V_BYTES_LEFT: return at < lanes->immediate ? 0 : a->u8[i - lanes->immediate];
  case V_BYTES_RIGHT: return slid < 16 ? a->u8[lane + slid] : 0;
  default: return slid < 32 ? (slid < 16 ? b : a)->u8[lane + slid % 16] : 0;
  }
}
// clang-format on

static uint64_t from_two(const Lanes *lanes, const Vector *low, const Vector *high,
                         uint64_t index) {
  return pick(lanes, index & lanes->count ? high : low, index % lanes->count);
}

static uint64_t from_quarter(const Lanes *lanes, unsigned i) {
  const unsigned per_lane = 16 / lanes->size;
  const unsigned lane_count = lanes->count / per_lane;
  const unsigned choice = (lanes->immediate >> i / per_lane * (lane_count / 2)) % lane_count;
  return pick(lanes, i < lanes->count / 2 ? &lanes->a : &lanes->b,
              choice * per_lane + i % per_lane);
}

uint64_t x86_permuted(const Lanes *lanes, unsigned i) {
  const unsigned nibble = lanes->immediate >> i / 2 % 2 * 4;
  switch (lanes->operation) {
  case V_PERMUTE:
    if (lanes->has_immediate)
      return lanes->a.u64[(i & 4) + (lanes->immediate >> i % 4 * 2 & 3)];
    return pick(lanes, &lanes->b, pick(lanes, &lanes->a, i) % lanes->count);
  case V_PERMUTE_TWO:
    return from_two(lanes, &lanes->a, &lanes->c, pick(lanes, &lanes->b, i));
  case V_PERMUTE_OVER_INDEX:
    return from_two(lanes, &lanes->b, &lanes->c, pick(lanes, &lanes->a, i));
  case V_PERMUTE_HALVES:
    return nibble & 8 ? 0 : from_two(lanes, &lanes->a, &lanes->b, nibble % 4 * 2 + i % 2);
  case V_PERMUTE_QUARTERS:
    return from_quarter(lanes, i);
  default:
    return from_two(lanes, &lanes->b, &lanes->a, i + lanes->immediate % lanes->count);
  }
}
