// ARM has three encodings of much the same instructions: A32, and Thumb's narrow and wide ones.
// Each has a file that only finds the fields, and hands them to the functions declared here.
//
// Any instruction may have a condition, read pc or write it. A handler knows nothing of that: to
// it, r15 is a register like the others, and processor.c wraps those that need more.
#ifndef REGAUDIT_EMULATOR_ARM_DECODE_H
#define REGAUDIT_EMULATOR_ARM_DECODE_H

#include "emulator/risc/decoding.h"
#include "emulator/risc/lanes.h"
#include "emulator/risc/nzcv.h"

// Those after r15 are state that needs a bit of its own in a Dataflow.
enum {
  STACK_POINTER = 13,
  LINK_REGISTER,
  PROGRAM_COUNTER,
  FLOAT_FLAGS_REGISTER, // the NZCV of FPSCR
  GE_REGISTER           // as a mask of bytes
};

enum {
  CONDITION = FIRST_OWN_OPERAND,
  JUMPS, // a Jump
  KIND,
  SHIFT,
  AMOUNT,
  SIZE,
  OPTIONS,
  WRITE_BACK,
  RD2 // a second result
};

// What the value that an instruction leaves in r15 means.
typedef enum Jump {
  JUMP_NONE,
  JUMP_EXCHANGING, // its lowest bit chooses Thumb
  JUMP_IN_THUMB
} Jump;

// Decoding.mode
enum {
  IN_IT_BLOCK = 1,
  TESTS_CONDITION = 2 // set by a decoder whose handler leaves no room for a wrapper
};

// Decoding.pc is odd for Thumb, like Cpu.pc.
static inline bool is_thumb(const Decoding *decoding) {
  return decoding->pc & 1;
}

// What r15 reads as, in the instruction at `pc`.
static inline uint32_t pc_value(Address pc) {
  return (uint32_t)(pc & 1 ? pc + 3 : pc + 8);
}

// A literal is addressed from a multiple of 4, which lies this far below the value of `base`.
static inline uint32_t literal_bias(const Decoding *decoding, unsigned base) {
  return base == PROGRAM_COUNTER ? pc_value(decoding->pc) & 2 : 0;
}

static inline unsigned register_at(const Decoding *decoding, unsigned low) {
  return field(decoding, low, 4);
}

// Where r15 stands for no register.
static inline unsigned register_or(const Decoding *decoding, unsigned low, unsigned instead) {
  return register_at(decoding, low) == PROGRAM_COUNTER ? instead : register_at(decoding, low);
}

static inline bool passes(Cpu *cpu, const Instruction *instruction) {
  if (condition_holds(cpu->registers[NZCV_REGISTER], OPERAND(CONDITION)))
    return true;
  cpu_skip(cpu);
  return false;
}

typedef struct Registers {
  unsigned d, n, m, a;
} Registers;

static inline void use_registers(Decoding *decoding, Registers registers) {
  use_result(decoding, RD, registers.d);
  use_source(decoding, RN, registers.n);
  use_source(decoding, RM, registers.m);
  use_source(decoding, RA, registers.a);
}

// ---- integer.c

typedef enum Shift {
  SHIFT_LSL,
  SHIFT_LSR,
  SHIFT_ASR,
  SHIFT_ROR,
  SHIFT_RRX
} Shift;

// Register `m` plus the immediate, shifted by the amount plus the low byte of register `by`. An
// immediate that A32 rotates is such an operand too, and so sets the carry as it should.
typedef struct Shifted {
  unsigned m;
  uint32_t immediate;
  Shift shift;
  unsigned amount, by;
} Shifted;

static inline Shifted rotated_immediate(uint32_t value, unsigned amount) {
  return (Shifted){ZERO_REGISTER, value, SHIFT_ROR, amount, ZERO_REGISTER};
}

static inline Shifted plain_immediate(uint32_t value) {
  return rotated_immediate(value, 0);
}

static inline Shifted shifted_by_register(unsigned m, Shift shift, unsigned by) {
  return (Shifted){m, 0, shift, 0, by};
}

// As encoded: an amount of 0 means 32 for a shift to the right, and rrx for a rotation.
static inline Shifted shifted_register(unsigned m, Shift shift, unsigned amount) {
  if (amount || shift == SHIFT_LSL)
    return (Shifted){m, 0, shift, amount, ZERO_REGISTER};
  return (Shifted){m, 0, shift == SHIFT_ROR ? SHIFT_RRX : shift, 32, ZERO_REGISTER};
}

static inline Shifted plain_register(unsigned m) {
  return shifted_register(m, SHIFT_LSL, 0);
}

// The result, and above it the carry.
uint64_t arm_shift(uint32_t value, Shift shift, unsigned amount, uint64_t nzcv);

