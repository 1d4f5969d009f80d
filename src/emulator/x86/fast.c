// Fast handlers for moves and arithmetic on general registers. See fast.h.
#include "emulator/x86/fast.h"

// R is a general register, M is memory, I is an immediate, B is memory without an index, and S is
// that with rsp as its base.
typedef enum Shape {
  RR,
  RI,
  RM,
  MR,
  MI,
  RB,
  BR,
  BI,
  RS,
  SR,
  SI,
  SHAPE_COUNT
} Shape;

ALWAYS_INLINE bool loads_source(Shape shape) {
  return shape == RM || shape == RB || shape == RS;
}

ALWAYS_INLINE Address address_in(const Cpu *cpu, const Instruction *in, Shape shape) {
  if (shape >= RS)
    return stack_address(cpu, in);
  return shape >= RB ? REGISTER(BASE) + (uint64_t)in->displacement : plain_address(cpu, in);
}

// `value` starts as 0.
ALWAYS_INLINE bool get_source(Cpu *cpu, const Instruction *in, Way way, Shape shape, unsigned size,
                              uint64_t *value) {
  if (loads_source(shape))
    return load(cpu, way, address_in(cpu, in, shape), value, size);
  *value = shape == RI || shape == MI || shape == BI || shape == SI ? (uint64_t)in->immediate
                                                                    : REGISTER(1);
  return true;
}

ALWAYS_INLINE bool operate(Cpu *cpu, const Instruction *in, Way way, ZydisMnemonic mnemonic,
                           Shape shape, unsigned size) {
  uint64_t a = 0;
  uint64_t b = 0;
  if (!get_source(cpu, in, way, shape, size, &b))
    return false;
  if (shape <= RI || loads_source(shape)) {
    const uint64_t result = alu(cpu, mnemonic, size, truncated(REGISTER(0), size), b);
    if (keeps_result(mnemonic))
      set_register(cpu, in->operands[0], size, result);
    return true;
  }
  const Address address = address_in(cpu, in, shape);
  if (mnemonic == MNEMONIC(MOV))
    return store(cpu, way, address, &b, size);
  if ((keeps_result(mnemonic) && !can_store(cpu, way, address, size)) ||
      !load(cpu, way, address, &a, size))
    return false;
  const uint64_t result = alu(cpu, mnemonic, size, a, b);
  return !keeps_result(mnemonic) || store(cpu, way, address, &result, size);
}

ALWAYS_INLINE bool extend(Cpu *cpu, const Instruction *in, Way way, bool is_signed, Shape shape,
                          unsigned size) {
  uint64_t value = 0;
  if (!get_source(cpu, in, way, shape, size, &value))
    return false;
  REGISTER(0) = is_signed ? truncated((uint64_t)sign_extended(value, size), in->operands[SIZE])
                          : truncated(value, size);
  return true;
}

// Only CF is defined, and ZF is kept.
static void test_bit(Cpu *cpu, const Instruction *in) {
  Flags *flags = &x86_of(cpu)->flags;
  const uint64_t number = in->operands[1] == IMMEDIATE ? (uint64_t)in->immediate : REGISTER(1);
  flags->other = REGISTER(0) >> shift_count(number, in->operands[SIZE]) & CF;
  flags->kind = AFTER_OTHER;
  chain_next(cpu, in);
}

// clang-format off
#define REGISTER_FORMS(X, name) X(name, RR, 4) X(name, RR, 8) X(name, RI, 4) X(name, RI, 8)
#define WIDE_FORMS(X, name) REGISTER_FORMS(X, name) X(name, RM, 4) X(name, RM, 8) \
  X(name, MR, 4) X(name, MR, 8) X(name, MI, 4) X(name, MI, 8)
#define USUAL_FORMS(X, name) WIDE_FORMS(X, name) \
  X(name, RR, 1) X(name, RI, 1) X(name, RM, 1) X(name, MR, 1) X(name, MI, 1)
#define ALL_FORMS(X, name) USUAL_FORMS(X, name) X(name, RB, 1) X(name, BR, 1) X(name, BI, 1) \
  X(name, RR, 2) X(name, RI, 2) X(name, RM, 2) X(name, MR, 2) X(name, MI, 2) \
  X(name, RB, 4) X(name, RB, 8) X(name, BR, 4) X(name, BR, 8) X(name, BI, 4) X(name, BI, 8) \
  X(name, RS, 4) X(name, RS, 8) X(name, SR, 4) X(name, SR, 8) X(name, SI, 4) X(name, SI, 8)
#define OPERATIONS(X) X(MOV, ALL) X(CMP, ALL) X(TEST, ALL) X(AND, USUAL) X(OR, USUAL) \
  X(XOR, USUAL) X(ADD, WIDE) X(SUB, WIDE) X(SHL, REGISTER) X(SHR, REGISTER) X(SAR, REGISTER) \
  X(IMUL, REGISTER) X(INC, REGISTER) X(DEC, REGISTER) X(NEG, REGISTER) X(NOT, REGISTER)

#define DEFINE_FORM(name, shape, size) \
  MEMORY_HANDLER(name##_##shape##_##size, (shape) >= RS ? ON_STACK : BY_TLB, operate, \
                 MNEMONIC(name), shape, size)
