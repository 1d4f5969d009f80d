// Vector instructions that set flags, or whose elements do not each give one of the result.
#include "emulator/x86/flags.h"
#include "emulator/x86/vector.h"

enum {
  DEFAULT_MXCSR = 0x1f80,
  LOW_VECTORS = 16
};

static bool has_sign(const Vector *vector, unsigned size, unsigned i) {
  return element_of(vector, size, i) >> (8 * size - 1);
}

static void compare_scalars(Cpu *cpu, const Instruction *in, unsigned size) {
  Vector a;
  Vector b;
  x86_get_vector(cpu, in, 0, &a);
  x86_get_vector(cpu, in, 1, &b);
  const Relation relation = real_compare(x86_float_value(cpu, element_of(&a, size, 0), size),
                                         x86_float_value(cpu, element_of(&b, size, 0), size));
  x86_set_flags(cpu, relation_flags(relation));
}

static void test_bits(Cpu *cpu, const Instruction *in, uint64_t tested) {
  Vector a;
  Vector b;
  x86_get_vector(cpu, in, 0, &a);
  x86_get_vector(cpu, in, 1, &b);
  uint64_t common = 0;
  uint64_t only_second = 0;
  for (unsigned i = 0; i < in->operands[SIZE] / 8U; i++) {
    common |= a.u64[i] & b.u64[i];
    only_second |= ~a.u64[i] & b.u64[i];
  }
  x86_set_flags(cpu, flag_if(!(common & tested), ZF) | flag_if(!(only_second & tested), CF));
}

// The signs of the middle operand choose the elements; the others are not touched.
static void move_by_signs(Cpu *cpu, const Instruction *in, unsigned size) {
  const Address address = x86_address(cpu, in);
  const bool stores = in->operands[0] == IN_MEMORY;
  Vector signs;
  Vector data = {{0}};
  x86_get_vector(cpu, in, 1, &signs);
  if (stores)
    x86_get_vector(cpu, in, 2, &data);
  for (unsigned i = 0; i < in->operands[LENGTH] / size; i++) {
    if (has_sign(&signs, size, i) && stores)
      cpu_store(cpu, address + (Address)i * size, size, element_of(&data, size, i));
    else if (has_sign(&signs, size, i))
      set_element(&data, size, i, cpu_load(cpu, address + (Address)i * size, size));
  }
  if (!stores)
    x86_put_vector(cpu, in, in->operands[0], &data);
}

// Gathers and scatters. AVX2 has its mask in a third operand. Either kind of mask ends up clear.
static void move_by_indexes(Cpu *cpu, const Instruction *in, unsigned index_size, unsigned size) {
  const bool stores = in->operands[0] == IN_MEMORY;
  const bool has_signs = in->operands[2] != NOWHERE;
  const Vector *indexes = &cpu->vectors[in->operands[INDEX] % VECTOR_REGISTERS];
  Vector *signs = &cpu->vectors[in->operands[2] % VECTOR_REGISTERS];
  const unsigned count = in->operands[LENGTH] / (size > index_size ? size : index_size);
  Vector data;
  x86_get_vector(cpu, in, stores, &data);
  for (unsigned i = 0; i < count; i++) {
    if (has_signs ? !has_sign(signs, size, i) : !(x86_selected(cpu, in) >> i & 1))
      continue;
    const uint64_t index = (uint64_t)sign_extended(element_of(indexes, index_size, i), index_size);
    const Address address =
        x86_linear(cpu, in,
                   cpu->registers[in->operands[BASE]] + (uint64_t)in->displacement +
                       index * in->operands[SCALE]);
    if (stores)
      cpu_store(cpu, address, size, element_of(&data, size, i));
    else
      set_element(&data, size, i, cpu_load(cpu, address, size));
  }
  memset(data.u8 + (size_t)count * size, 0, VECTOR_SIZE - (size_t)count * size);
  if (!stores)
    x86_put_vector(cpu, in, in->operands[0], &data);
  if (has_signs)
    *signs = (Vector){{0}};
  else
    cpu->registers[FIRST_MASK + in->operands[MASK]] = 0;
}

