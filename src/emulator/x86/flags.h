// The arithmetic flags. Most are overwritten unread, so an instruction only records its result and
// one operand, from which a condition can be worked out. Flags that Intel's manual leaves undefined
// get whatever is cheapest.
#ifndef REGAUDIT_EMULATOR_X86_FLAGS_H
#define REGAUDIT_EMULATOR_X86_FLAGS_H

#include "emulator/x86/x86.h"

typedef enum Flag {
  CF = 1,
  PF = 4,
  AF = 0x10,
  ZF = 0x40,
  SF = 0x80,
  DF = 0x400,
  OF = 0x800,
  ARITHMETIC_FLAGS = CF | PF | AF | ZF | SF | OF
} Flag;

// As encoded: adding 1 negates.
typedef enum Condition {
  IF_OVERFLOW = 0,
  IF_BELOW = 2,
  IF_EQUAL = 4,
  IF_BELOW_OR_EQUAL = 6,
  IF_SIGN = 8,
  IF_PARITY = 10,
  IF_LESS = 12,
  IF_LESS_OR_EQUAL = 14
} Condition;

unsigned x86_flags(Cpu *cpu);
void x86_set_flags(Cpu *cpu, unsigned flags);
bool x86_holds(Cpu *cpu, unsigned condition);

// Sets those in `which` as they are in `flags`, and keeps the rest.
void x86_change_flags(Cpu *cpu, unsigned which, unsigned flags);

ALWAYS_INLINE unsigned flag_if(bool is_set, Flag flag) {
  return is_set ? flag : 0;
}

ALWAYS_INLINE uint64_t record_flags(Cpu *cpu, FlagsKind kind, unsigned size, uint64_t result,
                                    uint64_t other) {
  Flags *flags = &x86_of(cpu)->flags;
  const unsigned shift = (64 - 8 * size) & 63;
  flags->result = result << shift;
  flags->other = kind == AFTER_OTHER ? other : other << shift;
  flags->kind = (uint8_t)kind;
  flags->shift = (uint8_t)shift;
  return result;
}

// Whether holds() can answer without a call.
ALWAYS_INLINE bool holds_plainly(Cpu *cpu, unsigned condition) {
  const unsigned plain = condition & ~1U;
  return plain == IF_EQUAL || (plain != IF_OVERFLOW && plain != IF_PARITY &&
                               x86_of(cpu)->flags.kind == AFTER_SUBTRACTION);
}

// x86_holds(), for a constant condition.
ALWAYS_INLINE bool holds(Cpu *cpu, unsigned condition) {
  const Flags *flags = &x86_of(cpu)->flags;
  const bool negated = condition & 1;
  if (condition - negated == IF_EQUAL)
    return (flags->result == 0) != negated;
  if (__builtin_expect(flags->kind != AFTER_SUBTRACTION, 0))
    return x86_holds(cpu, condition);
  const uint64_t right = flags->other;
  const uint64_t left = flags->result + right;
  switch (condition - negated) {
  case IF_BELOW:
    return (left < right) != negated;
  case IF_BELOW_OR_EQUAL:
    return (left <= right) != negated;
  case IF_SIGN:
    return ((int64_t)flags->result < 0) != negated;
  case IF_LESS:
    return ((int64_t)left < (int64_t)right) != negated;
  case IF_LESS_OR_EQUAL:
    return ((int64_t)left <= (int64_t)right) != negated;
  default:
    return x86_holds(cpu, condition);
  }
}

ALWAYS_INLINE bool carry_flag(Cpu *cpu) {
  const Flags *flags = &x86_of(cpu)->flags;
  if (flags->kind == AFTER_SUBTRACTION)
    return flags->result + flags->other < flags->other;
  return flags->kind == AFTER_ADDITION ? flags->result < flags->other : flags->other & CF;
}

#endif
