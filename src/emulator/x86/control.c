// Branches, the stack, and instructions that work on the flags themselves, in any form.
#include "emulator/x86/flags.h"

enum {
  FIXED_FLAGS = 0x202,              // a reserved bit, and that interrupts are enabled
  SYSTEM_FLAGS = 1 << 18 | 1 << 21, // AC and ID, which old code toggles to find out about cpuid
};

static void push_value(Cpu *cpu, const Instruction *in, unsigned size, uint64_t value) {
  cpu->registers[RSP] = truncated(cpu->registers[RSP] - size, x86_word(in));
  cpu_store(cpu, cpu->registers[RSP], size, value);
}

static uint64_t pop_value(Cpu *cpu, const Instruction *in, unsigned size) {
  const uint64_t value = cpu_load(cpu, cpu->registers[RSP], size);
  cpu->registers[RSP] = truncated(cpu->registers[RSP] + size, x86_word(in));
  return value;
}

static void push(Cpu *cpu, const Instruction *in) {
  push_value(cpu, in, in->operands[SIZE], x86_get(cpu, in, 0));
}

static void pop(Cpu *cpu, const Instruction *in) {
  x86_put(cpu, in, 0, pop_value(cpu, in, in->operands[SIZE]));
}

static void leave(Cpu *cpu, const Instruction *in) {
  cpu->registers[RSP] = cpu->registers[RBP];
  cpu->registers[RBP] = pop_value(cpu, in, x86_word(in));
}

static void jump(Cpu *cpu, const Instruction *in) {
  cpu->pc = x86_get(cpu, in, 0);
}

static void call(Cpu *cpu, const Instruction *in) {
  const Address target = x86_get(cpu, in, 0);
  push_value(cpu, in, x86_word(in), cpu->pc);
  cpu->pc = target;
}

static void return_near(Cpu *cpu, const Instruction *in) {
  cpu->pc = pop_value(cpu, in, x86_word(in));
  cpu->registers[RSP] += (uint16_t)in->immediate;
}

static void jump_if_no_count(Cpu *cpu, const Instruction *in) {
  if (truncated(cpu->registers[RCX], x86_mnemonic(in) == MNEMONIC(JRCXZ) ? 8 : 4) == 0)
    jump(cpu, in);
}

static void loop(Cpu *cpu, const Instruction *in) {
  const ZydisMnemonic mnemonic = x86_mnemonic(in);
  set_register(cpu, RCX, x86_has_mode(in, MODE_SHORT_ADDRESS) ? 4 : x86_word(in),
               cpu->registers[RCX] - 1);
  if (cpu->registers[RCX] &&
      (mnemonic == MNEMONIC(LOOP) || holds(cpu, IF_EQUAL) == (mnemonic == MNEMONIC(LOOPE))))
    jump(cpu, in);
}

static void push_flags(Cpu *cpu, const Instruction *in) {
  const X86 *x86 = x86_of(cpu);
  push_value(cpu, in, x86_word(in),
             x86_flags(cpu) | flag_if(x86->downwards, DF) | FIXED_FLAGS | x86->system_flags);
}

static void pop_flags(Cpu *cpu, const Instruction *in) {
  const unsigned flags = (unsigned)pop_value(cpu, in, x86_word(in));
  x86_set_flags(cpu, flags);
  x86_of(cpu)->downwards = flags & DF;
  x86_of(cpu)->system_flags = flags & SYSTEM_FLAGS;
}

static void flags_to_ah(Cpu *cpu, const Instruction *in) {
  (void)in;
  set_register(cpu, RAX, 2, (x86_flags(cpu) | FIXED_FLAGS) << 8 | (uint8_t)cpu->registers[RAX]);
}

static void flags_from_ah(Cpu *cpu, const Instruction *in) {
  (void)in;
  x86_change_flags(cpu, ARITHMETIC_FLAGS & ~OF, (unsigned)cpu->registers[RAX] >> 8);
}

static void set_carry(Cpu *cpu, const Instruction *in) {
  const ZydisMnemonic mnemonic = x86_mnemonic(in);
  x86_change_flags(cpu, CF,
                   mnemonic == MNEMONIC(CMC) ? !carry_flag(cpu) : mnemonic == MNEMONIC(STC));
}

static void set_direction(Cpu *cpu, const Instruction *in) {
  x86_of(cpu)->downwards = x86_mnemonic(in) == MNEMONIC(STD);
}

// clang-format off
Handler *x86_control_handler(const Instruction *in) {
  switch (x86_mnemonic(in)) {
  case MNEMONIC(PUSH): return push;
  case MNEMONIC(POP): return pop;
  case MNEMONIC(LEAVE): return leave;
  case MNEMONIC(JMP): return jump;
  case MNEMONIC(CALL): return call;
  case MNEMONIC(RET): return return_near;
  case MNEMONIC(JRCXZ): case MNEMONIC(JECXZ): return jump_if_no_count;
  case MNEMONIC(LOOP): case MNEMONIC(LOOPE): case MNEMONIC(LOOPNE): return loop;
  case MNEMONIC(PUSHFQ): case MNEMONIC(PUSHFD): return push_flags;
  case MNEMONIC(POPFQ): case MNEMONIC(POPFD): return pop_flags;
  case MNEMONIC(LAHF): return flags_to_ah;
  case MNEMONIC(SAHF): return flags_from_ah;
  case MNEMONIC(CLC): case MNEMONIC(STC): case MNEMONIC(CMC): return set_carry;
  case MNEMONIC(CLD): case MNEMONIC(STD): return set_direction;
  default: return NULL;
  }
}
// clang-format on
