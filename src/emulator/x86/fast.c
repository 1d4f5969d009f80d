// Handlers for the forms that make up nearly all of what runs. Each is made for one operation, size
// and shape of operands, so that it decides nothing at run time, and jumps straight to the next.
//
// One that uses memory is made twice from the same text. The first gives up, before it has changed
// anything, if the TLB does not answer, and so calls nothing and saves no register. Then the second
// does the whole instruction.
#include "emulator/chain.h"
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
    __VA_ARGS__;                                                                                   \
    chain_next(cpu, in);                                                                           \
  }

// `attempt` takes `quickly`, and then the further arguments.
#define MEMORY_HANDLER(name, attempt, ...)                                                         \
  static __attribute__((noinline)) void name##_slowly(Cpu *cpu, const Instruction *in) {           \
    attempt(cpu, in, false, __VA_ARGS__);                                                          \
  }                                                                                                \
  static void name(Cpu *cpu, const Instruction *in) {                                              \
    if (__builtin_expect(attempt(cpu, in, true, __VA_ARGS__), 1))                                  \
      chain_next(cpu, in);                                                                         \
    else                                                                                           \
      name##_slowly(cpu, in);                                                                      \
  }

#define REGISTER(n) cpu->registers[in->operands[n]]
#define VECTOR(n) cpu->vectors[in->operands[n] - FIRST_VECTOR]

// False only if `quickly`.
ALWAYS_INLINE bool load(Cpu *cpu, bool quickly, Address address, void *to, unsigned size) {
  const TlbEntry *entry = tlb_entry(cpu->readable, address);
  if (quickly && !tlb_covers(entry, address, size))
    return false;
  if (quickly)
    memcpy(to, entry->host + (address - entry->start), size);
  else if (size > sizeof(uint64_t))
    cpu_read(cpu, address, to, size);
  else
    memcpy(to, &(uint64_t){cpu_load(cpu, address, size)}, size);
  return true;
}

ALWAYS_INLINE bool can_store(const Cpu *cpu, Address address, unsigned size) {
  return tlb_covers(tlb_entry(cpu->writable, address), address, size);
}

ALWAYS_INLINE bool store(Cpu *cpu, bool quickly, Address address, const void *from, unsigned size) {
  const TlbEntry *entry = tlb_entry(cpu->writable, address);
  if (quickly && !can_store(cpu, address, size))
    return false;
  uint64_t value = 0;
  if (quickly)
    memcpy(entry->host + (address - entry->start), from, size);
  else if (size > sizeof value)
    cpu_write(cpu, address, from, size);
  else
    cpu_store(cpu, address, size, *(uint64_t *)memcpy(&value, from, size));
  return true;
}

ALWAYS_INLINE Address address_in(const Cpu *cpu, const Instruction *in, Shape shape) {
  return shape >= RB ? REGISTER(BASE) + (uint64_t)in->displacement : plain_address(cpu, in);
}

// `value` starts as 0.
ALWAYS_INLINE bool get_source(Cpu *cpu, const Instruction *in, bool quickly, Shape shape,
                              unsigned size, uint64_t *value) {
  if (shape == RM || shape == RB)
    return load(cpu, quickly, address_in(cpu, in, shape), value, size);
  *value = shape == RI || shape == MI || shape == BI ? (uint64_t)in->immediate : REGISTER(1);
  return true;
}

ALWAYS_INLINE bool operate(Cpu *cpu, const Instruction *in, bool quickly, ZydisMnemonic mnemonic,
                           Shape shape, unsigned size) {
  uint64_t a = 0;
  uint64_t b = 0;
  if (!get_source(cpu, in, quickly, shape, size, &b))
    return false;
  if (shape <= RM || shape == RB) {
    const uint64_t result = alu(cpu, mnemonic, size, truncated(REGISTER(0), size), b);
    if (keeps_result(mnemonic))
      set_register(cpu, in->operands[0], size, result);
    return true;
  }
  const Address address = address_in(cpu, in, shape);
  if (mnemonic == MNEMONIC(MOV))
    return store(cpu, quickly, address, &b, size);
  if ((quickly && keeps_result(mnemonic) && !can_store(cpu, address, size)) ||
      !load(cpu, quickly, address, &a, size))
    return false;
  const uint64_t result = alu(cpu, mnemonic, size, a, b);
  return !keeps_result(mnemonic) || store(cpu, quickly, address, &result, size);
}

