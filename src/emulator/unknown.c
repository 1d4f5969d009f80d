// Running while a register holds an unknown value: one instruction at a time, whose Dataflow says
// how the value spreads.
#include "emulator/state.h"

// Each store of a tainted instruction must miss the TLB, so that it can be marked.
void unknown_taint(Guest *guest) {
  if (guest->is_tainted)
    return;
  guest->is_tainted = true;
  guest->chain = CHAIN_TAINTED;
  tlb_flush(guest);
}

void cpu_unknown_result(Cpu *cpu, const char *what) {
  cpu->guest->unknown_source = str_copy(cpu->guest->run_arena, what);
  unknown_taint(cpu->guest);
}

void cpu_spill(Cpu *cpu, Address address, unsigned size, uint64_t value, RegisterSet source) {
  Guest *guest = cpu->guest;
  const bool was_tainted = guest->is_tainted;
  if (guest->unknown & source)
    unknown_taint(guest);
  cpu_store(cpu, address, size, value);
  guest->is_tainted = was_tainted;
}

uint64_t cpu_reload(Cpu *cpu, Address address, unsigned size, RegisterSet destination) {
  Guest *guest = cpu->guest;
  const bool was_tainted = guest->is_tainted;
  const uint64_t value = cpu_load(cpu, address, size);
  if (guest->is_tainted)
    guest->stays_unknown |= destination;
  guest->is_tainted = was_tainted;
  return value;
}

void cpu_skip(Cpu *cpu) {
  cpu->guest->stays_unknown = cpu->guest->unknown;
}

// A conditional branch has two ways on, and either can be taken. A computed one has none.
static void undecided(Guest *guest, const Block *block, const Dataflow *dataflow) {
  const Address pc = guest->cpu->pc;
  const bool is_near = space_region(guest->space, pc) == space_region(guest->space, block->pc);
  if (block->flow > FLOW_BRANCH || (!is_near && !(dataflow->reads & FLAGS_BIT)))
    guest_needs_unknown(guest);
  guest_doubt(guest, str_format(guest->run_arena, "depends on %s", guest->unknown_source));
}

static void spread(Guest *guest, const Block *block, size_t index) {
  const Dataflow *dataflow = &block->dataflow[index];
  guest->unknown = (guest->unknown & ~dataflow->writes) | guest->stays_unknown;
  guest->stays_unknown = 0;
  if (!guest->is_tainted)
    return;
  guest->is_tainted = false;
  guest->unknown |= dataflow->writes & ~REGISTER_BIT(guest->space->platform.abi->stack_pointer);
  if (index + 1 == block->count && block->flow != FLOW_NEXT)
    undecided(guest, block, dataflow);
}

static void end_step(Cpu *cpu, const Instruction *instruction) {
  (void)cpu;
  (void)instruction;
}

// A handler may go on by itself, so it is given a copy that nothing follows.
static void run_alone(Guest *guest, const Instruction *instruction) {
  Cpu *cpu = guest->cpu;
  guest->single_step[0] = *instruction;
  guest->single_step[1].handler = end_step;
  instruction->handler(cpu, guest->single_step);
  cpu->instruction = instruction;
}

void unknown_run_block(Guest *guest, Block *block, size_t first) {
  const Dataflow *dataflow = block_dataflow(guest, block);
  guest->pause_at = INT64_MAX;
  if (first)
    spread(guest, block, first - 1);
  for (size_t i = first; i < block->count; i++) {
    guest->cpu->instruction = &block->instructions[i];
    if (guest->unknown & dataflow[i].addresses)
      guest_needs_unknown(guest);
    if (guest->unknown & dataflow[i].reads)
      unknown_taint(guest);
    run_alone(guest, &block->instructions[i]);
    spread(guest, block, i);
  }
}
