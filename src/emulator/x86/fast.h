// What the fast handlers are made from. They cover the forms that make up nearly all of what runs.
// Each is for one operation, size and shape of operands, so that it decides nothing at run time,
// and it jumps straight to the next.
//
// One that uses memory is made twice from the same text. The first gives up, before it has changed
// anything, if the memory is not at hand, and so calls nothing and saves no register. Then the
// second does the whole instruction.
#ifndef REGAUDIT_EMULATOR_X86_FAST_H
#define REGAUDIT_EMULATOR_X86_FAST_H

#include "emulator/chain.h"
#include "emulator/x86/alu.h"

// How a handler reaches memory.
typedef enum Way {
  SLOWLY, // which never fails
  BY_TLB,
  ON_STACK
} Way;

// clang-format off
#define HANDLER(name, ...) \
  static void name(Cpu *cpu, const Instruction *in) { __VA_ARGS__; chain_next(cpu, in); }

// `attempt` takes a Way, and then the further arguments.
#define MEMORY_HANDLER(name, way, attempt, ...) \
  static __attribute__((noinline)) void name##_slowly(Cpu *cpu, const Instruction *in) { \
    attempt(cpu, in, SLOWLY, __VA_ARGS__); \
  } \
  static void name(Cpu *cpu, const Instruction *in) { \
    if (__builtin_expect(attempt(cpu, in, way, __VA_ARGS__), 1)) \
      chain_next(cpu, in); \
    else \
      name##_slowly(cpu, in); \
  }
// clang-format on

#define REGISTER(n) cpu->registers[in->operands[n]]

ALWAYS_INLINE const TlbEntry *entry_for(const Cpu *cpu, const TlbEntry *tlb, Way way,
                                        Address address) {
  return way == ON_STACK ? &cpu->stack : tlb_entry(tlb, address);
}

ALWAYS_INLINE bool is_at_hand(const TlbEntry *entry, Way way, Address address, unsigned size) {
  if (way == ON_STACK)
    return __builtin_expect(address - entry->start < entry->size, 1);
  return way == SLOWLY || __builtin_expect(tlb_covers(entry, address, size), 1);
}

// At -O0, GCC warns of a copy past a word even in a branch that the size rules out.
ALWAYS_INLINE unsigned word_part(unsigned size) {
  return size < sizeof(uint64_t) ? size : sizeof(uint64_t);
}

ALWAYS_INLINE bool load(Cpu *cpu, Way way, Address address, void *to, unsigned size) {
  const TlbEntry *entry = entry_for(cpu, cpu->readable, way, address);
  if (!is_at_hand(entry, way, address, size))
    return false;
  if (way != SLOWLY)
    memcpy(to, entry->host + (address - entry->start), size);
  else if (size > sizeof(uint64_t))
    cpu_read(cpu, address, to, size);
  else
    memcpy(to, &(uint64_t){cpu_load(cpu, address, size)}, word_part(size));
  return true;
}

ALWAYS_INLINE bool can_store(const Cpu *cpu, Way way, Address address, unsigned size) {
  return is_at_hand(entry_for(cpu, cpu->writable, way, address), way, address, size);
}

ALWAYS_INLINE bool store(Cpu *cpu, Way way, Address address, const void *from, unsigned size) {
  const TlbEntry *entry = entry_for(cpu, cpu->writable, way, address);
  if (!is_at_hand(entry, way, address, size))
    return false;
  uint64_t value = 0;
  if (way != SLOWLY)
    memcpy(entry->host + (address - entry->start), from, size);
  else if (size > sizeof value)
    cpu_write(cpu, address, from, size);
  else
    cpu_store(cpu, address, size, *(uint64_t *)memcpy(&value, from, word_part(size)));
  return true;
}

// An operand in memory that ON_STACK is for.
ALWAYS_INLINE bool is_on_stack(const Instruction *in) {
  return in->operands[BASE] == RSP && in->operands[INDEX] == ZERO;
}

ALWAYS_INLINE Address stack_address(const Cpu *cpu, const Instruction *in) {
  return cpu->registers[RSP] + (uint64_t)in->displacement;
}

ALWAYS_INLINE void branch(Cpu *cpu, const Instruction *in, bool is_taken) {
  if (is_taken)
    chain_branch(cpu, (Address)in->immediate, true);
  else
    chain_branch(cpu, cpu->pc, false);
}

// The parts of x86_fast_handler().
Handler *x86_fast_control_handler(const Instruction *in);
Handler *x86_fast_vector_handler(const Instruction *in);

#endif
