// The interpreter's loop. While every register is known it only calls handlers. While one is not,
// each instruction's Dataflow says how the unknown value spreads.
#include "emulator/state.h"

enum {
  LONGEST_THUNK = 5 // instructions in a PLT entry
};

// Each store of a tainted instruction must miss the TLB, so that it can be marked.
void dispatch_taint(Guest *guest) {
  if (guest->is_tainted)
    return;
  guest->is_tainted = true;
  guest->block_end = NULL;
  tlb_flush(guest);
}

void cpu_unknown_result(Cpu *cpu, const char *what) {
  cpu->guest->unknown_source = str_copy(cpu->guest->run_arena, what);
  dispatch_taint(cpu->guest);
}

void cpu_spill(Cpu *cpu, Address address, unsigned size, uint64_t value, RegisterSet source) {
  Guest *guest = cpu->guest;
  const bool was_tainted = guest->is_tainted;
  if (guest->unknown & source)
    dispatch_taint(guest);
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
  if (block->flow != FLOW_JUMP || (!is_near && !(dataflow->reads & FLAGS_BIT)))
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

static void run_carefully(Guest *guest, Block *block, size_t first) {
  Cpu *cpu = guest->cpu;
  const Dataflow *dataflow = block_dataflow(guest, block);
  if (first)
    spread(guest, block, first - 1);
  for (size_t i = first; i < block->count; i++) {
    cpu->instruction = &block->instructions[i];
    if (guest->unknown & dataflow[i].addresses)
      guest_needs_unknown(guest);
    if (guest->unknown & dataflow[i].reads)
      dispatch_taint(guest);
    cpu->instruction->handler(cpu, cpu->instruction);
    spread(guest, block, i);
  }
}

static inline void run_block(Guest *guest, Cpu *cpu, Block *block) {
  cpu->pc = block->end;
  if (__builtin_expect(guest->unknown != 0, 0)) {
    run_carefully(guest, block, 0);
    return;
  }
  const Instruction *instruction = block->instructions;
  guest->block_end = instruction + block->count;
  do {
    cpu->instruction = instruction;
    instruction->handler(cpu, instruction);
  } while ((uintptr_t)++instruction < (uintptr_t)guest->block_end);
  if (__builtin_expect(!guest->block_end, 0))
    run_carefully(guest, block, (size_t)(instruction - block->instructions));
}

static inline Block *successor(Guest *guest, Block *block, Address pc) {
  BlockSlot *slot = &block->next[pc != block->end];
  if (__builtin_expect(slot->pc != pc, 0))
    *slot = (BlockSlot){pc, block_at(guest, pc)};
  return slot->block;
}

// A function that only jumps on, as a PLT entry does, should not be what a frame is known by.
static inline void skip_thunk(Guest *guest, const Block *block, Block *next) {
  Frame *frame = &VEC_LAST(&guest->frames);
  if (frame->function == block->pc && next->pc - block->pc > 256 && guest->frames.count > 1)
    call_retarget(guest, next);
}

void dispatch(Guest *guest) {
  Cpu *cpu = guest->cpu;
  Block *block = block_at(guest, cpu->pc);
  for (;;) {
    block->ran_in = guest->stamp;
    if (__builtin_expect(block->kind != BLOCK_CODE, 0)) {
      if (block->kind == BLOCK_RETURN)
        return;
      call_stand_in(guest, block);
      block = block_at(guest, cpu->pc);
      continue;
    }
    if ((guest->steps_left -= block->count) < 0)
      guest_spend(guest, 0);
    run_block(guest, cpu, block);
    Block *next = successor(guest, block, cpu->pc);
    if (block->flow == FLOW_CALL && cpu->pc != block->end) {
      guest->calling_block = block;
      call_push(guest, next, block->end);
    } else if (block->flow == FLOW_RETURN && cpu->pc != block->end) {
      call_pop(guest);
    } else if (block->count <= LONGEST_THUNK && guest->frames.count) {
      skip_thunk(guest, block, next);
    } else {
      guest->last_jump = block;
    }
    block = next;
  }
}
