// Going from one instruction to the next, and from block to block, without the interpreter's loop.
//
// A handler that returns is followed by the next one, by that loop. But a handler that has not left
// its fast path may jump to the next itself, which costs half as much. After a block's instructions
// comes one more, its exit, whose handler jumps on into the next block in the same way. An exit
// only repeats what has happened before: whatever is new, it leaves to dispatch().
#ifndef REGAUDIT_EMULATOR_CHAIN_H
#define REGAUDIT_EMULATOR_CHAIN_H

#include "emulator/state.h"

#define CHAIN_INLINE static inline __attribute__((always_inline))

enum {
  LONGEST_THUNK = 5 // instructions in a PLT entry
};

// Each of these must be the last thing that a handler does.

CHAIN_INLINE void chain_next(Cpu *cpu, const Instruction *instruction) {
  cpu->instruction = instruction + 1;
  instruction[1].handler(cpu, instruction + 1);
}

CHAIN_INLINE void chain_stop(Cpu *cpu, Address pc) {
  cpu->pc = pc;
  cpu->guest->chain = CHAIN_AT_EXIT;
}

CHAIN_INLINE bool chain_may_enter(const Guest *guest, const BlockSlot *slot, Address pc) {
  return __builtin_expect(slot->pc == pc && guest->steps_left >= guest->pause_at, 1);
}

CHAIN_INLINE void chain_enter(Cpu *cpu, Guest *guest, Block *block) {
  guest->block = block;
  guest->steps_left -= block->count;
  block->ran_in = guest->stamp;
  cpu->pc = block->end;
  cpu->instruction = block->instructions;
  block->instructions->handler(cpu, block->instructions);
}

CHAIN_INLINE void chain_leave(Cpu *cpu, Guest *guest, Block *block, Block *next) {
  if (block->count > LONGEST_THUNK)
    guest->last_jump = block;
  chain_enter(cpu, guest, next);
}

// For FLOW_BRANCH. `is_taken`: `pc` is not simply the address after the block.
CHAIN_INLINE void chain_branch(Cpu *cpu, Address pc, bool is_taken) {
  Guest *guest = cpu->guest;
  Block *block = guest->block;
  if (chain_may_enter(guest, &block->next[is_taken], pc))
    chain_leave(cpu, guest, block, block->next[is_taken].block);
  else
    chain_stop(cpu, pc);
}

CHAIN_INLINE void chain_jump(Cpu *cpu, Address pc, bool is_taken) {
  if (cpu->guest->block->is_thunk)
    chain_stop(cpu, pc);
  else
    chain_branch(cpu, pc, is_taken);
}

// There must be room for the frame. `stack` is as in Frame, and `kept` is a constant that
// holds at least the registers which a callee preserves.
CHAIN_INLINE void chain_push_frame(Guest *guest, Block *caller, const Block *callee, Address stack,
                                   RegisterSet kept) {
  Frame *frame = &guest->frames.items[guest->frames.count++];
  frame->function = callee->pc;
  frame->return_address = caller ? caller->end : RETURN_ADDRESS;
  frame->stack = stack;
  frame->serial = ++guest->frame_serial;
  frame->caller = caller;
  // One by one, since the host is slow to load as a vector what it has just stored as words.
  const volatile uint64_t *from = guest->cpu->registers;
#pragma GCC unroll 32
  for (size_t i = 0; i < GENERAL_REGISTERS; i++)
    if (kept & REGISTER_BIT(i))
      frame->registers[i] = from[i];
}

CHAIN_INLINE void chain_call(Cpu *cpu, Address pc, Address stack, RegisterSet kept) {
  Guest *guest = cpu->guest;
  Block *block = guest->block;
  Block *callee = block->next[1].block;
  if (!chain_may_enter(guest, &block->next[1], pc) || callee->called_in != guest->stamp ||
      guest->frames.count >= guest->frames.capacity) {
    chain_stop(cpu, pc);
    return;
  }
  guest->calling_block = block;
  chain_push_frame(guest, block, callee, stack, kept);
  chain_enter(cpu, guest, callee);
}

CHAIN_INLINE void chain_keep_frames(Guest *guest, size_t depth) {
  guest->frames.count = depth;
  guest->frame_calls.count = guest->frame_calls.count < depth ? guest->frame_calls.count : depth;
}

// A function has many callers, so it is the caller that remembers where to go on.
CHAIN_INLINE void chain_return(Cpu *cpu, Address pc, Address stack) {
  Guest *guest = cpu->guest;
  const Frame *frame = &VEC_LAST(&guest->frames);
  const Block *caller = frame->caller;
  if (!caller || frame->stack != stack || frame->return_address != pc ||
      !chain_may_enter(guest, &caller->next[0], pc)) {
    chain_stop(cpu, pc);
    return;
  }
  chain_keep_frames(guest, guest->frames.count - 1);
  chain_enter(cpu, guest, caller->next[0].block);
}

#endif