// Compressing moves the selected elements into a row; expanding is the reverse.
static void move_row(Cpu *cpu, const Instruction *in, bool compresses, unsigned size) {
  const Address address = x86_address(cpu, in);
  const unsigned target = in->operands[0];
  const Vector *source = &cpu->vectors[in->operands[1] % VECTOR_REGISTERS];
  Vector result = {{0}};
  if (target != IN_MEMORY && !x86_has_mode(in, MODE_ZEROING))
    memcpy(&result, &cpu->vectors[target % VECTOR_REGISTERS], in->operands[LENGTH]);
  for (unsigned i = 0, next = 0; i < in->operands[LENGTH] / size; i++) {
    if (!(x86_selected(cpu, in) >> i & 1))
      continue;
    const Address in_row = address + (Address)next * size;
    const uint64_t value = in->operands[1] == IN_MEMORY
                               ? cpu_load(cpu, in_row, size)
                               : element_of(source, size, compresses ? i : next);
    if (target == IN_MEMORY)
      cpu_store(cpu, in_row, size, value);
    set_element(&result, size, compresses ? next : i, value);
    next++;
  }
  if (target != IN_MEMORY)
    x86_put_vector(cpu, in, target, &result);
}

static void clear_from(Cpu *cpu, const Instruction *in, size_t start) {
  (void)in;
  for (unsigned i = 0; i < LOW_VECTORS; i++)
    memset(cpu->vectors[i].u8 + start, 0, VECTOR_SIZE - start);
}

static void load_mxcsr(Cpu *cpu, const Instruction *in) {
  x86_of(cpu)->mxcsr_changes = (uint32_t)x86_get(cpu, in, 0) ^ DEFAULT_MXCSR;
}

static void store_mxcsr(Cpu *cpu, const Instruction *in) {
  x86_put(cpu, in, 0, x86_of(cpu)->mxcsr_changes ^ DEFAULT_MXCSR);
}

// clang-format off
#define VARIANT(name, function, ...) \
  static void name(Cpu *cpu, const Instruction *in) { function(cpu, in, __VA_ARGS__); }

VARIANT(compare_singles, compare_scalars, 4)
VARIANT(compare_doubles, compare_scalars, 8)
VARIANT(test_all_bits, test_bits, UINT64_MAX)
VARIANT(test_single_signs, test_bits, 0x8000000080000000)
VARIANT(test_double_signs, test_bits, 0x8000000000000000)
VARIANT(move_4_by_signs, move_by_signs, 4)
VARIANT(move_8_by_signs, move_by_signs, 8)
VARIANT(move_4_by_short_indexes, move_by_indexes, 4, 4)
VARIANT(move_8_by_short_indexes, move_by_indexes, 4, 8)
VARIANT(move_4_by_long_indexes, move_by_indexes, 8, 4)
VARIANT(move_8_by_long_indexes, move_by_indexes, 8, 8)
VARIANT(compress_4, move_row, true, 4)
VARIANT(compress_8, move_row, true, 8)
VARIANT(expand_4, move_row, false, 4)
VARIANT(expand_8, move_row, false, 8)
VARIANT(clear_upper_parts, clear_from, 16)
VARIANT(clear_vectors, clear_from, 0)

// The integer and the floating-point spelling.
#define OF_4(name) MNEMONIC(VP##name##D): case MNEMONIC(V##name##PS)
#define OF_8(name) MNEMONIC(VP##name##Q): case MNEMONIC(V##name##PD)

Handler *x86_special_vector_handler(const Instruction *in) {
  switch (x86_mnemonic(in)) {
  case SSE_OR_AVX(COMISS): case SSE_OR_AVX(UCOMISS): return compare_singles;
  case SSE_OR_AVX(COMISD): case SSE_OR_AVX(UCOMISD): return compare_doubles;
  case SSE_OR_AVX(PTEST): return test_all_bits;
  case MNEMONIC(VTESTPS): return test_single_signs;
  case MNEMONIC(VTESTPD): return test_double_signs;
  case OF_4(MASKMOV): return move_4_by_signs;
  case OF_8(MASKMOV): return move_8_by_signs;
  case OF_4(GATHERD): case OF_4(SCATTERD): return move_4_by_short_indexes;
  case OF_8(GATHERD): case OF_8(SCATTERD): return move_8_by_short_indexes;
  case OF_4(GATHERQ): case OF_4(SCATTERQ): return move_4_by_long_indexes;
  case OF_8(GATHERQ): case OF_8(SCATTERQ): return move_8_by_long_indexes;
  case OF_4(COMPRESS): return compress_4;
  case OF_8(COMPRESS): return compress_8;
  case OF_4(EXPAND): return expand_4;
  case OF_8(EXPAND): return expand_8;
  case MNEMONIC(VZEROUPPER): return clear_upper_parts;
  case MNEMONIC(VZEROALL): return clear_vectors;
  case SSE_OR_AVX(LDMXCSR): return load_mxcsr;
  case SSE_OR_AVX(STMXCSR): return store_mxcsr;
  default: return NULL;
  }
}
// clang-format on
