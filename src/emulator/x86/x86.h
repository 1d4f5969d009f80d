// The state of an x86 processor, and the form in which its decoders hand an instruction to its
// handlers.
//
// A decoder fills in the mnemonic and the operands, in Intel's order. Each family of instructions
// then has a function that picks a handler from those alone. The handlers in fast.c are made for
// one size and kind of operand; all others look at the operands as they run.
#ifndef REGAUDIT_EMULATOR_X86_X86_H
#define REGAUDIT_EMULATOR_X86_X86_H

#include "emulator/processor.h"

#include <Zydis/Mnemonic.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define MNEMONIC(name) ZYDIS_MNEMONIC_##name
#define SSE_OR_AVX(name) MNEMONIC(name) : case MNEMONIC(V##name) // after `case`

__extension__ typedef unsigned __int128 Uint128;
__extension__ typedef __int128 Int128;

// Where an operand lies. Those below FIRST_HIGH_BYTE are indexes into Cpu.registers.
typedef enum Location {
  // clang-format off
  RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15,
  // clang-format on
  R16,                      // and up to r31
  ZERO = GENERAL_REGISTERS, // for an absent base or index
  THREAD,                   // the base of fs and gs
  SCRATCH,
  FIRST_MASK,           // k0 to k7
  FIRST_HIGH_BYTE = 64, // ah, ch, dh, bh
  FIRST_X87 = 96,
  FIRST_VECTOR = 128,
  OTHER_REGISTER = 252, // of a kind that is not interpreted: MMX, segment, control
  IN_MEMORY,
  IMMEDIATE, // sign-extended; for a branch, its target
  NOWHERE
} Location;

// A RegisterSet has too few bits, so the last vectors share one and give up the others.
enum {
  FIRST_SHARED_VECTOR = 28
};

#define MASKS_BIT VECTOR_BIT(FIRST_SHARED_VECTOR + 1)
#define X87_BIT VECTOR_BIT(FIRST_SHARED_VECTOR + 2)

// The bytes of Instruction.operands. The first four are the operands' Locations.
typedef enum DecodedField {
  LOCATION_COUNT = 4,
  BASE = LOCATION_COUNT,
  INDEX,
  SCALE,
  MODE,        // of Mode
  SIZE,        // of the first operand, in bytes; of a vector register, its full width
  SOURCE_SIZE, // of the later operand that is in memory, or else of the last that is a register
  LENGTH,      // of the vectors that a VEX or EVEX instruction works on; else 16
  MASK,        // the number of the mask register, or 0
  CONDITION = MASK,
  MNEMONIC_BYTES // two
} DecodedField;

typedef enum Mode {
  MODE_32_BIT = 1,        // the code is i386's
  MODE_SHORT_ADDRESS = 2, // the address wraps at 32 bits
  MODE_THREAD = 4,        // and THREAD is then added to it
  MODE_VEX = 8,           // or EVEX: what lies above the result in its register is cleared
  MODE_ZEROING = 16,      // of the elements that the mask leaves out
  MODE_BROADCAST = 32,    // the operand in memory is one element, to be repeated
  MODE_REPEAT = 64,
  MODE_WHILE_UNEQUAL = 128 // with MODE_REPEAT: repne
} Mode;

typedef enum FlagsKind {
  AFTER_SUBTRACTION, // `other` is the subtrahend. Logic counts as subtracting 0 from its result
  AFTER_ADDITION,    // `other` is an addend
  AFTER_OTHER,       // `other` has CF, OF and AF
  AFTER_SETTING      // `other` has every flag
} FlagsKind;

// Flags are worked out only when they are read; see flags.h. Operands are kept shifted to the top
// of the word, where comparing them does not depend on their size.
typedef struct Flags {
  uint64_t result; // 0 just if ZF is set
  uint64_t other;
  uint8_t kind; // a FlagsKind
  uint8_t shift;
} Flags;

// The 80-bit format.
typedef struct Extended {
  uint64_t significand;
  uint16_t sign_and_exponent;
} Extended;

