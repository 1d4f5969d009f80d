// x86-64 instructions as ops. Zydis decodes; this file says what the common moves, arithmetic and
// branches mean. A vector register is four 64-bit lanes, because compilers copy names through them.
#include "startup/lift.h"

#include <Zydis/Zydis.h>

enum {
  RAX,
  RCX,
  RDX,
  RBX,
  RSP,
  RBP,
  RSI,
  RDI,
  R8,
  R9,
  LANES = 4,
  FOLLOWED_VECTORS = 16
};

const Abi abi_system_v = {.arguments = {RDI, RSI, RDX, RCX, R8, R9},
                          .register_count = 6,
                          .return_address_size = 8,
                          .stack = RSP,
                          .result = RAX,
                          .second_result = RDX,
                          .preserved = 1 << RBX | 1 << RSP | 1 << RBP | 0xf000};

const Abi abi_windows = {.arguments = {RCX, RDX, R8, R9},
                         .register_count = 4,
                         .stack_gap = 32,
                         .return_address_size = 8,
                         .stack = RSP,
                         .result = RAX,
                         .preserved =
                             1 << RBX | 1 << RSP | 1 << RBP | 1 << RSI | 1 << RDI | 0xf000};

typedef ZydisDecodedOperand Operand;

typedef struct Instruction {
  Lifter *lifter;
  ZydisDecodedInstruction decoded;
  Operand operands[ZYDIS_MAX_OPERAND_COUNT];
  unsigned count; // of visible operands, without an AVX-512 mask
} Instruction;

// A memory operand, once the ops that compute it are out.
typedef struct Address {
  Register base;
  int64_t offset;
} Address;

static Register register_of(ZydisRegister name) {
  if (name >= ZYDIS_REGISTER_RAX && name <= ZYDIS_REGISTER_R15)
    return (Register)(name - ZYDIS_REGISTER_RAX);
  const ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
  if (whole >= ZYDIS_REGISTER_RAX && whole <= ZYDIS_REGISTER_R15)
    return (Register)(whole - ZYDIS_REGISTER_RAX);
  if (whole >= ZYDIS_REGISTER_ZMM0 && whole < ZYDIS_REGISTER_ZMM0 + FOLLOWED_VECTORS)
    return (Register)(FIRST_VECTOR + LANES * (whole - ZYDIS_REGISTER_ZMM0));
  return NO_REGISTER;
}

static bool is_memory(const Operand *operand) {
  return operand->type == ZYDIS_OPERAND_TYPE_MEMORY;
}

static bool is_vector(const Operand *operand) {
  return operand->type == ZYDIS_OPERAND_TYPE_REGISTER &&
         register_of(operand->reg.value) >= FIRST_VECTOR;
}

static unsigned size_of(const Operand *operand) {
  return operand->size / 8U;
}

static const Reference *displacement_reference(const Instruction *x) {
  return x->decoded.raw.disp.size >= 32 ? lift_reference(x->lifter, x->decoded.raw.disp.offset)
                                        : NULL;
}

// A relative field counts from the end of the instruction; a relocation, from the field.
static int64_t addend_from_end(const Instruction *x, const Reference *reference) {
  return (int64_t)((uint64_t)reference->addend + x->lifter->at + x->decoded.length -
                   reference->offset);
}

// A program that is not position-independent spells addresses as plain numbers.
static void emit_number_or_address(const Instruction *x, Register to, int64_t number) {
  Object *object = x->lifter->object;
  Place place = {0};
  if (object->kind == OBJECT_PROGRAM && number >= 0x400000 &&
      object_place_of(object, (uint64_t)number, &place))
    emit_symbol_address(x->lifter, to, NO_INDEX, number);
  else
    emit_with_constant(x->lifter, OP_MOVE, to, NO_REGISTER, number, 8);
}

