// What the decoders of RISC-V's major opcodes share. Decoding.mode is XLEN, the width of a
// register. Nothing ever writes x0, so it reads as zero.
#ifndef REGAUDIT_EMULATOR_RISCV_DECODE_H
#define REGAUDIT_EMULATOR_RISCV_DECODE_H

#include "emulator/risc/decoding.h"
#include "emulator/riscv/immediate.h"

enum {
  RETURN_REGISTER = 1,
  STACK_POINTER = 2,
  TLS_DTV_OFFSET = 0x800
};

enum {
  XLEN = FIRST_OWN_OPERAND,
  BITS, // of the operation, or of the access to memory
  KIND,
  IS_SIGNED,
  FIRST_FLOAT_OPERAND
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

static inline unsigned rd_of(const Decoding *decoding) {
  return field(decoding, 7, 5);
}

static inline unsigned rs1_of(const Decoding *decoding) {
  return field(decoding, 15, 5);
}

static inline unsigned rs2_of(const Decoding *decoding) {
  return field(decoding, 20, 5);
}

static inline unsigned funct3_of(const Decoding *decoding) {
  return field(decoding, 12, 3);
}

static inline void use_rd(Decoding *decoding) {
  use_result(decoding, RD, rd_of(decoding) ? rd_of(decoding) : DISCARD_REGISTER);
}

// A result narrower than its register has its sign extended.
static inline void set_result(Cpu *cpu, const Instruction *instruction, uint64_t value,
                              unsigned bits) {
  REGISTER(RD) = (uint64_t)sign_extended(value, bits) & low_mask(OPERAND(XLEN));
}

static inline Address effective_address(const Cpu *cpu, const Instruction *instruction) {
  return (REGISTER(RN) + (uint64_t)instruction->immediate) & low_mask(OPERAND(XLEN));
}

// A narrower number fills the rest of its register with ones.
static inline void set_float(Cpu *cpu, const Instruction *instruction, uint64_t value) {
  cpu->vectors[OPERAND(RD)].u64[0] = value | ~low_mask(OPERAND(BITS));
}

Decode riscv_decode_arithmetic, riscv_decode_upper, riscv_decode_load, riscv_decode_store,
    riscv_decode_atomic, riscv_decode_branch, riscv_decode_jump, riscv_decode_system,
    riscv_decode_float, riscv_decode_fused;

// The full instruction for which a compressed one stands, or 0.
uint32_t riscv_expand(uint32_t half, unsigned xlen);

bool riscv_relocate(Fixup *fixup);

#endif
