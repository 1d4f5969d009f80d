// How RISC-V's instructions are encoded. It scatters an immediate's bits over its instruction. A
// Layout says where, for decoding and for relocating alike.
#ifndef REGAUDIT_CODE_RISCV_ENCODING_H
#define REGAUDIT_CODE_RISCV_ENCODING_H

#include "base/bits.h"

enum {
  RETURN_REGISTER = 1,
  STACK_POINTER = 2
};

typedef enum Opcode {
  OPCODE_LOAD = 0x03,
  OPCODE_LOAD_FLOAT = 0x07,
  OPCODE_FENCE = 0x0f,
  OPCODE_IMMEDIATE = 0x13,
  OPCODE_AUIPC = 0x17,
  OPCODE_IMMEDIATE_WORD = 0x1b,
  OPCODE_STORE = 0x23,
  OPCODE_STORE_FLOAT = 0x27,
  OPCODE_ATOMIC = 0x2f,
  OPCODE_REGISTER = 0x33,
  OPCODE_LUI = 0x37,
  OPCODE_REGISTER_WORD = 0x3b,
  OPCODE_FUSED = 0x43, // and three more
  OPCODE_FLOAT = 0x53,
  OPCODE_BRANCH = 0x63,
  OPCODE_JALR = 0x67,
  OPCODE_JAL = 0x6f,
  OPCODE_SYSTEM = 0x73
} Opcode;

typedef enum ImmediateLayout {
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
} ImmediateLayout;

int64_t immediate_in(uint32_t word, ImmediateLayout layout);
uint32_t with_immediate(uint32_t word, ImmediateLayout layout, int64_t value);

// The full instruction for which a compressed one stands, or 0.
uint32_t riscv_expand(uint32_t half, unsigned xlen);

#endif
