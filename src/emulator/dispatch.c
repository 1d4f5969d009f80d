// The interpreter's loop. Blocks mostly lead to each other without it (chain.h). It finds those
// that are new, keeps the frames in the cases that are not plain, and runs what is not code.
#include "emulator/chain.h"

enum {
  // A compiler need not make a jump of a handler's last call, so this bounds the host's stack.
  LONGEST_CHAIN = 1024,
  NEAREST_THUNK_TARGET = 257
};

static void exit_by_jump(Cpu *cpu, const Instruction *exit) {
  (void)exit;
  chain_jump(cpu, cpu->pc, cpu->pc != cpu->guest->block->end);
}

static void exit_by_return(Cpu *cpu, const Instruction *exit) {
  (void)exit;
  chain_return(cpu, cpu->pc, cpu->registers[cpu->guest->space->platform.abi->stack_pointer]);
}

static void exit_to_loop(Cpu *cpu, const Instruction *exit) {
  (void)exit;
  chain_stop(cpu, cpu->pc);
}

Handler *dispatch_exit(const Block *block) {
  if (block->kind != BLOCK_CODE || block->flow == FLOW_CALL)
    return exit_to_loop;
  return block->flow == FLOW_RETURN ? exit_by_return : exit_by_jump;
}

// Gives the last block, which has run to its end unless it is not code.
static Block *run_chain(Guest *guest, Block *first) {
  Cpu *cpu = guest->cpu;
  guest->block = first;
  guest->steps_left -= first->count;
  first->ran_in = guest->stamp;
  if (guest->steps_left < 0)
    guest_spend(guest, 0);
  cpu->pc = first->end;
  if (guest->unknown) {
    unknown_run_block(guest, first, 0);
    return first;
  }
  guest->pause_at = guest->steps_left > LONGEST_CHAIN ? guest->steps_left - LONGEST_CHAIN : 0;
  guest->chain = CHAIN_RUNNING;
  const Instruction *instruction = first->instructions;
  do {
    cpu->instruction = instruction;
    instruction->handler(cpu, instruction);
    instruction = cpu->instruction + 1;
  } while (guest->chain == CHAIN_RUNNING);
  Block *last = guest->block;
  if (guest->chain == CHAIN_TAINTED)
    unknown_run_block(guest, last, (size_t)(instruction - last->instructions));
  cpu->instruction = last->count ? &last->instructions[last->count - 1] : NULL;
  return last;
}

static Block *successor(Guest *guest, Block *block, Address pc) {
  BlockSlot *slot = &block->next[pc != block->end];
  if (slot->pc == pc)
    return slot->block;
  Block *next = pc == block->end ? block_at(guest, pc) : block_past_linkage(guest, pc);
  if (block->is_transient || !next->is_transient)
    *slot = (BlockSlot){pc, next};
  return next;
}

static Block *after_return(Guest *guest, Block *caller) {
  const Address pc = guest->cpu->pc;
  return caller && caller->end == pc ? successor(guest, caller, pc) : block_at(guest, pc);
}

// A function that only jumps on, as a PLT entry does, should not be what a frame is known by.
static bool leaves_thunk(const Guest *guest, const Block *block, const Block *next) {
  return block->is_thunk && VEC_LAST(&guest->frames).function == block->pc &&
         next->pc - block->pc >= NEAREST_THUNK_TARGET && guest->frames.count > 1;
}

static Block *after_code(Guest *guest, Block *block) {
  const Address pc = guest->cpu->pc;
  if (block->flow == FLOW_RETURN && pc != block->end) {
    Block *next = after_return(guest, VEC_LAST(&guest->frames).caller);
    call_pop(guest);
    return next;
  }
  Block *next = successor(guest, block, pc);
  if (block->flow == FLOW_CALL && pc != block->end) {
    guest->calling_block = block;
    call_push(guest, block, next);
  } else if (block->count > LONGEST_THUNK) {
    guest->last_jump = block;
  } else if (leaves_thunk(guest, block, next)) {
    call_retarget(guest, next);
  }
  return next;
}

void dispatch(Guest *guest) {
  Block *block = block_at(guest, guest->cpu->pc);
  for (;;) {
    if (block->kind == BLOCK_CODE)
      block = run_chain(guest, block);
    if (block->kind == BLOCK_CODE) {
      block = after_code(guest, block);
      continue;
    }
    block->ran_in = guest->stamp;
    if (block->kind == BLOCK_RETURN)
      return;
    Block *caller = VEC_LAST(&guest->frames).caller;
    call_stand_in(guest, block);
    block = after_return(guest, caller);
  }
}
