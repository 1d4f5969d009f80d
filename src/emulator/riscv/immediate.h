// RISC-V scatters an immediate's bits over its instruction. A Layout says where, for decoding and
// for relocating alike.
#ifndef REGAUDIT_EMULATOR_RISCV_IMMEDIATE_H
#define REGAUDIT_EMULATOR_RISCV_IMMEDIATE_H

#include "emulator/risc/bits.h"

typedef enum Layout {
  LAYOUT_I,
  LAYOUT_S,
  LAYOUT_B,
  LAYOUT_U,
  LAYOUT_J,
  // Of compressed instructions
  LAYOUT_C_SMALL,
  LAYOUT_C_BRANCH,
  LAYOUT_C_JUMP,
  LAYOUT_C_STACK_STEP,
  LAYOUT_C_STACK_ADDRESS, // from here on they have no sign
  LAYOUT_C_WORD,
  LAYOUT_C_DOUBLE,
  LAYOUT_C_STACK_LOAD_WORD,
  LAYOUT_C_STACK_LOAD_DOUBLE,
  LAYOUT_C_STACK_STORE_WORD,
  LAYOUT_C_STACK_STORE_DOUBLE
} Layout;

int64_t immediate_in(uint32_t word, Layout layout);
uint32_t with_immediate(uint32_t word, Layout layout, int64_t value);

#endif
