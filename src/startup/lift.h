// What the lifters share: the instruction at hand, and ways to emit ops for it.
#ifndef REGAUDIT_STARTUP_LIFT_H
#define REGAUDIT_STARTUP_LIFT_H

#include "startup/op.h"

typedef struct Lifter {
  Arena *arena;
  Object *object;
  const Section *section;
  Extent function;
  References references; // the function's own; none in a linked image
  size_t next_reference; // the first of those beyond the last that was sought
  uint64_t at;           // the instruction's offset in the section
  Ops ops;
} Lifter;

Lifter lifter_for(Arena *arena, Object *object, Extent function);

// Each appends the ops of the instruction at lifter->at, and gives its length; 0 if it is invalid.
size_t lift_x86(Lifter *lifter);
size_t lift_aarch64(Lifter *lifter);

// For any other processor: the whole function, as far as its relocations tell.
void lift_references(Lifter *lifter);

// Only the addresses that those relocations take, each as an OP_ADDRESS.
void lift_addresses(Lifter *lifter);

extern const Abi abi_system_v;
extern const Abi abi_windows;
extern const Abi abi_aarch64;
extern const Abi abi_references;

// The relocation whose field starts `offset` bytes into the instruction, or NULL.
const Reference *lift_reference(Lifter *lifter, size_t offset);

// The returned op is valid until the next one is emitted.
static inline Op *emit(Lifter *lifter, OpCode code, Register to, Register a, Register b,
                       unsigned size) {
  VEC_PUSH(lifter->arena, &lifter->ops,
           (Op){.code = code,
                .to = to,
                .a = a,
                .b = b,
                .size = (uint8_t)(size >= 1 && size < 8 ? size : 8),
                .symbol = NO_INDEX,
                .at = (uint32_t)lifter->at});
  return &VEC_LAST(&lifter->ops);
}

static inline void emit_with_constant(Lifter *lifter, OpCode code, Register to, Register a,
                                      int64_t constant, unsigned size) {
  emit(lifter, code, to, a, NO_REGISTER, size)->constant = constant;
}

static inline void emit_forget(Lifter *lifter, Register to) {
  emit(lifter, OP_FORGET, to, NO_REGISTER, NO_REGISTER, 8);
}

static inline void emit_store(Lifter *lifter, Register address, int64_t offset, Register value,
                              unsigned size) {
  emit(lifter, OP_STORE, NO_REGISTER, address, value, size)->constant = offset;
}

static inline void emit_unknown_flags(Lifter *lifter) {
  emit(lifter, OP_COMPARE, NO_REGISTER, NO_REGISTER, NO_REGISTER, 8);
}

// The address of a symbol, or of a position counted from the start of the function's section.
static inline void emit_symbol_address(Lifter *lifter, Register to, uint32_t symbol,
                                       int64_t addend) {
  Op *op = emit(lifter, OP_ADDRESS, to, NO_REGISTER, NO_REGISTER, 8);
  op->symbol = symbol;
  op->constant = addend;
}

void emit_section_address(Lifter *lifter, Register to, int64_t offset);

// Where a direct call or jump goes.
typedef struct Destination {
  uint32_t symbol; // NO_INDEX if `offset` counts from the start of the function's section
  int64_t offset;
} Destination;

void emit_call(Lifter *lifter, Destination destination);
void emit_jump(Lifter *lifter, Destination destination);
void emit_branch(Lifter *lifter, Condition condition, Destination destination, size_t length);

#endif
