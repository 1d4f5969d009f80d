// Handlers for the forms that make up nearly all of what runs. Each is made for one operation, size
// and shape of operands, so that it decides nothing at run time. Every form here also has a general
// handler, which gives the same result.
#include "emulator/x86/alu.h"

// R is a general register, M is memory, I is an immediate, and B is memory without an index.
typedef enum Shape {
  RR,
  RI,
  RM,
  MR,
  MI,
  RB,
  BR,
  BI,
  SHAPE_COUNT
} Shape;

#define HANDLER(name, ...)                                                                         \
  static void name(Cpu *cpu, const Instruction *in) {                                              \
    (void)in;                                                                                      \
    __VA_ARGS__;                                                                                   \
  }

#define REGISTER(n) cpu->registers[in->operands[n]]
#define VECTOR(n) cpu->vectors[in->operands[n] - FIRST_VECTOR]

ALWAYS_INLINE Address address_in(const Cpu *cpu, const Instruction *in, Shape shape) {
  return shape >= RB ? REGISTER(BASE) + (uint64_t)in->displacement : plain_address(cpu, in);
}

ALWAYS_INLINE uint64_t source_in(Cpu *cpu, const Instruction *in, Shape shape, unsigned size) {
  if (shape == RM || shape == RB)
    return cpu_load(cpu, address_in(cpu, in, shape), size);
  return shape == RI || shape == MI || shape == BI ? (uint64_t)in->immediate : REGISTER(1);
}

ALWAYS_INLINE void operate(Cpu *cpu, const Instruction *in, ZydisMnemonic mnemonic, Shape shape,
                           unsigned size) {
  const uint64_t b = source_in(cpu, in, shape, size);
  if (shape <= RM || shape == RB) {
    const uint64_t result = alu(cpu, mnemonic, size, truncated(REGISTER(0), size), b);
    if (keeps_result(mnemonic))
      set_register(cpu, in->operands[0], size, result);
    return;
  }
  const Address address = address_in(cpu, in, shape);
  const uint64_t a = mnemonic == MNEMONIC(MOV) ? 0 : cpu_load(cpu, address, size);
  const uint64_t result = alu(cpu, mnemonic, size, a, b);
  if (keeps_result(mnemonic))
    cpu_store(cpu, address, size, result);
}

// clang-format off
#define REGISTER_FORMS(X, name) X(name, RR, 4) X(name, RR, 8) X(name, RI, 4) X(name, RI, 8)
#define WIDE_FORMS(X, name) REGISTER_FORMS(X, name) X(name, RM, 4) X(name, RM, 8) \
  X(name, MR, 4) X(name, MR, 8) X(name, MI, 4) X(name, MI, 8)
#define USUAL_FORMS(X, name) WIDE_FORMS(X, name) \
  X(name, RR, 1) X(name, RI, 1) X(name, RM, 1) X(name, MR, 1) X(name, MI, 1)
#define ALL_FORMS(X, name) USUAL_FORMS(X, name) \
  X(name, RR, 2) X(name, RI, 2) X(name, RM, 2) X(name, MR, 2) X(name, MI, 2) \
  X(name, RB, 4) X(name, RB, 8) X(name, BR, 4) X(name, BR, 8) X(name, BI, 4) X(name, BI, 8)
#define OPERATIONS(X) X(MOV, ALL) X(CMP, ALL) X(TEST, USUAL) X(AND, USUAL) X(OR, USUAL) \
  X(XOR, USUAL) X(ADD, WIDE) X(SUB, WIDE) X(SHL, REGISTER) X(SHR, REGISTER) X(SAR, REGISTER) \
  X(IMUL, REGISTER) X(INC, REGISTER) X(DEC, REGISTER) X(NEG, REGISTER) X(NOT, REGISTER)

