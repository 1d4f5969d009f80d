// What an interpreter works on: registers, and loads and stores of guest memory.
//
// Guests are little-endian, and so must the host be. An access that fails does not return: it ends
// the run, so a handler never checks for faults.
#ifndef REGAUDIT_EMULATOR_CPU_H
#define REGAUDIT_EMULATOR_CPU_H

#include "base/bytes.h"
#include "cpu/feature.h"

typedef uint64_t Address; // of a 32-bit guest: zero-extended, like its registers
typedef struct Guest Guest;
typedef struct Instruction Instruction;

enum {
  GUEST_PAGE_BITS = 12,
  GUEST_PAGE = 1 << GUEST_PAGE_BITS,
  TLB_SIZE = 1024,
  STACK_SLACK = 16,
  GENERAL_REGISTERS = 32,
  SPARE_REGISTERS = 12, // after the general ones, for a processor's own use: a zero, a segment base
  VECTOR_REGISTERS = 32,
  VECTOR_SIZE = 64
};

// A bit a general register, then the flags, then the vector registers, of which the last two share.
typedef uint64_t RegisterSet;

typedef union Vector {
  uint8_t u8[VECTOR_SIZE];
  uint16_t u16[VECTOR_SIZE / 2];
  uint32_t u32[VECTOR_SIZE / 4];
  uint64_t u64[VECTOR_SIZE / 8];
  float f32[VECTOR_SIZE / 4];
  double f64[VECTOR_SIZE / 8];
} Vector;

// The `size` guest bytes from `start` on lie at `host`. A zeroed entry matches nothing.
typedef struct TlbEntry {
  Address start;
  uint64_t size;
  uint8_t *host;
} TlbEntry;

// A processor that has more state (flags, an x87 stack) puts this first in a struct of its own.
typedef struct Cpu {
  uint64_t registers[GENERAL_REGISTERS + SPARE_REGISTERS];
  Address pc; // while a block runs: the address after it. A taken branch sets it. Odd for Thumb
  Address thread_pointer;
  const Instruction *instruction; // the one that is running
  const FeatureSet *features;     // what cpuid answers; NULL for the fixed model
  Guest *guest;
  TlbEntry *readable; // TLB_SIZE entries each
  TlbEntry *writable;
  // A part of the stack for which no lookup is needed. Up to STACK_SLACK bytes can be read or
  // written at any address within it.
  TlbEntry stack;
  Vector vectors[VECTOR_REGISTERS];
} Cpu;

// Any size and alignment.
void cpu_read(Cpu *cpu, Address address, void *to, size_t size);
void cpu_write(Cpu *cpu, Address address, const void *from, size_t size);

// For cpu_load() and cpu_store() alone.
uint64_t cpu_load_slowly(Cpu *cpu, Address address, unsigned size);
void cpu_store_slowly(Cpu *cpu, Address address, unsigned size, uint64_t value);

static inline const TlbEntry *tlb_entry(const TlbEntry *tlb, Address address) {
  return &tlb[(address >> GUEST_PAGE_BITS) % TLB_SIZE];
}

static inline bool tlb_covers(const TlbEntry *entry, Address address, unsigned size) {
  const uint64_t offset = address - entry->start;
  return offset < entry->size && offset + size <= entry->size;
}

// `size` is 1, 2, 4 or 8, and best a constant. The value is zero-extended.
static inline uint64_t cpu_load(Cpu *cpu, Address address, unsigned size) {
  const TlbEntry *entry = tlb_entry(cpu->readable, address);
  if (__builtin_expect(!tlb_covers(entry, address, size), 0))
    return cpu_load_slowly(cpu, address, size);
  uint64_t value = 0;
  memcpy(&value, entry->host + (address - entry->start), size);
  return value;
}

static inline void cpu_store(Cpu *cpu, Address address, unsigned size, uint64_t value) {
  const TlbEntry *entry = tlb_entry(cpu->writable, address);
  if (__builtin_expect(tlb_covers(entry, address, size), 1))
    memcpy(entry->host + (address - entry->start), &value, size);
  else
    cpu_store_slowly(cpu, address, size, value);
}

// For an instruction that moves several registers at once, such as a push. Each keeps its own state
// of being known, so that an unknown one does not spoil the return address beside it. The Dataflow
// lists what is reloaded as written, and what is spilled not at all.
void cpu_spill(Cpu *cpu, Address address, unsigned size, uint64_t value, RegisterSet source);
uint64_t cpu_reload(Cpu *cpu, Address address, unsigned size, RegisterSet destination);

// The running instruction writes nothing after all, since its condition fails.
void cpu_skip(Cpu *cpu);

// What the running instruction writes, by its Dataflow and by any store that it makes after this
// call, is unknown. The run goes on until such a value decides a branch or an address. `what`
// completes "depends on ...", as in "the instruction vpdpbusd", and is copied.
void cpu_unknown_result(Cpu *cpu, const char *what);

// The run ends as unresolved: the effect of the running instruction cannot even be bounded.
_Noreturn void cpu_unsupported(Cpu *cpu, const char *what);

// The program dies here, as it really would: "a trap instruction", "a division by zero".
_Noreturn void cpu_trap(Cpu *cpu, const char *what);

#endif