static void emit_rip_address(const Instruction *x, int64_t displacement) {
  Lifter *lifter = x->lifter;
  const Reference *reference = displacement_reference(x);
  if (!reference)
    emit_section_address(lifter, REGISTER_ADDRESS,
                         (int64_t)lifter->at + x->decoded.length + displacement);
  else if (reference->kind == REFERENCE_RELATIVE || reference->kind == REFERENCE_CALL)
    emit_symbol_address(lifter, REGISTER_ADDRESS, reference->symbol, addend_from_end(x, reference));
  else
    emit_forget(lifter, REGISTER_ADDRESS);
}

static void add_scaled(Lifter *lifter, ZydisRegister name, unsigned scale) {
  if (name == ZYDIS_REGISTER_NONE)
    return;
  const Register index = register_of(name);
  if (index >= FIRST_VECTOR)
    emit_forget(lifter, REGISTER_SPARE);
  else
    emit_with_constant(lifter, OP_MULTIPLY, REGISTER_SPARE, index, scale, 8);
  emit(lifter, OP_ADD, REGISTER_ADDRESS, REGISTER_ADDRESS, REGISTER_SPARE, 8);
}

static Address address_of(const Instruction *x, const Operand *operand) {
  Lifter *lifter = x->lifter;
  const ZydisDecodedOperandMem *memory = &operand->mem;
  const Reference *reference = displacement_reference(x);
  if (memory->segment == ZYDIS_REGISTER_FS || memory->segment == ZYDIS_REGISTER_GS) {
    emit_forget(lifter, REGISTER_ADDRESS);
  } else if (memory->base == ZYDIS_REGISTER_RIP) {
    emit_rip_address(x, memory->disp.value);
  } else if (!reference && memory->index == ZYDIS_REGISTER_NONE &&
             register_of(memory->base) < FIRST_VECTOR) {
    return (Address){register_of(memory->base), memory->disp.value};
  } else {
    if (reference)
      emit_symbol_address(lifter, REGISTER_ADDRESS, reference->symbol, reference->addend);
    else
      emit_number_or_address(x, REGISTER_ADDRESS, memory->disp.value);
    add_scaled(lifter, memory->base, 1);
    add_scaled(lifter, memory->index, memory->scale);
  }
  return (Address){REGISTER_ADDRESS, 0};
}

static void read_memory(const Instruction *x, const Operand *operand, unsigned lane, Register to) {
  const Reference *reference = displacement_reference(x);
  if (reference && reference->kind == REFERENCE_SLOT) {
    emit_symbol_address(x->lifter, to, reference->symbol, 0);
    return;
  }
  const Address address = address_of(x, operand);
  emit_with_constant(x->lifter, OP_LOAD, to, address.base, address.offset + 8 * (int64_t)lane,
                     size_of(operand));
}

static void read_immediate(const Instruction *x, const Operand *operand, Register to) {
  const Reference *reference = x->decoded.raw.imm[0].size >= 32
                                   ? lift_reference(x->lifter, x->decoded.raw.imm[0].offset)
                                   : NULL;
  if (!reference)
    emit_number_or_address(x, to, operand->imm.value.s);
  else if (reference->kind == REFERENCE_ABSOLUTE)
    emit_symbol_address(x->lifter, to, reference->symbol, reference->addend);
  else
    emit_forget(x->lifter, to);
}

// The register that holds one lane of an operand: its own, or else `spare`.
static Register read_lane(const Instruction *x, const Operand *operand, unsigned lane,
                          Register spare) {
  if (is_memory(operand)) {
    read_memory(x, operand, lane, spare);
  } else if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
    read_immediate(x, operand, spare);
  } else {
    const ZydisRegister name = operand->reg.value;
    const bool high_byte = name >= ZYDIS_REGISTER_AH && name <= ZYDIS_REGISTER_BH;
    if (register_of(name) != NO_REGISTER && !high_byte && lane < LANES)
      return (Register)(register_of(name) + lane);
    emit_forget(x->lifter, spare);
  }
  return spare;
}

