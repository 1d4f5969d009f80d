// Works out the flags from what the last instruction recorded.
#include "emulator/x86/flags.h"

static unsigned carries(const Flags *flags) {
  if (flags->kind == AFTER_OTHER)
    return (unsigned)flags->other;
  const uint64_t result = flags->result;
  const uint64_t right = flags->other;
  const bool adds = flags->kind == AFTER_ADDITION;
  const uint64_t left = adds ? result - right : result + right;
  const uint64_t overflow = (left ^ result) & (adds ? right ^ result : left ^ right);
  return flag_if((adds ? result : left) < right, CF) | flag_if(overflow >> 63, OF) |
         ((left ^ right ^ result) >> flags->shift & AF);
}

unsigned x86_flags(Cpu *cpu) {
  const Flags *flags = &x86_of(cpu)->flags;
  if (flags->kind == AFTER_SETTING)
    return (unsigned)flags->other;
  return carries(flags) | flag_if(flags->result == 0, ZF) | flag_if(flags->result >> 63, SF) |
         flag_if(!__builtin_parity((uint8_t)(flags->result >> flags->shift)), PF);
}

void x86_set_flags(Cpu *cpu, unsigned flags) {
  x86_of(cpu)->flags = (Flags){!(flags & ZF), flags & ARITHMETIC_FLAGS, AFTER_SETTING, 0};
}

void x86_change_flags(Cpu *cpu, unsigned which, unsigned flags) {
  x86_set_flags(cpu, (x86_flags(cpu) & ~which) | (flags & which));
}

bool x86_holds(Cpu *cpu, unsigned condition) {
  static const uint16_t ANY_OF[8] = {OF, CF, ZF, CF | ZF, SF, PF, 0, ZF};
  const unsigned flags = x86_flags(cpu);
  const bool is_less = condition >= IF_LESS && !(flags & SF) != !(flags & OF);
  return (is_less || (flags & ANY_OF[condition / 2 % 8])) != (condition & 1);
}
