// Fast handlers for the SSE moves with which compilers copy and clear memory. See fast.h.
#include "emulator/x86/fast.h"

#define VECTOR(n) cpu->vectors[in->operands[n] - FIRST_VECTOR]

ALWAYS_INLINE Address address_for(const Cpu *cpu, const Instruction *in, Way way) {
  return way == ON_STACK ? stack_address(cpu, in) : plain_address(cpu, in);
}

// A load of the low half clears the high one.
ALWAYS_INLINE bool load_vector(Cpu *cpu, const Instruction *in, Way way, unsigned offset,
                               unsigned size) {
  if (!load(cpu, way, address_for(cpu, in, way), VECTOR(0).u8 + offset, size))
    return false;
  if (offset + size == 8)
    VECTOR(0).u64[1] = 0;
  return true;
}

ALWAYS_INLINE bool store_vector(Cpu *cpu, const Instruction *in, Way way, unsigned size) {
  return store(cpu, way, address_for(cpu, in, way), &VECTOR(1), size);
}

// As one store, since the host is slow to load what it has just stored in two.
ALWAYS_INLINE void set_halves(Vector *vector, uint64_t low, uint64_t high) {
  typedef uint64_t Halves __attribute__((vector_size(16)));
  memcpy(vector, &(Halves){low, high}, sizeof(Halves));
}

// clang-format off
MEMORY_HANDLER(vector_load, BY_TLB, load_vector, 0, 16)
MEMORY_HANDLER(vector_reload, ON_STACK, load_vector, 0, 16)
MEMORY_HANDLER(low_half_load, BY_TLB, load_vector, 0, 8)
MEMORY_HANDLER(high_half_load, BY_TLB, load_vector, 8, 8)
MEMORY_HANDLER(vector_store, BY_TLB, store_vector, 16)
MEMORY_HANDLER(vector_spill, ON_STACK, store_vector, 16)
MEMORY_HANDLER(low_half_store, BY_TLB, store_vector, 8)
HANDLER(vector_copy, set_halves(&VECTOR(0), VECTOR(1).u64[0], VECTOR(1).u64[1]))
HANDLER(vector_xor, set_halves(&VECTOR(0), VECTOR(0).u64[0] ^ VECTOR(1).u64[0],
                               VECTOR(0).u64[1] ^ VECTOR(1).u64[1]))
HANDLER(low_half_from_register, set_halves(&VECTOR(0), REGISTER(1), 0))
HANDLER(low_half_to_register, REGISTER(0) = VECTOR(1).u64[0])
HANDLER(high_half_from_low, set_halves(&VECTOR(0), VECTOR(0).u64[0], VECTOR(1).u64[0]))
// clang-format on

static Handler *move_handler(const Instruction *in) {
  if (in->operands[0] == IN_MEMORY)
    return is_on_stack(in) ? vector_spill : vector_store;
  if (in->operands[1] == IN_MEMORY)
    return is_on_stack(in) ? vector_reload : vector_load;
  return vector_copy;
}

Handler *x86_fast_vector_handler(const Instruction *in) {
  const unsigned target = in->operands[0];
  const unsigned source = in->operands[1];
  switch (x86_mnemonic(in)) {
  case MNEMONIC(MOVUPS):
  case MNEMONIC(MOVAPS):
  case MNEMONIC(MOVUPD):
  case MNEMONIC(MOVAPD):
  case MNEMONIC(MOVDQU):
  case MNEMONIC(MOVDQA):
    return move_handler(in);
  case MNEMONIC(PXOR):
  case MNEMONIC(XORPS):
    return is_vector(source) ? vector_xor : NULL;
  case MNEMONIC(MOVQ):
    if (is_vector(target))
      return is_general(source)    ? low_half_from_register
             : source == IN_MEMORY ? low_half_load
                                   : NULL;
    return target == IN_MEMORY ? low_half_store : low_half_to_register;
  case MNEMONIC(MOVHPS):
    return source == IN_MEMORY ? high_half_load : NULL;
  case MNEMONIC(PUNPCKLQDQ):
  case MNEMONIC(MOVLHPS):
    return is_vector(source) ? high_half_from_low : NULL;
  default:
    return NULL;
  }
}