static Register read_operand(const Instruction *x, unsigned index, Register spare) {
  return read_lane(x, &x->operands[index], 0, spare);
}

// Writes one lane of the first operand.
static void write_lane(const Instruction *x, unsigned lane, Register value, unsigned size) {
  const Operand *operand = &x->operands[0];
  if (is_memory(operand)) {
    const Address address = address_of(x, operand);
    emit_store(x->lifter, address.base, address.offset + 8 * (int64_t)lane, value, size);
  } else if (register_of(operand->reg.value) != NO_REGISTER && lane < LANES) {
    emit(x->lifter, OP_MOVE, (Register)(register_of(operand->reg.value) + lane), NO_REGISTER, value,
         size);
  }
}

static void write_result(const Instruction *x, Register value) {
  write_lane(x, 0, value, size_of(&x->operands[0]));
}

static void zero_lanes(const Instruction *x, unsigned first) {
  emit_with_constant(x->lifter, OP_MOVE, REGISTER_LEFT, NO_REGISTER, 0, 8);
  for (unsigned lane = first; lane < LANES; lane++)
    write_lane(x, lane, REGISTER_LEFT, 8);
}

static void forget_results(const Instruction *x) {
  emit_forget(x->lifter, REGISTER_LEFT);
  for (unsigned i = 0; i < x->decoded.operand_count; i++) {
    const Operand *operand = &x->operands[i];
    if (!(operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE))
      continue;
    if (i == 0 && is_memory(operand)) {
      for (unsigned lane = 0; lane < 8 && 8 * lane < size_of(operand); lane++)
        write_lane(x, lane, REGISTER_LEFT, size_of(operand));
    } else if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER) {
      const Register first = register_of(operand->reg.value);
      for (unsigned lane = 0; first != NO_REGISTER && lane < (is_vector(operand) ? LANES : 1);
           lane++)
        emit_forget(x->lifter, (Register)(first + lane));
    }
  }
  if (x->decoded.cpu_flags && x->decoded.cpu_flags->modified)
    emit_unknown_flags(x->lifter);
}

static void lift_vector_move(const Instruction *x) {
  for (unsigned lane = 0; 8 * lane < size_of(&x->operands[0]); lane++)
    write_lane(x, lane, read_lane(x, &x->operands[1], lane, REGISTER_LEFT), 8);
}

// movd, movq, movss, movsd
static void lift_scalar_move(const Instruction *x, unsigned size) {
  write_lane(x, 0, read_operand(x, x->count - 1, REGISTER_LEFT), size);
  if (is_vector(&x->operands[0]))
    zero_lanes(x, 1);
}

// The low lanes of two operands make up the result. `sources` is the index of the first.
static void lift_pair(const Instruction *x, unsigned sources) {
  if (is_memory(&x->operands[0])) { // movhps stores the high lane
    write_lane(x, 0, read_lane(x, &x->operands[1], 1, REGISTER_LEFT), 8);
    return;
  }
  write_lane(x, 1, read_operand(x, sources + 1, REGISTER_RIGHT), 8);
  write_lane(x, 0, read_operand(x, sources, REGISTER_LEFT), 8);
}

// pinsrq and vinsertf128 replace `width` lanes, at the position that their last operand gives.
static void lift_insert(const Instruction *x, unsigned width) {
  const unsigned first = width * (unsigned)(x->operands[x->count - 1].imm.value.u & 1);
  for (unsigned lane = 2 * width; lane-- > 0;) {
    const bool replaced = lane - first < width;
    const Operand *source = &x->operands[x->count - (replaced ? 2 : 3)];
    write_lane(x, lane, read_lane(x, source, replaced ? lane - first : lane, REGISTER_LEFT), 8);
  }
}

