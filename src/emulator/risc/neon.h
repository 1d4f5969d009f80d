// The opcodes of Advanced SIMD. AArch64 took them over from ARM and only moved the fields, so one
// set of tables serves both. The groups have their names from the architecture manual.
#ifndef REGAUDIT_EMULATOR_RISC_NEON_H
#define REGAUDIT_EMULATOR_RISC_NEON_H

#include "emulator/risc/lanes.h"

// AArch64's fields. `u` mostly means unsigned, and `size` lanes of 8 << size bits.
typedef struct NeonOpcode {
  unsigned opcode;
  bool u;
  unsigned size;
} NeonOpcode;

// Each gives a form without a count, and with LANE_NONE for what is not interpreted.
LaneForm neon_three_same(NeonOpcode code);
LaneForm neon_three_different(NeonOpcode code);
LaneForm neon_two_miscellaneous(NeonOpcode code);
LaneForm neon_by_element(NeonOpcode code, unsigned index);

// `amount` is the 7 bits, at least 8 in value, that hold both the size and the shift.
LaneForm neon_shift(unsigned opcode, bool u, unsigned amount);

// The first source is the destination.
LaneForm neon_modified_immediate(unsigned cmode, bool op, unsigned byte);

// tbl and tbx: the first `count` bytes of `result` are replaced where their index is in the table.
void neon_look_up(Quad *result, const Quad *indexes, unsigned count, Bytes table);

#endif
