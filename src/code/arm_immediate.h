// The immediates of 32-bit ARM that a relocation can fill in. One description serves to decode and
// to relocate.
#ifndef REGAUDIT_CODE_ARM_IMMEDIATE_H
#define REGAUDIT_CODE_ARM_IMMEDIATE_H

#include "base/bits.h"

typedef enum ArmImmediate {
  A32_MOVE,
  A32_BRANCH,
  A32_EXCHANGE, // blx
  THUMB_MOVE,
  THUMB_BRANCH,
  THUMB_CONDITIONAL,
  NARROW_BRANCH,
  NARROW_CONDITIONAL,
  NARROW_BYTE
} ArmImmediate;

// With its sign. A wide Thumb instruction has its first halfword on top.
int64_t arm_immediate(uint32_t word, ArmImmediate layout);
uint32_t arm_with_immediate(uint32_t word, ArmImmediate layout, int64_t value);

#endif