// A processor starts out zeroed, so control words are kept as they differ from their defaults.
typedef struct X86 {
  Cpu cpu;
  Flags flags;
  bool downwards;        // DF
  uint32_t system_flags; // those that popf can change, and only pushf can see
  uint32_t mxcsr_changes;
  uint64_t clock;
  Extended x87[8];
  uint16_t x87_control_changes;
  uint16_t x87_conditions; // C0 to C3, as in the status word
  uint8_t x87_top;
  uint8_t x87_filled; // a bit a register
} X86;

ALWAYS_INLINE X86 *x86_of(Cpu *cpu) {
  return (X86 *)cpu;
}

ALWAYS_INLINE ZydisMnemonic x86_mnemonic(const Instruction *in) {
  uint16_t mnemonic = 0;
  memcpy(&mnemonic, &in->operands[MNEMONIC_BYTES], sizeof mnemonic);
  return (ZydisMnemonic)mnemonic;
}

ALWAYS_INLINE bool x86_has_mode(const Instruction *in, Mode mode) {
  return in->operands[MODE] & mode;
}

ALWAYS_INLINE bool is_general(unsigned location) {
  return location < GENERAL_REGISTERS;
}

ALWAYS_INLINE bool is_vector(unsigned location) {
  return location - FIRST_VECTOR < VECTOR_REGISTERS;
}

ALWAYS_INLINE unsigned x86_operand_count(const Instruction *in) {
  unsigned count = 0;
  while (count < LOCATION_COUNT && in->operands[count] != NOWHERE)
    count++;
  return count;
}

// The size of a pointer, and of what a call pushes.
ALWAYS_INLINE unsigned x86_word(const Instruction *in) {
  return x86_has_mode(in, MODE_32_BIT) ? 4 : 8;
}

// `size` is 1 to 8 bytes.
ALWAYS_INLINE uint64_t truncated(uint64_t value, unsigned size) {
  return value & UINT64_MAX >> ((64 - 8 * size) & 63);
}

ALWAYS_INLINE int64_t sign_extended(uint64_t value, unsigned size) {
  const unsigned shift = (64 - 8 * size) & 63;
  return (int64_t)(value << shift) >> shift;
}

// A write of 32 bits clears the upper half; a narrower one keeps the rest.
ALWAYS_INLINE void set_register(Cpu *cpu, unsigned number, unsigned size, uint64_t value) {
  uint64_t *at = &cpu->registers[number];
  *at = truncated(value, size) | (size < 4 ? *at ^ truncated(*at, size) : 0);
}

// Without regard to Mode.
ALWAYS_INLINE Address plain_address(const Cpu *cpu, const Instruction *in) {
  return cpu->registers[in->operands[BASE]] + (uint64_t)in->displacement +
         cpu->registers[in->operands[INDEX]] * in->operands[SCALE];
}

// ---- operand.c

// Applies Mode to the sum of base, index and displacement.
Address x86_linear(const Cpu *cpu, const Instruction *in, Address sum);
Address x86_address(const Cpu *cpu, const Instruction *in);

// Operand `n`, which is no vector, zero-extended.
uint64_t x86_get(Cpu *cpu, const Instruction *in, unsigned n);
void x86_put(Cpu *cpu, const Instruction *in, unsigned n, uint64_t value);

// ---- The families. Each gives NULL for an instruction that is not its own.

Handler *x86_fast_handler(const Instruction *in);
Handler *x86_integer_handler(const Instruction *in);
Handler *x86_bits_handler(const Instruction *in);
Handler *x86_control_handler(const Instruction *in);
Handler *x86_string_handler(const Instruction *in);
Handler *x86_system_handler(const Instruction *in);
Handler *x86_vector_handler(const Instruction *in);
Handler *x86_special_vector_handler(const Instruction *in);
Handler *x86_text_handler(const Instruction *in);
Handler *x86_mask_handler(const Instruction *in);
Handler *x86_x87_handler(const Instruction *in);

// ---- fast.c

void x86_fuse(Instruction *instructions, size_t count);

// ---- x87.c

bool x86_pushes_real(const Instruction *in);

// Leaves a model's result where i386 code expects it.
void x86_return_real(Cpu *cpu, uint64_t bits, unsigned size);

// ---- relocate.c

bool x86_relocate(Fixup *fixup);

#endif