static void lift_broadcast(const Instruction *x) {
  const Register value = read_operand(x, 1, REGISTER_LEFT);
  for (unsigned lane = 0; lane < LANES; lane++)
    write_lane(x, lane, value, 8);
}

static bool same_register(const Operand *a, const Operand *b) {
  return a->type == ZYDIS_OPERAND_TYPE_REGISTER && b->type == ZYDIS_OPERAND_TYPE_REGISTER &&
         a->reg.value == b->reg.value;
}

static bool lift_vector(const Instruction *x) {
  switch (x->decoded.mnemonic) {
    // clang-format off
  case ZYDIS_MNEMONIC_MOVUPS: case ZYDIS_MNEMONIC_MOVAPS: case ZYDIS_MNEMONIC_MOVUPD:
  case ZYDIS_MNEMONIC_MOVAPD: case ZYDIS_MNEMONIC_MOVDQU: case ZYDIS_MNEMONIC_MOVDQA:
  case ZYDIS_MNEMONIC_VMOVUPS: case ZYDIS_MNEMONIC_VMOVAPS: case ZYDIS_MNEMONIC_VMOVUPD:
  case ZYDIS_MNEMONIC_VMOVAPD: case ZYDIS_MNEMONIC_VMOVDQU: case ZYDIS_MNEMONIC_VMOVDQA:
  case ZYDIS_MNEMONIC_VMOVDQU8: case ZYDIS_MNEMONIC_VMOVDQU64: case ZYDIS_MNEMONIC_VMOVDQA64:
    lift_vector_move(x); return true;
  case ZYDIS_MNEMONIC_MOVQ: case ZYDIS_MNEMONIC_VMOVQ: case ZYDIS_MNEMONIC_MOVSD:
  case ZYDIS_MNEMONIC_VMOVSD: case ZYDIS_MNEMONIC_MOVLPS: case ZYDIS_MNEMONIC_VMOVLPS:
    lift_scalar_move(x, 8); return true;
  case ZYDIS_MNEMONIC_MOVD: case ZYDIS_MNEMONIC_VMOVD: case ZYDIS_MNEMONIC_MOVSS:
  case ZYDIS_MNEMONIC_VMOVSS:
    lift_scalar_move(x, 4); return true;
  case ZYDIS_MNEMONIC_PUNPCKLQDQ: case ZYDIS_MNEMONIC_VPUNPCKLQDQ: case ZYDIS_MNEMONIC_MOVHPS:
  case ZYDIS_MNEMONIC_VMOVHPS: case ZYDIS_MNEMONIC_MOVLHPS: case ZYDIS_MNEMONIC_VMOVLHPS:
  case ZYDIS_MNEMONIC_UNPCKLPD: case ZYDIS_MNEMONIC_VUNPCKLPD:
    lift_pair(x, x->count - 2); return true;
  case ZYDIS_MNEMONIC_PINSRQ: case ZYDIS_MNEMONIC_VPINSRQ:
    lift_insert(x, 1); return true;
  case ZYDIS_MNEMONIC_VINSERTI128: case ZYDIS_MNEMONIC_VINSERTF128:
    lift_insert(x, 2); return true;
  case ZYDIS_MNEMONIC_MOVDDUP: case ZYDIS_MNEMONIC_VMOVDDUP: case ZYDIS_MNEMONIC_VPBROADCASTQ:
    lift_broadcast(x); return true;
  case ZYDIS_MNEMONIC_PXOR: case ZYDIS_MNEMONIC_VPXOR: case ZYDIS_MNEMONIC_XORPS:
  case ZYDIS_MNEMONIC_VXORPS: case ZYDIS_MNEMONIC_XORPD: case ZYDIS_MNEMONIC_VXORPD:
    // clang-format on
    if (!same_register(&x->operands[x->count - 2], &x->operands[x->count - 1]))
      return false;
    zero_lanes(x, 0);
    return true;
  default:
    return false;
  }
}

