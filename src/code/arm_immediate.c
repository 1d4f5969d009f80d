// The layouts, from the encodings in the architecture manual.
#include "code/arm_immediate.h"

enum {
  MOST_RUNS = 5,
  THUMB_SIGN = 1 << 26,
  THUMB_J_BITS = 1 << 13 | 1 << 11
};

static const BitRun LAYOUTS[][MOST_RUNS + 1] = {
    [A32_MOVE] = {{16, 4, 12}, {0, 12, 0}},
    [A32_BRANCH] = {{0, 24, 2}},
    [A32_EXCHANGE] = {{0, 24, 2}, {24, 1, 1}},
    [THUMB_MOVE] = {{16, 4, 12}, {26, 1, 11}, {12, 3, 8}, {0, 8, 0}},
    [THUMB_BRANCH] = {{26, 1, 24}, {13, 1, 23}, {11, 1, 22}, {16, 10, 12}, {0, 11, 1}},
    [THUMB_CONDITIONAL] = {{26, 1, 20}, {11, 1, 19}, {13, 1, 18}, {16, 6, 12}, {0, 11, 1}},
    [NARROW_BRANCH] = {{0, 11, 1}},
    [NARROW_CONDITIONAL] = {{0, 8, 1}},
    [NARROW_BYTE] = {{0, 8, 0}},
};

// Two bits of a forward branch are inverted, so that Thumb-1's shorter bl is a case of Thumb-2's.
static uint32_t flipped(uint32_t word, ArmImmediate layout) {
  return layout == THUMB_BRANCH && !(word & THUMB_SIGN) ? word ^ THUMB_J_BITS : word;
}

int64_t arm_immediate(uint32_t word, ArmImmediate layout) {
  return gathered(flipped(word, layout), LAYOUTS[layout], true);
}

uint32_t arm_with_immediate(uint32_t word, ArmImmediate layout, int64_t value) {
  return flipped(scattered(word, LAYOUTS[layout], value), layout);
}
