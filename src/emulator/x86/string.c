// String instructions, which step rsi and rdi and may repeat rcx times. The decoder gives each the
// mnemonic of its byte form, and the size of an element as SIZE.
#include "emulator/guest.h"
#include "emulator/x86/alu.h"

static unsigned pointer_size(const Instruction *in) {
  return x86_has_mode(in, MODE_SHORT_ADDRESS) ? 4 : x86_word(in);
}

// Gives the address in rsi or rdi, and steps over `count` elements. Only rsi can take a segment.
static Address advance(Cpu *cpu, const Instruction *in, Location pointer, uint64_t count) {
  const Address address = truncated(cpu->registers[pointer], pointer_size(in));
  const uint64_t distance = count * in->operands[SIZE];
  set_register(cpu, pointer, pointer_size(in),
               x86_of(cpu)->downwards ? address - distance : address + distance);
  return pointer == RSI ? x86_linear(cpu, in, address) : address;
}

static uint64_t load_next(Cpu *cpu, const Instruction *in, Location pointer) {
  return cpu_load(cpu, advance(cpu, in, pointer, 1), in->operands[SIZE]);
}

// False if a comparison ends the repetition.
static bool step(Cpu *cpu, const Instruction *in) {
  const ZydisMnemonic mnemonic = x86_mnemonic(in);
  const unsigned size = in->operands[SIZE];
  const uint64_t value = mnemonic == MNEMONIC(STOSB) || mnemonic == MNEMONIC(SCASB)
                             ? truncated(cpu->registers[RAX], size)
                             : load_next(cpu, in, RSI);
  if (mnemonic == MNEMONIC(CMPSB) || mnemonic == MNEMONIC(SCASB)) {
    const bool equal = alu(cpu, MNEMONIC(CMP), size, value, load_next(cpu, in, RDI)) == 0;
    return equal != x86_has_mode(in, MODE_WHILE_UNEQUAL);
  }
  if (mnemonic == MNEMONIC(LODSB))
    set_register(cpu, RAX, size, value);
  else
    cpu_store(cpu, advance(cpu, in, RDI, 1), size, value);
  return true;
}

static void once(Cpu *cpu, const Instruction *in) {
  step(cpu, in);
}

// A copy as a whole leaves unknown just those bytes that were, such as a struct's padding.
static bool copies_at_once(Cpu *cpu, const Instruction *in, uint64_t count) {
  const uint64_t size = count * in->operands[SIZE];
  if (x86_mnemonic(in) != MNEMONIC(MOVSB) || x86_of(cpu)->downwards || count > UINT32_MAX ||
      x86_has_mode(in, MODE_THREAD) ||
      truncated(cpu->registers[RDI] - cpu->registers[RSI], pointer_size(in)) < size)
    return false;
  const Address from = advance(cpu, in, RSI, count);
  guest_copy(cpu->guest, advance(cpu, in, RDI, count), from, size);
  return true;
}

static void repeat(Cpu *cpu, const Instruction *in) {
  uint64_t count = truncated(cpu->registers[RCX], pointer_size(in));
  if (count && copies_at_once(cpu, in, count))
    count = 0;
  for (bool goes_on = true; goes_on && count; count--) {
    guest_spend(cpu->guest, 1);
    goes_on = step(cpu, in);
  }
  cpu->registers[RCX] = count;
}

Handler *x86_string_handler(const Instruction *in) {
  switch (x86_mnemonic(in)) {
  case MNEMONIC(MOVSB):
  case MNEMONIC(STOSB):
  case MNEMONIC(LODSB):
  case MNEMONIC(CMPSB):
  case MNEMONIC(SCASB):
    return x86_has_mode(in, MODE_REPEAT) ? repeat : once;
  default:
    return NULL;
  }
}
