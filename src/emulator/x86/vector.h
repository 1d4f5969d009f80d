// SSE, AVX and AVX-512. Most instructions are told apart only by how one element of the result
// follows from the sources, so each is a row in vector_forms.c that names such a function. One
// handler fetches the sources, calls it for each element, applies the mask, and stores the result.
//
// The sources are an instruction's last operands. So one row serves both `paddd a, b` and
// `vpaddd d, a, b`.
#ifndef REGAUDIT_EMULATOR_X86_VECTOR_H
#define REGAUDIT_EMULATOR_X86_VECTOR_H

#include "emulator/x86/real.h"

typedef struct Lanes Lanes;

// Element `i` of the result. Its upper bits do not matter.
typedef uint64_t ElementFunction(const Lanes *lanes, unsigned i);

// clang-format off
typedef enum VectorOperation {
  // x86_lanewise()
  V_ADD, V_SUBTRACT, V_ADD_SATURATED, V_SUBTRACT_SATURATED, V_MULTIPLY, V_MULTIPLY_HIGH,
  V_MULTIPLY_ROUNDED, V_MULTIPLY_HALVES, V_MINIMUM, V_MAXIMUM, V_AVERAGE, V_ABSOLUTE, V_APPLY_SIGN,
  V_AND, V_AND_NOT, V_OR, V_XOR, V_TERNARY, V_COUNT_ONES, V_COUNT_ZEROS,
  // x86_comparison()
  V_EQUAL, V_GREATER, V_COMPARE, V_ANY_COMMON, V_NONE_COMMON,
  // x86_shift()
  V_LEFT, V_RIGHT, V_ROTATE_LEFT, V_ROTATE_RIGHT,
  // x86_combined()
  V_MULTIPLY_ADD, V_ACCUMULATE, V_SUM_DIFFERENCES, V_SLIDING_DIFFERENCES, V_LEAST, V_CARRYLESS, V_PACK,
  // x86_moved()
  V_COPY, V_SATURATE, V_LOW_ELEMENT, V_HIGH_HALF, V_HIGH_TO_LOW, V_REPEAT, V_REPEAT_PAIR, V_EVEN, V_ODD,
  V_INSERT, V_INSERT_SINGLE, V_EXTRACT, V_BLEND, V_BLEND_BY_SIGN, V_BLEND_BY_MASK, V_SPREAD_MASK,
  // x86_shuffled()
  V_UNPACK_LOW, V_UNPACK_HIGH, V_SHUFFLE, V_SHUFFLE_LOW, V_SHUFFLE_HIGH, V_SHUFFLE_TWO,
  V_SHUFFLE_BYTES, V_BYTES_LEFT, V_BYTES_RIGHT, V_ALIGN_BYTES,
  // x86_permuted()
  V_PERMUTE, V_PERMUTE_TWO, V_PERMUTE_OVER_INDEX, V_PERMUTE_HALVES, V_PERMUTE_QUARTERS, V_ALIGN,
  // x86_float(), which also takes some of the first group
  V_DIVIDE, V_SQUARE_ROOT, V_ROUND, V_ALTERNATE, V_DOT_PRODUCT,
  // x86_converted()
  V_FROM_INTEGER, V_TO_INTEGER, V_TRUNCATE, V_RESIZE,
  // x86_fused(): which operands are multiplied
  V_132, V_213, V_231, V_123
} VectorOperation;
// clang-format on

typedef enum VectorTrait {
  IS_SIGNED = 1,
  IS_SCALAR = 2,      // the elements after the first are those of the first source
  IS_HORIZONTAL = 4,  // it works on neighbours, first in one source and then in the other
  IS_VARIABLE = 8,    // each element has its own count
  GATHERS_SIGNS = 16, // the result is a bit an element
  NEGATES_PRODUCT = 32,
  SUBTRACTS_EVEN = 64,
  SUBTRACTS_ODD = 128
} VectorTrait;

typedef struct VectorForm {
  ElementFunction *element;
  uint8_t operation;
  uint8_t sources; // an immediate counts
  uint8_t size;    // of an element of the result; 0 for that of the first operand
  uint8_t from;    // of an element of the last source; 0 for the size of that operand
  uint8_t traits;
} VectorForm;

struct Lanes {
  Cpu *cpu;
  const Instruction *in;
  VectorOperation operation;
  unsigned traits;
  unsigned size;
  unsigned from;
  unsigned count; // of elements in the result
  unsigned immediate;
  bool has_immediate;
  uint64_t selected; // by the mask
  Vector a, b, c;
  const Vector *last; // of those three, not counting an immediate
};

// Its `element` is NULL if there is none.
const VectorForm *x86_vector_form(ZydisMnemonic mnemonic);

ElementFunction x86_lanewise, x86_comparison, x86_shift, x86_combined;
ElementFunction x86_moved, x86_shuffled, x86_permuted;
ElementFunction x86_float, x86_converted, x86_fused;

// An element, by the rules of MXCSR.
Real x86_float_value(Cpu *cpu, uint64_t bits, unsigned size);

// Operand `n`, zero-extended.
void x86_get_vector(Cpu *cpu, const Instruction *in, unsigned n, Vector *vector);

// Into a register, whose upper part is kept only by an instruction without VEX.
void x86_put_vector(Cpu *cpu, const Instruction *in, unsigned location, const Vector *vector);

// The elements that the mask register selects.
ALWAYS_INLINE uint64_t x86_selected(const Cpu *cpu, const Instruction *in) {
  return in->operands[MASK] ? cpu->registers[FIRST_MASK + in->operands[MASK]] : UINT64_MAX;
}

// The index wraps around at the end of the vector.
ALWAYS_INLINE uint64_t element_of(const Vector *vector, unsigned size, uint64_t i) {
  switch (size) {
  case 1:
    return vector->u8[i % COUNT_OF(vector->u8)];
  case 2:
    return vector->u16[i % COUNT_OF(vector->u16)];
  case 4:
    return vector->u32[i % COUNT_OF(vector->u32)];
  default:
    return vector->u64[i % COUNT_OF(vector->u64)];
  }
}

ALWAYS_INLINE void set_element(Vector *vector, unsigned size, unsigned i, uint64_t value) {
  switch (size) {
  case 1:
    vector->u8[i] = (uint8_t)value;
    break;
  case 2:
    vector->u16[i] = (uint16_t)value;
    break;
  case 4:
    vector->u32[i] = (uint32_t)value;
    break;
  default:
    vector->u64[i] = value;
  }
}

typedef struct Pair {
  uint64_t a, b;
} Pair;

// The two operands for element `i`.
Pair x86_pair(const Lanes *lanes, unsigned i);

// The nearest value that `size` bytes can hold.
uint64_t x86_saturated(Int128 value, unsigned size, bool is_signed);

#endif
