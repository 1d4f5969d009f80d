// The arithmetic that the specialised and the general handlers share. With a constant mnemonic and
// size, each function folds to a few host instructions. Results may have stray upper bits.
#ifndef REGAUDIT_EMULATOR_X86_ALU_H
#define REGAUDIT_EMULATOR_X86_ALU_H

#include "emulator/x86/flags.h"

ALWAYS_INLINE bool sign_of(uint64_t value, unsigned size) {
  return sign_extended(value, size) < 0;
}

// Adds or subtracts with a carry in. inc and dec are this with `b` 0, but keep CF.
ALWAYS_INLINE uint64_t with_carry(Cpu *cpu, bool adds, unsigned size, uint64_t a, uint64_t b,
                                  bool steps) {
  const bool carry = carry_flag(cpu);
  const uint64_t result = adds ? a + b + (steps || carry) : a - b - (steps || carry);
  const uint64_t carried_in = a ^ b ^ result;
  const uint64_t left = adds ? a : ~a;
  const uint64_t carried_out = (left & b) | ((left | b) & carried_in);
  return record_flags(cpu, AFTER_OTHER, size, result,
                      flag_if(steps ? carry : sign_of(carried_out, size), CF) | (carried_in & AF) |
                          flag_if(sign_of(carried_in ^ carried_out, size), OF));
}

// `a` is zero-extended, and `count` is not 0 and below 64.
ALWAYS_INLINE uint64_t shifted(Cpu *cpu, ZydisMnemonic mnemonic, unsigned size, uint64_t a,
                               unsigned count) {
  const bool left = mnemonic == MNEMONIC(SHL);
  uint64_t almost = left ? a << (count - 1) : a >> (count - 1);
  uint64_t result = left ? almost << 1 : almost >> 1;
  if (mnemonic == MNEMONIC(SAR)) {
    almost = (uint64_t)(sign_extended(a, size) >> (count - 1));
    result = (uint64_t)((int64_t)almost >> 1);
  }
  return record_flags(cpu, AFTER_OTHER, size, result,
                      flag_if(left ? sign_of(almost, size) : almost & 1, CF) |
                          flag_if(sign_of(almost ^ result, size), OF));
}

ALWAYS_INLINE unsigned shift_count(uint64_t count, unsigned size) {
  return (unsigned)count & (size == 8 ? 63U : 31U);
}

ALWAYS_INLINE uint64_t signed_product(Cpu *cpu, unsigned size, uint64_t a, uint64_t b) {
  int64_t product = 0;
  const bool overflows =
      __builtin_mul_overflow(sign_extended(a, size), sign_extended(b, size), &product) ||
      product != sign_extended((uint64_t)product, size);
  return record_flags(cpu, AFTER_OTHER, size, (uint64_t)product, overflows ? CF | OF : 0);
}

ALWAYS_INLINE bool keeps_result(ZydisMnemonic mnemonic) {
  return mnemonic != MNEMONIC(CMP) && mnemonic != MNEMONIC(TEST);
}

// An instruction of the form "a = a op b". `a` is zero-extended.
ALWAYS_INLINE uint64_t alu(Cpu *cpu, ZydisMnemonic mnemonic, unsigned size, uint64_t a,
                           uint64_t b) {
  switch (mnemonic) {
  case MNEMONIC(ADD):
    return record_flags(cpu, AFTER_ADDITION, size, a + b, b);
  case MNEMONIC(SUB):
  case MNEMONIC(CMP):
    return record_flags(cpu, AFTER_SUBTRACTION, size, a - b, b);
  case MNEMONIC(AND):
  case MNEMONIC(TEST):
    return record_flags(cpu, AFTER_SUBTRACTION, size, a & b, 0);
  case MNEMONIC(OR):
    return record_flags(cpu, AFTER_SUBTRACTION, size, a | b, 0);
  case MNEMONIC(XOR):
    return record_flags(cpu, AFTER_SUBTRACTION, size, a ^ b, 0);
  case MNEMONIC(ADC):
  case MNEMONIC(SBB):
    return with_carry(cpu, mnemonic == MNEMONIC(ADC), size, a, b, false);
  case MNEMONIC(INC):
  case MNEMONIC(DEC):
    return with_carry(cpu, mnemonic == MNEMONIC(INC), size, a, 0, true);
  case MNEMONIC(NEG):
    return record_flags(cpu, AFTER_SUBTRACTION, size, -a, a);
  case MNEMONIC(NOT):
    return ~a;
  case MNEMONIC(SHL):
  case MNEMONIC(SHR):
  case MNEMONIC(SAR):
    return shift_count(b, size) ? shifted(cpu, mnemonic, size, a, shift_count(b, size)) : a;
  case MNEMONIC(IMUL):
    return signed_product(cpu, size, a, b);
  default:
    return b; // mov
  }
}

#endif