#define DEFINE_FORM(name, shape, size) \
  HANDLER(name##_##shape##_##size, operate(cpu, in, MNEMONIC(name), shape, size))
#define DEFINE_FORMS(name, forms) forms##_FORMS(DEFINE_FORM, name)
#define LIST_FORM(name, shape, size) [shape][(size) / 2 - (size) / 8] = name##_##shape##_##size,
#define LIST_FORMS(name, forms) \
  static Handler *const name##_HANDLERS[SHAPE_COUNT][4] = {forms##_FORMS(LIST_FORM, name)};
#define CHOOSE_FORM(name, forms) case MNEMONIC(name): return operation_handler(name##_HANDLERS, in);

OPERATIONS(DEFINE_FORMS)
OPERATIONS(LIST_FORMS)

#define CONDITIONS(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) \
  X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
#define DEFINE_CONDITIONALS(n) \
  HANDLER(branch_##n, if (holds(cpu, n)) cpu->pc = (Address)in->immediate) \
  HANDLER(set_##n, set_register(cpu, in->operands[0], 1, holds(cpu, n))) \
  HANDLER(select_##n, const uint64_t value = holds(cpu, n) ? REGISTER(1) : REGISTER(0); \
          REGISTER(0) = truncated(value, in->operands[SIZE]))
#define LIST_CONDITIONALS(n) {branch_##n, set_##n, select_##n},

CONDITIONS(DEFINE_CONDITIONALS)
static const struct {
  Handler *branch, *set, *select;
} CONDITIONALS[16] = {CONDITIONS(LIST_CONDITIONALS)};

#define DEFINE_EXTENSIONS(shape, size) \
  HANDLER(zero_extend_##shape##_##size, \
          REGISTER(0) = truncated(source_in(cpu, in, shape, size), size)) \
  HANDLER(sign_extend_##shape##_##size, \
          const int64_t value = sign_extended(source_in(cpu, in, shape, size), size); \
          REGISTER(0) = truncated((uint64_t)value, in->operands[SIZE]))
#define LIST_EXTENSIONS(size) {{zero_extend_RR_##size, zero_extend_RM_##size}, \
                               {sign_extend_RR_##size, sign_extend_RM_##size}}

DEFINE_EXTENSIONS(RR, 1) DEFINE_EXTENSIONS(RR, 2) DEFINE_EXTENSIONS(RR, 4)
DEFINE_EXTENSIONS(RM, 1) DEFINE_EXTENSIONS(RM, 2) DEFINE_EXTENSIONS(RM, 4)
static Handler *const EXTENSIONS[3][2][2] = {LIST_EXTENSIONS(1), LIST_EXTENSIONS(2),
                                             LIST_EXTENSIONS(4)};
// clang-format on

ALWAYS_INLINE void push(Cpu *cpu, uint64_t value) {
  cpu->registers[RSP] -= 8;
  cpu_store(cpu, cpu->registers[RSP], 8, value);
}

ALWAYS_INLINE uint64_t pop(Cpu *cpu) {
  cpu->registers[RSP] += 8;
  return cpu_load(cpu, cpu->registers[RSP] - 8, 8);
}

ALWAYS_INLINE void call(Cpu *cpu, Address target) {
  const Address after = cpu->pc;
  cpu->pc = target;
  push(cpu, after);
}

ALWAYS_INLINE void load_vector(Cpu *cpu, Vector *vector, Address address) {
  const TlbEntry *entry = tlb_entry(cpu->readable, address);
  if (__builtin_expect(tlb_covers(entry, address, 16), 1))
    memcpy(vector, entry->host + (address - entry->start), 16);
  else
    cpu_read(cpu, address, vector, 16);
}

ALWAYS_INLINE void store_vector(Cpu *cpu, const Vector *vector, Address address) {
  const TlbEntry *entry = tlb_entry(cpu->writable, address);
  if (__builtin_expect(tlb_covers(entry, address, 16), 1))
    memcpy(entry->host + (address - entry->start), vector, 16);
  else
    cpu_write(cpu, address, vector, 16);
}

ALWAYS_INLINE void set_halves(Vector *vector, uint64_t low, uint64_t high) {
  vector->u64[0] = low;
  vector->u64[1] = high;
}

HANDLER(load_address_8, REGISTER(0) = plain_address(cpu, in))
HANDLER(load_address_4, REGISTER(0) = (uint32_t)plain_address(cpu, in))
HANDLER(load_offset_address, REGISTER(0) = address_in(cpu, in, RB))
HANDLER(push_register, push(cpu, REGISTER(0)))
HANDLER(pop_register, const uint64_t value = pop(cpu); REGISTER(0) = value)
HANDLER(leave, cpu->registers[RSP] = cpu->registers[RBP]; cpu->registers[RBP] = pop(cpu))
HANDLER(call_direct, call(cpu, (Address)in->immediate))
HANDLER(call_register, call(cpu, REGISTER(0)))
HANDLER(call_memory, call(cpu, source_in(cpu, in, RM, 8)))
HANDLER(jump_direct, cpu->pc = (Address)in->immediate)
HANDLER(jump_register, cpu->pc = REGISTER(0))
HANDLER(jump_memory, cpu->pc = source_in(cpu, in, RM, 8))
HANDLER(return_near, cpu->pc = pop(cpu))
HANDLER(vector_load, load_vector(cpu, &VECTOR(0), plain_address(cpu, in)))
HANDLER(vector_store, store_vector(cpu, &VECTOR(1), plain_address(cpu, in)))
HANDLER(vector_copy, set_halves(&VECTOR(0), VECTOR(1).u64[0], VECTOR(1).u64[1]))
HANDLER(vector_xor, VECTOR(0).u64[0] ^= VECTOR(1).u64[0]; VECTOR(0).u64[1] ^= VECTOR(1).u64[1])
HANDLER(low_half_load, set_halves(&VECTOR(0), source_in(cpu, in, RM, 8), 0))
HANDLER(low_half_store, cpu_store(cpu, plain_address(cpu, in), 8, VECTOR(1).u64[0]))
HANDLER(low_half_from_register, set_halves(&VECTOR(0), REGISTER(1), 0))
HANDLER(low_half_to_register, REGISTER(0) = VECTOR(1).u64[0])
HANDLER(high_half_load, VECTOR(0).u64[1] = source_in(cpu, in, RM, 8))
HANDLER(high_half_from_low, VECTOR(0).u64[1] = VECTOR(1).u64[0])

// An instruction with one operand counts as having an immediate.
static Handler *operation_handler(Handler *const handlers[SHAPE_COUNT][4], const Instruction *in) {
  const unsigned target = in->operands[0];
  const unsigned source = in->operands[1];
  const unsigned size = in->operands[SIZE];
  Shape shape = RR;
  if (is_general(target) && source >= IN_MEMORY)
    shape = source == IN_MEMORY ? RM : RI;
  else if (target == IN_MEMORY && (is_general(source) || source >= IMMEDIATE))
    shape = is_general(source) ? MR : MI;
  else if (!is_general(target) || !is_general(source))
    return NULL;
  const unsigned column = (size / 2 - size / 8) % 4;
  if (shape >= RM && in->operands[INDEX] == ZERO && handlers[shape + RB - RM][column])
    return handlers[shape + RB - RM][column];
  return handlers[shape][column];
}

static Handler *extension_handler(const Instruction *in, bool is_signed) {
  const unsigned source = in->operands[1];
  if (in->operands[SIZE] < 4 || !(is_general(source) || source == IN_MEMORY))
    return NULL;
  return EXTENSIONS[in->operands[SOURCE_SIZE] / 2 % 3][is_signed][source == IN_MEMORY];
}

static Handler *by_location(unsigned location, Handler *immediate, Handler *memory,
                            Handler *other) {
  return location == IMMEDIATE ? immediate : location == IN_MEMORY ? memory : other;
}

static Handler *vector_handler(const Instruction *in) {
  const unsigned target = in->operands[0];
  const unsigned source = in->operands[1];
  switch (x86_mnemonic(in)) {
  case MNEMONIC(MOVUPS):
  case MNEMONIC(MOVAPS):
  case MNEMONIC(MOVUPD):
  case MNEMONIC(MOVAPD):
  case MNEMONIC(MOVDQU):
  case MNEMONIC(MOVDQA):
    return target == IN_MEMORY ? vector_store : source == IN_MEMORY ? vector_load : vector_copy;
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

static Handler *stack_handler(const Instruction *in) {
  const unsigned operand = in->operands[0];
  const bool is_whole_register = is_general(operand) && in->operands[SIZE] == 8;
  switch (x86_mnemonic(in)) {
  case MNEMONIC(PUSH):
    return is_whole_register ? push_register : NULL;
  case MNEMONIC(POP):
    return is_whole_register ? pop_register : NULL;
  case MNEMONIC(LEAVE):
    return leave;
  case MNEMONIC(CALL):
    return by_location(operand, call_direct, call_memory, call_register);
  case MNEMONIC(JMP):
    return by_location(operand, jump_direct, jump_memory, jump_register);
  case MNEMONIC(RET):
    return operand == NOWHERE ? return_near : NULL;
  default:
    return NULL;
  }
}

Handler *x86_fast_handler(const Instruction *in) {
  const unsigned target = in->operands[0];
  const unsigned source = in->operands[1];
  const unsigned size = in->operands[SIZE];
  const ZydisMnemonic mnemonic = x86_mnemonic(in);
  if (x86_has_mode(in, MODE_SHORT_ADDRESS | MODE_THREAD) || in->operands[2] != NOWHERE ||
      (mnemonic == MNEMONIC(IMUL) && source == NOWHERE))
    return NULL;
  if (is_vector(target) || is_vector(source))
    return vector_handler(in);
  switch (mnemonic) {
    OPERATIONS(CHOOSE_FORM)
  case MNEMONIC(LEA):
    if (size == 8)
      return in->operands[INDEX] == ZERO ? load_offset_address : load_address_8;
    return size == 4 ? load_address_4 : NULL;
  case MNEMONIC(MOVZX):
  case MNEMONIC(MOVSX):
  case MNEMONIC(MOVSXD):
    return extension_handler(in, mnemonic != MNEMONIC(MOVZX));
  case MNEMONIC(JZ):
    return CONDITIONALS[in->operands[CONDITION]].branch;
  case MNEMONIC(SETZ):
    return is_general(target) ? CONDITIONALS[in->operands[CONDITION]].set : NULL;
  case MNEMONIC(CMOVZ):
    return is_general(source) && size >= 4 ? CONDITIONALS[in->operands[CONDITION]].select : NULL;
  default:
    return x86_has_mode(in, MODE_32_BIT) ? NULL : stack_handler(in);
  }
}