#define DEFINE_FORMS(name, forms) forms##_FORMS(DEFINE_FORM, name)
#define LIST_FORM(name, shape, size) [shape][(size) / 2 - (size) / 8] = name##_##shape##_##size,
#define LIST_FORMS(name, forms) \
  static Handler *const name##_HANDLERS[SHAPE_COUNT][4] = {forms##_FORMS(LIST_FORM, name)};
#define CHOOSE_FORM(name, forms) case MNEMONIC(name): return operation_handler(name##_HANDLERS, in);

OPERATIONS(DEFINE_FORMS)
OPERATIONS(LIST_FORMS)

#define DEFINE_EXTENSIONS(shape, size) \
  MEMORY_HANDLER(zero_extend_##shape##_##size, BY_TLB, extend, false, shape, size) \
  MEMORY_HANDLER(sign_extend_##shape##_##size, BY_TLB, extend, true, shape, size)
#define LIST_EXTENSIONS(size) {{zero_extend_RR_##size, zero_extend_RM_##size}, \
                               {sign_extend_RR_##size, sign_extend_RM_##size}}

DEFINE_EXTENSIONS(RR, 1) DEFINE_EXTENSIONS(RR, 2) DEFINE_EXTENSIONS(RR, 4)
DEFINE_EXTENSIONS(RM, 1) DEFINE_EXTENSIONS(RM, 2) DEFINE_EXTENSIONS(RM, 4)
static Handler *const EXTENSIONS[3][2][2] = {LIST_EXTENSIONS(1), LIST_EXTENSIONS(2),
                                             LIST_EXTENSIONS(4)};

HANDLER(nothing, (void)cpu)
HANDLER(load_address_8, REGISTER(0) = plain_address(cpu, in))
HANDLER(load_address_4, REGISTER(0) = (uint32_t)plain_address(cpu, in))
HANDLER(load_offset_address, REGISTER(0) = address_in(cpu, in, RB))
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
  if (shape >= RM && is_on_stack(in) && handlers[shape + RS - RM][column])
    return handlers[shape + RS - RM][column];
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

Handler *x86_fast_handler(const Instruction *in) {
  const unsigned target = in->operands[0];
  const unsigned source = in->operands[1];
  const unsigned size = in->operands[SIZE];
  const ZydisMnemonic mnemonic = x86_mnemonic(in);
  if (x86_has_mode(in, MODE_SHORT_ADDRESS | MODE_THREAD) || in->operands[2] != NOWHERE ||
      (mnemonic == MNEMONIC(IMUL) && source == NOWHERE))
    return NULL;
  if (is_vector(target) || is_vector(source))
    return x86_fast_vector_handler(in);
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
  case MNEMONIC(BT):
    return is_general(target) && size >= 4 ? test_bit : NULL;
  default:
    return x86_fast_control_handler(in);
  }
}

// A comparison and the branch after it, as one handler, which need not read the flags back.
// clang-format off
#define COMPARISONS(X) X(CMP, RR, 4) X(CMP, RR, 8) X(CMP, RI, 1) X(CMP, RI, 2) X(CMP, RI, 4) \
  X(CMP, RI, 8) X(CMP, RB, 8) X(CMP, BR, 4) X(CMP, BR, 8) X(CMP, BI, 1) X(CMP, BI, 4) X(CMP, BI, 8) \
  X(TEST, RR, 1) X(TEST, RR, 4) X(TEST, RR, 8)
#define PLAIN_CONDITIONS(X, ...) X(2, __VA_ARGS__) X(3, __VA_ARGS__) X(4, __VA_ARGS__) \
  X(5, __VA_ARGS__) X(6, __VA_ARGS__) X(7, __VA_ARGS__) X(12, __VA_ARGS__) X(13, __VA_ARGS__) \
  X(14, __VA_ARGS__) X(15, __VA_ARGS__)
#define DEFINE_FUSED(n, name, shape, size) \
  static void name##_##shape##_##size##_branch_##n(Cpu *cpu, const Instruction *in) { \
    if (operate(cpu, in, BY_TLB, MNEMONIC(name), shape, size)) \
      branch(cpu, in + 1, holds(cpu, n)); \
    else \
      name##_##shape##_##size##_slowly(cpu, in); \
  }
#define LIST_FUSED(n, name, shape, size) [n] = name##_##shape##_##size##_branch_##n,
#define DEFINE_FUSIONS(...) PLAIN_CONDITIONS(DEFINE_FUSED, __VA_ARGS__)
#define LIST_FUSIONS(name, shape, size) \
  {name##_##shape##_##size, {PLAIN_CONDITIONS(LIST_FUSED, name, shape, size)}},

COMPARISONS(DEFINE_FUSIONS)
static const struct {
  Handler *alone;
  Handler *fused[16]; // by condition
} FUSIONS[] = {COMPARISONS(LIST_FUSIONS)};
// clang-format on

void x86_fuse(Instruction *instructions, size_t count) {
  if (count < 2 || x86_mnemonic(&instructions[count - 1]) != MNEMONIC(JZ) ||
      instructions[count - 1].flow != FLOW_BRANCH)
    return;
  const unsigned condition = instructions[count - 1].operands[CONDITION];
  Instruction *comparison = &instructions[count - 2];
  for (size_t i = 0; i < COUNT_OF(FUSIONS); i++)
    if (FUSIONS[i].alone == comparison->handler && FUSIONS[i].fused[condition])
      comparison->handler = FUSIONS[i].fused[condition];
}
