// What the decoders of RISC-V's major opcodes share. Decoding.mode is XLEN, the width of a
// register. Nothing ever writes x0, so it reads as zero.
#ifndef REGAUDIT_EMULATOR_RISCV_DECODE_H
#define REGAUDIT_EMULATOR_RISCV_DECODE_H

#include "code/riscv_encoding.h"
#include "emulator/risc/decoding.h"

enum {
  TLS_DTV_OFFSET = 0x800
};

enum {
  XLEN = FIRST_OWN_OPERAND,
  BITS, // of the operation, or of the access to memory
  KIND,
  IS_SIGNED,
  FIRST_FLOAT_OPERAND
};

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

bool riscv_relocate(Fixup *fixup);

#endif
