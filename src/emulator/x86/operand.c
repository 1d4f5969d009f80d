// Operands of any kind and size, for the handlers that are not specialised.
#include "emulator/x86/x86.h"

Address x86_linear(const Cpu *cpu, const Instruction *in, Address sum) {
  if (x86_has_mode(in, MODE_SHORT_ADDRESS))
    sum = (uint32_t)sum;
  if (x86_has_mode(in, MODE_THREAD))
    sum += cpu->registers[THREAD];
  return truncated(sum, x86_word(in));
}

Address x86_address(const Cpu *cpu, const Instruction *in) {
  return x86_linear(cpu, in, plain_address(cpu, in));
}

// Of three operands, the middle one is as large as the first unless it is in memory.
static unsigned size_of(const Instruction *in, unsigned n) {
  const bool is_middle = n == 1 && in->operands[1] != IN_MEMORY && in->operands[2] < IMMEDIATE;
  return in->operands[n == 0 || is_middle || in->operands[n] == IMMEDIATE ? SIZE : SOURCE_SIZE];
}

uint64_t x86_get(Cpu *cpu, const Instruction *in, unsigned n) {
  const unsigned location = in->operands[n];
  const unsigned size = size_of(in, n);
  if (location < FIRST_HIGH_BYTE)
    return truncated(cpu->registers[location], size);
  if (location == IN_MEMORY)
    return cpu_load(cpu, x86_address(cpu, in), size);
  if (location == IMMEDIATE)
    return truncated((uint64_t)in->immediate, size);
  return (uint8_t)(cpu->registers[location % 4] >> 8);
}

void x86_put(Cpu *cpu, const Instruction *in, unsigned n, uint64_t value) {
  const unsigned location = in->operands[n];
  const unsigned size = size_of(in, n);
  if (location < FIRST_HIGH_BYTE) {
    set_register(cpu, location, size, value);
  } else if (location == IN_MEMORY) {
    cpu_store(cpu, x86_address(cpu, in), size, value);
  } else {
    const unsigned number = location % 4;
    set_register(cpu, number, 2, value << 8 | (uint8_t)cpu->registers[number]);
  }
}