static void compare_with_zero(const Instruction *x, Register value) {
  emit_with_constant(x->lifter, OP_COMPARE, NO_REGISTER, value, 0, size_of(&x->operands[0]));
}

// Computes into a temporary, and sets the flags as the instruction does.
static void compute(const Instruction *x, OpCode code) {
  const unsigned size = size_of(&x->operands[0]);
  const Register left = read_operand(x, x->count == 3 ? 1 : 0, REGISTER_LEFT);
  Register right = REGISTER_RIGHT;
  if (x->count == 1) // inc, dec
    emit_with_constant(x->lifter, OP_MOVE, right, NO_REGISTER, 1, 8);
  else
    right = read_operand(x, x->count - 1, REGISTER_RIGHT);
  if (code == OP_SUBTRACT)
    emit(x->lifter, OP_COMPARE, NO_REGISTER, left, right, size);
  emit(x->lifter, code, REGISTER_LEFT, left, right, size);
  if (code != OP_SUBTRACT)
    compare_with_zero(x, REGISTER_LEFT);
}

static void lift_arithmetic(const Instruction *x, OpCode code) {
  compute(x, code);
  write_result(x, REGISTER_LEFT);
}

static void lift_push(const Instruction *x) {
  emit_store(x->lifter, RSP, -8, read_operand(x, 0, REGISTER_LEFT), 8);
  emit_with_constant(x->lifter, OP_ADD, RSP, RSP, -8, 8);
}

static void emit_pop(Lifter *lifter, Register to) {
  emit_with_constant(lifter, OP_LOAD, to, RSP, 0, 8);
  emit_with_constant(lifter, OP_ADD, RSP, RSP, 8, 8);
}

static void lift_exchange(const Instruction *x) {
  Lifter *lifter = x->lifter;
  emit(lifter, OP_MOVE, REGISTER_RIGHT, NO_REGISTER, read_operand(x, 0, REGISTER_RIGHT), 8);
  write_result(x, read_operand(x, 1, REGISTER_LEFT));
  if (x->decoded.mnemonic == ZYDIS_MNEMONIC_CMPXCHG)
    emit_unknown_flags(lifter);
  else if (!is_memory(&x->operands[1]))
    emit(lifter, OP_MOVE, register_of(x->operands[1].reg.value), NO_REGISTER, REGISTER_RIGHT, 8);
}

static bool lift_integer(const Instruction *x) {
  Lifter *lifter = x->lifter;
  const unsigned size = size_of(&x->operands[0]);
  switch (x->decoded.mnemonic) {
  case ZYDIS_MNEMONIC_MOV:
    write_result(x, read_operand(x, 1, REGISTER_LEFT));
    return true;
  case ZYDIS_MNEMONIC_MOVZX:
    write_lane(x, 0, read_operand(x, 1, REGISTER_LEFT), size_of(&x->operands[1]));
    return true;
  case ZYDIS_MNEMONIC_MOVSX:
  case ZYDIS_MNEMONIC_MOVSXD:
    emit(lifter, OP_EXTEND, REGISTER_LEFT, NO_REGISTER, read_operand(x, 1, REGISTER_LEFT),
         size_of(&x->operands[1]));
    write_result(x, REGISTER_LEFT);
    return true;
  case ZYDIS_MNEMONIC_CDQE:
    emit(lifter, OP_EXTEND, RAX, NO_REGISTER, RAX, 4);
    return true;
  case ZYDIS_MNEMONIC_LEA: {
    const Address address = address_of(x, &x->operands[1]);
    emit_with_constant(lifter, OP_ADD, register_of(x->operands[0].reg.value), address.base,
                       address.offset, size);
    return true;
  }
  case ZYDIS_MNEMONIC_PUSH:
    lift_push(x);
    return true;
  case ZYDIS_MNEMONIC_POP:
    emit_pop(lifter, REGISTER_LEFT);
    write_result(x, REGISTER_LEFT);
    return true;
  case ZYDIS_MNEMONIC_LEAVE:
    emit(lifter, OP_MOVE, RSP, NO_REGISTER, RBP, 8);
    emit_pop(lifter, RBP);
    return true;
  case ZYDIS_MNEMONIC_XCHG:
  case ZYDIS_MNEMONIC_CMPXCHG:
    lift_exchange(x);
    return true;
  case ZYDIS_MNEMONIC_CMP:
    emit(lifter, OP_COMPARE, NO_REGISTER, read_operand(x, 0, REGISTER_LEFT),
         read_operand(x, 1, REGISTER_RIGHT), size);
    return true;
  case ZYDIS_MNEMONIC_TEST:
    compute(x, OP_AND);
    return true;
  default:
    return false;
  }
}