// In A32's order.
// clang-format off
typedef enum Alu {
  ALU_AND, ALU_EOR, ALU_SUB, ALU_RSB, ALU_ADD, ALU_ADC, ALU_SBC, ALU_RSC,
  ALU_TST, ALU_TEQ, ALU_CMP, ALU_CMN, ALU_ORR, ALU_MOV, ALU_BIC, ALU_MVN, ALU_ORN
} Alu;
// clang-format on

bool arm_alu(Decoding *decoding, Alu operation, unsigned d, unsigned n, Shifted operand,
             bool sets_flags);
bool arm_move_half(Decoding *decoding, unsigned d, bool is_top);

// ---- bits.c

typedef enum Unary {
  UNARY_REV,
  UNARY_REV16,
  UNARY_RBIT,
  UNARY_REVSH,
  UNARY_CLZ
} Unary;

// What sxtb to uxtab16 take from their operand, in A32's order.
typedef enum Extension {
  EXTEND_TWO_BYTES,
  EXTEND_BYTE = 2,
  EXTEND_HALF
} Extension;

bool arm_unary(Decoding *decoding, Unary operation, unsigned d, unsigned m);
bool arm_extend(Decoding *decoding, Extension extension, bool is_signed, Registers registers,
                unsigned rotation);
bool arm_extract(Decoding *decoding, bool is_signed, unsigned d, unsigned n, unsigned low,
                 unsigned bits);
bool arm_insert(Decoding *decoding, unsigned d, unsigned n, unsigned low, unsigned high);
bool arm_pack(Decoding *decoding, unsigned d, unsigned n, Shifted operand);
bool arm_saturate(Decoding *decoding, bool is_signed, unsigned d, Shifted operand, unsigned bits);
bool arm_select(Decoding *decoding, Registers registers);

// uadd8, qsub16 and their like: `form` has an operation, flags and bits.
bool arm_parallel(Decoding *decoding, LaneForm form, Registers registers);
bool arm_saturating(Decoding *decoding, bool subtracts, Registers registers); // qadd and qsub

// ---- multiply.c

typedef enum Product {
  PRODUCT_WORDS,
  PRODUCT_HALVES,       // smulbb
  PRODUCT_WORD_BY_HALF, // smulwb
  PRODUCT_DUAL_SUM,     // smuad
  PRODUCT_DUAL_DIFFERENCE,
  PRODUCT_HIGH // smmul
} Product;

typedef enum ProductOption {
  PRODUCT_UNSIGNED = 1 << 0,
  PRODUCT_SUBTRACTED = 1 << 1,
  PRODUCT_SETS_FLAGS = 1 << 2,
  PRODUCT_TOP_OF_N = 1 << 3,
  PRODUCT_TOP_OF_M = 1 << 4, // also swaps the halves for a dual product, and rounds a high one
  PRODUCT_ADDS_LONG = 1 << 5,
  PRODUCT_ADDS_BOTH = 1 << 6 // umaal
} ProductOption;

bool arm_multiply(Decoding *decoding, Product product, unsigned options, Registers registers);

// The result's high word goes to `d`, and its low word to `a`.
bool arm_multiply_long(Decoding *decoding, Product product, unsigned options, Registers registers);
bool arm_divide(Decoding *decoding, bool is_signed, Registers registers);

// ---- memory.c

typedef struct Transfer {
  bool loads, is_signed;
  unsigned size;  // 8 for a pair
  unsigned t, t2; // the registers that are transferred
  unsigned base;
  bool subtracts, is_post_indexed, writes_back;
} Transfer;

bool arm_access(Decoding *decoding, Transfer access, Shifted offset);
bool arm_store_exclusive(Decoding *decoding, Transfer access, uint32_t offset, unsigned status);
bool arm_swap(Decoding *decoding, Transfer access);

// ldm and stm. With `is_post_indexed` the first word is at the base.
bool arm_multiple(Decoding *decoding, Transfer access, unsigned list);

// ---- control.c

typedef enum BranchLink {
  LINK_NONE,
  LINK_SAME_MODE,
  LINK_OTHER_MODE
} BranchLink;

bool arm_branch(Decoding *decoding, int64_t offset, BranchLink link);
bool arm_branch_to_register(Decoding *decoding, unsigned m, bool links);
bool arm_branch_on_zero(Decoding *decoding, unsigned n, unsigned offset, bool if_zero);
bool arm_branch_by_table(Decoding *decoding, unsigned n, unsigned m, unsigned size);
bool arm_read_status(Decoding *decoding, unsigned d);
bool arm_write_status(Decoding *decoding, unsigned n, bool writes_flags, bool writes_ge);
Decode arm_decode_coprocessor;

// ---- The encodings. A wide Thumb instruction has its first halfword on top.

Decode arm_decode_a32, arm_decode_narrow, arm_decode_wide;
Decode arm_decode_vfp, arm_decode_neon, arm_decode_structures; // these take A32's form

bool arm_relocate(Fixup *fixup);

#endif
