// The table search, and the handlers that do not depend on the processor.
#include "emulator/risc/decoding.h"

#include <inttypes.h>
#include <stdio.h>

bool decode_by_table(Decoding *decoding, const Encoding *table) {
  while ((decoding->word & table->mask) != table->value)
    table++;
  return table->decode && table->decode(decoding);
}

static void set_constant(Cpu *cpu, const Instruction *instruction) {
  REGISTER(RD) = (uint64_t)instruction->immediate;
}

bool decode_as_constant(Decoding *decoding, uint64_t value) {
  decoding->instruction->immediate = (int64_t)value;
  return run_by(decoding, set_constant);
}

static void do_nothing(Cpu *cpu, const Instruction *instruction) {
  (void)cpu;
  (void)instruction;
}

bool decode_as_no_operation(Decoding *decoding) {
  return run_by(decoding, do_nothing);
}

static void trap(Cpu *cpu, const Instruction *instruction) {
  (void)instruction;
  cpu_trap(cpu, "a trap instruction");
}

bool decode_as_trap(Decoding *decoding) {
  return branch_by(decoding, trap, FLOW_JUMP);
}

static void call_system(Cpu *cpu, const Instruction *instruction) {
  (void)instruction;
  cpu_unsupported(cpu, "a system call");
}

bool decode_as_system_call(Decoding *decoding) {
  return branch_by(decoding, call_system, FLOW_JUMP);
}

// Only an instruction whose effect has no bounds ends its block.
static void leave_uninterpreted(Cpu *cpu, const Instruction *instruction) {
  char what[sizeof "the instruction 0x12345678"];
  snprintf(what, sizeof what, "the instruction 0x%08" PRIx32, (uint32_t)instruction->immediate);
  if (instruction->flow != FLOW_NEXT)
    cpu_unsupported(cpu, what);
  cpu_unknown_result(cpu, what);
}

bool decode_as_unknown(Decoding *decoding) {
  decoding->instruction->immediate = decoding->word;
  return run_by(decoding, leave_uninterpreted);
}

bool decode_as_unsupported(Decoding *decoding) {
  decoding->instruction->flow = FLOW_JUMP;
  return decode_as_unknown(decoding);
}

uint64_t load_sized(Cpu *cpu, Address address, unsigned size) {
  switch (size) {
  case 1:
    return cpu_load(cpu, address, 1);
  case 2:
    return cpu_load(cpu, address, 2);
  case 4:
    return cpu_load(cpu, address, 4);
  default:
    return cpu_load(cpu, address, 8);
  }
}

void store_sized(Cpu *cpu, Address address, unsigned size, uint64_t value) {
  if (size == 1)
    cpu_store(cpu, address, 1, value);
  else if (size == 2)
    cpu_store(cpu, address, 2, value);
  else if (size == 4)
    cpu_store(cpu, address, 4, value);
  else
    cpu_store(cpu, address, 8, value);
}