static OpCode arithmetic_of(const Instruction *x) {
  switch (x->decoded.mnemonic) {
    // clang-format off
  case ZYDIS_MNEMONIC_ADD: case ZYDIS_MNEMONIC_INC: return OP_ADD;
  case ZYDIS_MNEMONIC_SUB: case ZYDIS_MNEMONIC_DEC: return OP_SUBTRACT;
  case ZYDIS_MNEMONIC_IMUL: return x->count > 1 ? OP_MULTIPLY : OP_FORGET;
  case ZYDIS_MNEMONIC_AND: return OP_AND;
  case ZYDIS_MNEMONIC_OR: return OP_OR;
  case ZYDIS_MNEMONIC_XOR: return OP_XOR;
  case ZYDIS_MNEMONIC_SHL: return OP_SHIFT_LEFT;
  case ZYDIS_MNEMONIC_SHR: return OP_SHIFT_RIGHT;
  case ZYDIS_MNEMONIC_SAR: return OP_SHIFT_SIGNED;
  default: return OP_FORGET;
    // clang-format on
  }
}

// jcc, setcc and cmovcc all carry their condition in the low bits of the opcode.
static Condition condition_of(const Instruction *x) {
  static const Condition conditions[16] = {
      IF_UNKNOWN,   IF_UNKNOWN,  IF_BELOW,       IF_NOT_BELOW,    IF_EQUAL,   IF_UNEQUAL,
      IF_NOT_ABOVE, IF_ABOVE,    IF_NEGATIVE,    IF_NOT_NEGATIVE, IF_UNKNOWN, IF_UNKNOWN,
      IF_LESS,      IF_NOT_LESS, IF_NOT_GREATER, IF_GREATER};
  const bool counts_rcx = (x->decoded.opcode & 0xf0) == 0xe0;
  return counts_rcx ? IF_UNKNOWN : conditions[x->decoded.opcode & 15];
}

static void lift_select(const Instruction *x) {
  Register chosen = REGISTER_LEFT;
  Register other = REGISTER_RIGHT;
  if (x->count == 1) {
    emit_with_constant(x->lifter, OP_MOVE, chosen, NO_REGISTER, 1, 8);
    emit_with_constant(x->lifter, OP_MOVE, other, NO_REGISTER, 0, 8);
  } else {
    chosen = read_operand(x, 1, chosen);
    other = read_operand(x, 0, other);
  }
  emit(x->lifter, OP_SELECT, REGISTER_LEFT, chosen, other, 8)->condition = condition_of(x);
  write_result(x, REGISTER_LEFT);
}

static Destination destination_of(const Instruction *x) {
  const Reference *reference = lift_reference(x->lifter, x->decoded.raw.imm[0].offset);
  if (reference)
    return (Destination){reference->symbol, addend_from_end(x, reference)};
  return (Destination){NO_INDEX,
                       (int64_t)x->lifter->at + x->decoded.length + x->operands[0].imm.value.s};
}

