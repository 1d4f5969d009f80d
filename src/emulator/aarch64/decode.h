// What the decoders of AArch64's groups of instructions share. Register 31 is the stack pointer in
// a few places and zero in all others; only the first keeps that number here.
#ifndef REGAUDIT_EMULATOR_AARCH64_DECODE_H
#define REGAUDIT_EMULATOR_AARCH64_DECODE_H

#include "emulator/risc/decoding.h"
#include "emulator/risc/lanes.h"
#include "emulator/risc/nzcv.h"

enum {
  LINK_REGISTER = 30,
  STACK_POINTER = 31
};

enum {
  BITS = FIRST_OWN_OPERAND, // 32 or 64, for a general register
  KIND,
  AMOUNT,
  OPTION,
  CONDITION,
  SIZE, // in memory, in bytes
  WRITE_BACK
};

// Code of the tiny model expects everything within 1 MB, which the emulator's layout does not give
// it. Its adr, and its ldr of a slot, become this word from the reserved space. It loads the slot
// whose number is in bits 5 to 24.
enum {
  FAR_SLOT_LOAD = 0x20000000,
  FAR_SLOT_BITS = 20
};

// Where a word has its register numbers.
enum {
  AT_RD = 0,
  AT_RN = 5,
  AT_RA = 10,
  AT_RM = 16
};

static inline unsigned or_zero(const Decoding *decoding, unsigned at) {
  return field(decoding, at, 5) == 31 ? ZERO_REGISTER : field(decoding, at, 5);
}

static inline unsigned or_discard(const Decoding *decoding, unsigned at) {
  return field(decoding, at, 5) == 31 ? DISCARD_REGISTER : field(decoding, at, 5);
}

// The width that bit 31 chooses.
static inline unsigned use_width(Decoding *decoding) {
  const unsigned bits = flag(decoding, 31) ? 64 : 32;
  set_operand(decoding, BITS, bits);
  return bits;
}

static inline void use_condition(Decoding *decoding, unsigned at) {
  set_operand(decoding, CONDITION, field(decoding, at, 4));
  decoding->dataflow.reads |= FLAGS_BIT;
}

static inline bool passes(const Cpu *cpu, const Instruction *instruction) {
  return condition_holds(cpu->registers[NZCV_REGISTER], OPERAND(CONDITION));
}

// RM as uxtb to sxtx in OPTION take it, shifted left by AMOUNT.
static inline uint64_t extended_register(const Cpu *cpu, const Instruction *instruction) {
  return extended(REGISTER(RM), 8U << (OPERAND(OPTION) & 3), OPERAND(OPTION) & 4)
         << OPERAND(AMOUNT);
}

static inline Quad get_quad(const Cpu *cpu, unsigned number) {
  return (Quad){{cpu->vectors[number].u64[0], cpu->vectors[number].u64[1]}};
}

static inline void set_quad(Cpu *cpu, unsigned number, Quad quad) {
  memcpy(&cpu->vectors[number], &quad, sizeof quad);
}

Decode aarch64_decode_immediate, aarch64_decode_register, aarch64_decode_control,
    aarch64_decode_memory, aarch64_decode_far_slot, aarch64_decode_structures, aarch64_decode_float,
    aarch64_decode_vector;

// For an instruction on lanes with its registers in the usual places. `width` is as for
// lanes_fit().
bool aarch64_decode_lanes(Decoding *decoding, LaneForm form, unsigned width, unsigned second,
                          unsigned old);

// Moves between a general register and a lane.
bool aarch64_decode_from_lane(Decoding *decoding, unsigned bits, unsigned index, bool is_signed);
bool aarch64_decode_to_lane(Decoding *decoding, unsigned bits, unsigned index, unsigned count,
                            bool keeps_others);

bool aarch64_relocate(Fixup *fixup);

#endif