ALWAYS_INLINE bool extend(Cpu *cpu, const Instruction *in, bool quickly, bool is_signed,
                          Shape shape, unsigned size) {
  uint64_t value = 0;
  if (!get_source(cpu, in, quickly, shape, size, &value))
    return false;
  REGISTER(0) = is_signed ? truncated((uint64_t)sign_extended(value, size), in->operands[SIZE])
                          : truncated(value, size);
  return true;
}

ALWAYS_INLINE void branch(Cpu *cpu, const Instruction *in, bool is_taken) {
  if (is_taken)
    chain_jump(cpu, (Address)in->immediate, true);
  else
    chain_jump(cpu, cpu->pc, false);
}

static __attribute__((noinline)) void branch_slowly(Cpu *cpu, const Instruction *in) {
  branch(cpu, in, x86_holds(cpu, in->operands[CONDITION]));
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
  MEMORY_HANDLER(name##_##shape##_##size, operate, MNEMONIC(name), shape, size)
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
  static void branch_##n(Cpu *cpu, const Instruction *in) { \
    if (holds_plainly(cpu, n)) branch(cpu, in, holds(cpu, n)); else branch_slowly(cpu, in); \
  } \
  HANDLER(set_##n, set_register(cpu, in->operands[0], 1, holds(cpu, n))) \
  HANDLER(select_##n, const uint64_t value = holds(cpu, n) ? REGISTER(1) : REGISTER(0); \
          REGISTER(0) = truncated(value, in->operands[SIZE]))
#define LIST_CONDITIONALS(n) {branch_##n, set_##n, select_##n},

CONDITIONS(DEFINE_CONDITIONALS)
static const struct {
  Handler *branch, *set, *select;
} CONDITIONALS[16] = {CONDITIONS(LIST_CONDITIONALS)};

#define DEFINE_EXTENSIONS(shape, size) \
  MEMORY_HANDLER(zero_extend_##shape##_##size, extend, false, shape, size) \
  MEMORY_HANDLER(sign_extend_##shape##_##size, extend, true, shape, size)
#define LIST_EXTENSIONS(size) {{zero_extend_RR_##size, zero_extend_RM_##size}, \
                               {sign_extend_RR_##size, sign_extend_RM_##size}}

DEFINE_EXTENSIONS(RR, 1) DEFINE_EXTENSIONS(RR, 2) DEFINE_EXTENSIONS(RR, 4)
DEFINE_EXTENSIONS(RM, 1) DEFINE_EXTENSIONS(RM, 2) DEFINE_EXTENSIONS(RM, 4)
static Handler *const EXTENSIONS[3][2][2] = {LIST_EXTENSIONS(1), LIST_EXTENSIONS(2),
                                             LIST_EXTENSIONS(4)};
// clang-format on

ALWAYS_INLINE bool push(Cpu *cpu, bool quickly, uint64_t value) {
  const Address top = cpu->registers[RSP] - 8;
  if (!store(cpu, quickly, top, &value, 8))
    return false;
  cpu->registers[RSP] = top;
  return true;
}

ALWAYS_INLINE bool pop(Cpu *cpu, bool quickly, Address top, uint64_t *to) {
  uint64_t value = 0;
  if (!load(cpu, quickly, top, &value, 8))
    return false;
  cpu->registers[RSP] = top + 8;
  *to = value;
  return true;
}

typedef enum Transfer {
  PUSH,
  POP,
  LEAVE
} Transfer;

ALWAYS_INLINE bool use_stack(Cpu *cpu, const Instruction *in, bool quickly, Transfer transfer) {
  if (transfer == LEAVE)
    return pop(cpu, quickly, cpu->registers[RBP], &cpu->registers[RBP]);
  return transfer == PUSH ? push(cpu, quickly, REGISTER(0))
                          : pop(cpu, quickly, cpu->registers[RSP], &REGISTER(0));
}

// These few leave a miss to the general handler.
static __attribute__((noinline)) void control_slowly(Cpu *cpu, const Instruction *in) {
  x86_control_handler(in)(cpu, in);
}

ALWAYS_INLINE void transfer_control(Cpu *cpu, const Instruction *in, Flow flow, Shape shape) {
  uint64_t target = shape == RR ? REGISTER(0) : 0;
  if ((shape != RR && !get_source(cpu, in, true, shape, 8, &target)) ||
      (flow == FLOW_CALL && !push(cpu, true, cpu->pc)))
    control_slowly(cpu, in);
  else if (flow == FLOW_CALL)
    chain_call(cpu, target, cpu->registers[RSP] + 8, R16);
  else
    chain_jump(cpu, target, true);
}

static void return_near(Cpu *cpu, const Instruction *in) {
  uint64_t target = 0;
  if (pop(cpu, true, cpu->registers[RSP], &target))
    chain_return(cpu, target, cpu->registers[RSP]);
  else
    control_slowly(cpu, in);
}

ALWAYS_INLINE bool load_vector(Cpu *cpu, const Instruction *in, bool quickly, unsigned offset,
                               unsigned size) {
  if (!load(cpu, quickly, plain_address(cpu, in), VECTOR(0).u8 + offset, size))
    return false;
  if (offset + size == 8)
    VECTOR(0).u64[1] = 0;
  return true;
}

ALWAYS_INLINE bool store_vector(Cpu *cpu, const Instruction *in, bool quickly, unsigned size) {
  return store(cpu, quickly, plain_address(cpu, in), &VECTOR(1), size);
}

ALWAYS_INLINE void set_halves(Vector *vector, uint64_t low, uint64_t high) {
  vector->u64[0] = low;
  vector->u64[1] = high;
}

// clang-format off
#define CONTROL_HANDLER(name, flow, shape) \
  static void name(Cpu *cpu, const Instruction *in) { transfer_control(cpu, in, flow, shape); }

HANDLER(nothing, (void)cpu)
HANDLER(load_address_8, REGISTER(0) = plain_address(cpu, in))
HANDLER(load_address_4, REGISTER(0) = (uint32_t)plain_address(cpu, in))
HANDLER(load_offset_address, REGISTER(0) = address_in(cpu, in, RB))
MEMORY_HANDLER(push_register, use_stack, PUSH)
MEMORY_HANDLER(pop_register, use_stack, POP)
MEMORY_HANDLER(leave, use_stack, LEAVE)
CONTROL_HANDLER(call_direct, FLOW_CALL, RI)
CONTROL_HANDLER(call_register, FLOW_CALL, RR)
CONTROL_HANDLER(call_memory, FLOW_CALL, RM)
CONTROL_HANDLER(jump_direct, FLOW_JUMP, RI)
CONTROL_HANDLER(jump_register, FLOW_JUMP, RR)
CONTROL_HANDLER(jump_memory, FLOW_JUMP, RM)
MEMORY_HANDLER(vector_load, load_vector, 0, 16)
MEMORY_HANDLER(low_half_load, load_vector, 0, 8)
MEMORY_HANDLER(high_half_load, load_vector, 8, 8)
MEMORY_HANDLER(vector_store, store_vector, 16)
MEMORY_HANDLER(low_half_store, store_vector, 8)
HANDLER(vector_copy, set_halves(&VECTOR(0), VECTOR(1).u64[0], VECTOR(1).u64[1]))
HANDLER(vector_xor, VECTOR(0).u64[0] ^= VECTOR(1).u64[0]; VECTOR(0).u64[1] ^= VECTOR(1).u64[1])
HANDLER(low_half_from_register, set_halves(&VECTOR(0), REGISTER(1), 0))
HANDLER(low_half_to_register, REGISTER(0) = VECTOR(1).u64[0])
HANDLER(high_half_from_low, VECTOR(0).u64[1] = VECTOR(1).u64[0])
// clang-format on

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
  case MNEMONIC(NOP):
    return nothing;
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