static void lift_transfer(const Instruction *x, OpCode code) {
  const Reference *slot = displacement_reference(x);
  const bool direct = x->operands[0].type == ZYDIS_OPERAND_TYPE_IMMEDIATE;
  if (direct || (slot && slot->kind == REFERENCE_SLOT))
    (code == OP_CALL ? emit_call : emit_jump)(x->lifter, direct ? destination_of(x)
                                                                : (Destination){slot->symbol, 0});
  else
    emit(x->lifter, code, NO_REGISTER, read_operand(x, 0, REGISTER_LEFT), NO_REGISTER, 8);
}

// Of the string instructions, only movs carries names.
static void lift_string(const Instruction *x) {
  Lifter *lifter = x->lifter;
  if ((x->decoded.opcode & 0xfe) != 0xa4) {
    forget_results(x);
    return;
  }
  const bool repeats = x->decoded.attributes & ZYDIS_ATTRIB_HAS_REP;
  emit_with_constant(lifter, repeats ? OP_MULTIPLY : OP_MOVE, REGISTER_LEFT, RCX,
                     size_of(&x->operands[0]), 8);
  emit(lifter, OP_COPY, REGISTER_LEFT, RDI, RSI, 8);
  emit(lifter, OP_ADD, RDI, RDI, REGISTER_LEFT, 8);
  emit(lifter, OP_ADD, RSI, RSI, REGISTER_LEFT, 8);
}

static bool lift_by_category(const Instruction *x) {
  switch (x->decoded.meta.category) {
  case ZYDIS_CATEGORY_CALL:
    lift_transfer(x, OP_CALL);
    return true;
  case ZYDIS_CATEGORY_UNCOND_BR:
    lift_transfer(x, OP_JUMP);
    return true;
  case ZYDIS_CATEGORY_COND_BR:
    emit_branch(x->lifter, condition_of(x), destination_of(x), x->decoded.length);
    return true;
  case ZYDIS_CATEGORY_RET:
    emit(x->lifter, OP_RETURN, NO_REGISTER, NO_REGISTER, NO_REGISTER, 8);
    return true;
  case ZYDIS_CATEGORY_SETCC:
  case ZYDIS_CATEGORY_CMOV:
    lift_select(x);
    return true;
  case ZYDIS_CATEGORY_STRINGOP:
    lift_string(x);
    return true;
  default:
    return false;
  }
}

static bool decode(Instruction *x) {
  const Bytes code = x->lifter->section->bytes;
  const size_t at = (size_t)x->lifter->at;
  ZydisDecoder decoder;
  ZydisDecoderContext context;
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  if (!ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&decoder, &context, code.data + at,
                                                  code.size - at, &x->decoded)))
    return false;
  x->count = x->decoded.operand_count_visible;
  x->operands[0] = (Operand){0};
  if (x->decoded.operand_count &&
      !ZYAN_SUCCESS(ZydisDecoderDecodeOperands(&decoder, &context, &x->decoded, x->operands,
                                               x->decoded.operand_count)))
    return false;
  if (x->count > 2 && x->operands[1].encoding == ZYDIS_OPERAND_ENCODING_MASK) {
    x->count--;
    x->decoded.operand_count--;
    memmove(&x->operands[1], &x->operands[2], (x->decoded.operand_count - 1U) * sizeof(Operand));
  }
  return true;
}

size_t lift_x86(Lifter *lifter) {
  Instruction x;
  x.lifter = lifter;
  if (!decode(&x))
    return 0;
  const ZydisMnemonic mnemonic = x.decoded.mnemonic;
  if (mnemonic == ZYDIS_MNEMONIC_UD2 || mnemonic == ZYDIS_MNEMONIC_INT3 ||
      mnemonic == ZYDIS_MNEMONIC_HLT)
    return 0;
  if (arithmetic_of(&x) != OP_FORGET)
    lift_arithmetic(&x, arithmetic_of(&x));
  else if (!lift_by_category(&x) && !lift_integer(&x) && !lift_vector(&x))
    forget_results(&x);
  return x.decoded.length;
}
