// Any x86-64 instruction, by way of Zydis.
#include "startup/x86.h"

#include <Zydis/Zydis.h>

typedef ZydisDecodedInstruction Decoded;
typedef ZydisDecodedOperand Operand;

static Register register_of(ZydisRegister name) {
  const ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
  if (whole >= ZYDIS_REGISTER_RAX && whole <= ZYDIS_REGISTER_R15)
    return (Register)(whole - ZYDIS_REGISTER_RAX);
  if (whole >= ZYDIS_REGISTER_ZMM0 && whole < ZYDIS_REGISTER_ZMM0 + X86_FOLLOWED_VECTORS)
    return (Register)(FIRST_VECTOR + X86_LANES * (whole - ZYDIS_REGISTER_ZMM0));
  return NO_REGISTER;
}

static Register address_register_of(ZydisRegister name) {
  const Register followed = register_of(name);
  return followed == NO_REGISTER && name != ZYDIS_REGISTER_NONE ? FIRST_VECTOR : followed;
}

static X86Meaning meaning_by_category(const Decoded *decoded) {
  const bool repeats = decoded->attributes & ZYDIS_ATTRIB_HAS_REP;
  switch (decoded->meta.category) {
    // clang-format off
  case ZYDIS_CATEGORY_CALL: return X86_CALL;
  case ZYDIS_CATEGORY_UNCOND_BR: return X86_JUMP;
  case ZYDIS_CATEGORY_COND_BR: return X86_BRANCH;
  case ZYDIS_CATEGORY_RET: return X86_RETURN;
  case ZYDIS_CATEGORY_SETCC: case ZYDIS_CATEGORY_CMOV: return X86_SELECT;
    // clang-format on
  case ZYDIS_CATEGORY_STRINGOP:
    if ((decoded->opcode & 0xfe) == 0xa4)
      return repeats ? X86_REPEATED_COPY : X86_COPY;
    return (decoded->opcode & 0xfe) == 0xaa && repeats ? X86_FILL : X86_OTHER;
  default:
    return X86_OTHER;
  }
}

static bool last_two_are_one_register(const Operand *operands, unsigned count) {
  return operands[count - 1].type == ZYDIS_OPERAND_TYPE_REGISTER &&
         operands[count - 2].reg.value == operands[count - 1].reg.value;
}

static X86Meaning meaning_by_mnemonic(ZydisMnemonic mnemonic, const Operand *operands,
                                      unsigned count) {
  switch (mnemonic) {
    // clang-format off
  case ZYDIS_MNEMONIC_UD2: case ZYDIS_MNEMONIC_INT3: case ZYDIS_MNEMONIC_HLT: return X86_TRAP;
  case ZYDIS_MNEMONIC_MOV: return X86_MOVE;
  case ZYDIS_MNEMONIC_MOVZX: return X86_ZERO_EXTEND;
  case ZYDIS_MNEMONIC_MOVSX: case ZYDIS_MNEMONIC_MOVSXD: return X86_SIGN_EXTEND;
  case ZYDIS_MNEMONIC_CDQE: return X86_EXTEND_EAX;
  case ZYDIS_MNEMONIC_LEA: return X86_LOAD_ADDRESS;
  case ZYDIS_MNEMONIC_PUSH: return X86_PUSH;
  case ZYDIS_MNEMONIC_POP: return X86_POP;
  case ZYDIS_MNEMONIC_LEAVE: return X86_LEAVE;
  case ZYDIS_MNEMONIC_XCHG: return X86_EXCHANGE;
  case ZYDIS_MNEMONIC_CMPXCHG: return X86_COMPARE_EXCHANGE;
  case ZYDIS_MNEMONIC_CMP: return X86_COMPARE;
  case ZYDIS_MNEMONIC_TEST: return X86_TEST;
  case ZYDIS_MNEMONIC_ADD: case ZYDIS_MNEMONIC_INC: return X86_ADD;
  case ZYDIS_MNEMONIC_SUB: case ZYDIS_MNEMONIC_DEC: return X86_SUBTRACT;
  case ZYDIS_MNEMONIC_IMUL: return count > 1 ? X86_MULTIPLY : X86_OTHER;
  case ZYDIS_MNEMONIC_AND: return X86_AND;
  case ZYDIS_MNEMONIC_OR: return X86_OR;
  case ZYDIS_MNEMONIC_XOR: return X86_XOR;
  case ZYDIS_MNEMONIC_SHL: return X86_SHIFT_LEFT;
  case ZYDIS_MNEMONIC_SHR: return X86_SHIFT_RIGHT;
  case ZYDIS_MNEMONIC_SAR: return X86_SHIFT_SIGNED;
  case ZYDIS_MNEMONIC_MOVUPS: case ZYDIS_MNEMONIC_MOVAPS: case ZYDIS_MNEMONIC_MOVUPD:
  case ZYDIS_MNEMONIC_MOVAPD: case ZYDIS_MNEMONIC_MOVDQU: case ZYDIS_MNEMONIC_MOVDQA:
  case ZYDIS_MNEMONIC_VMOVUPS: case ZYDIS_MNEMONIC_VMOVAPS: case ZYDIS_MNEMONIC_VMOVUPD:
  case ZYDIS_MNEMONIC_VMOVAPD: case ZYDIS_MNEMONIC_VMOVDQU: case ZYDIS_MNEMONIC_VMOVDQA:
  case ZYDIS_MNEMONIC_VMOVDQU8: case ZYDIS_MNEMONIC_VMOVDQU64: case ZYDIS_MNEMONIC_VMOVDQA64:
    return X86_MOVE_VECTOR;
  case ZYDIS_MNEMONIC_MOVQ: case ZYDIS_MNEMONIC_VMOVQ: case ZYDIS_MNEMONIC_MOVSD:
  case ZYDIS_MNEMONIC_VMOVSD: case ZYDIS_MNEMONIC_MOVLPS: case ZYDIS_MNEMONIC_VMOVLPS:
    return X86_MOVE_LANE;
  case ZYDIS_MNEMONIC_MOVD: case ZYDIS_MNEMONIC_VMOVD: case ZYDIS_MNEMONIC_MOVSS:
  case ZYDIS_MNEMONIC_VMOVSS:
    return X86_MOVE_HALF_LANE;
  case ZYDIS_MNEMONIC_PUNPCKLQDQ: case ZYDIS_MNEMONIC_VPUNPCKLQDQ: case ZYDIS_MNEMONIC_MOVHPS:
  case ZYDIS_MNEMONIC_VMOVHPS: case ZYDIS_MNEMONIC_MOVLHPS: case ZYDIS_MNEMONIC_VMOVLHPS:
  case ZYDIS_MNEMONIC_UNPCKLPD: case ZYDIS_MNEMONIC_VUNPCKLPD:
    return X86_PAIR_LANES;
  case ZYDIS_MNEMONIC_PINSRQ: case ZYDIS_MNEMONIC_VPINSRQ: return X86_INSERT_LANE;
  case ZYDIS_MNEMONIC_VINSERTI128: case ZYDIS_MNEMONIC_VINSERTF128: return X86_INSERT_TWO_LANES;
  case ZYDIS_MNEMONIC_MOVDDUP: case ZYDIS_MNEMONIC_VMOVDDUP: case ZYDIS_MNEMONIC_VPBROADCASTQ:
    return X86_BROADCAST;
  case ZYDIS_MNEMONIC_PXOR: case ZYDIS_MNEMONIC_VPXOR: case ZYDIS_MNEMONIC_XORPS:
  case ZYDIS_MNEMONIC_VXORPS: case ZYDIS_MNEMONIC_XORPD: case ZYDIS_MNEMONIC_VXORPD:
    return last_two_are_one_register(operands, count) ? X86_CLEAR_VECTOR : X86_OTHER;
  default: return X86_OTHER;
    // clang-format on
  }
}

static void take_address(const ZydisDecodedOperandMem *memory, X86Instruction *x) {
  if (memory->segment == ZYDIS_REGISTER_FS || memory->segment == ZYDIS_REGISTER_GS)
    x->addressing = X86_FROM_THREAD;
  else
    x->addressing = memory->base == ZYDIS_REGISTER_RIP ? X86_FROM_END : X86_FROM_REGISTERS;
  x->base = address_register_of(memory->base);
  x->index = address_register_of(memory->index);
  x->scale = memory->scale;
  x->displacement.value = memory->disp.value;
}

static int64_t immediate_of(const Operand *operand, unsigned size) {
  const uint64_t sign = UINT64_C(1) << (size ? 8 * size - 1 : 63);
  return (int64_t)(((operand->imm.value.u & (2 * sign - 1)) ^ sign) - sign);
}

static X86Operand take_operand(const Operand *operand, X86Instruction *x) {
  X86Operand taken = {.kind = X86_REGISTER,
                      .name = NO_REGISTER,
                      .is_written = operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE,
                      .size = operand->size / 8};
  if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY) {
    taken.kind = X86_MEMORY;
    take_address(&operand->mem, x);
  } else if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
    taken.kind = X86_IMMEDIATE;
    x->immediate.value = immediate_of(operand, x->immediate.size);
  } else if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER) {
    const ZydisRegister name = operand->reg.value;
    taken.name = register_of(name);
    taken.is_high_byte = name >= ZYDIS_REGISTER_AH && name <= ZYDIS_REGISTER_BH;
  }
  return taken;
}

static void drop_mask(Decoded *decoded, Operand *operands) {
  if (decoded->operand_count_visible <= 2 || operands[1].encoding != ZYDIS_OPERAND_ENCODING_MASK)
    return;
  decoded->operand_count_visible--;
  decoded->operand_count--;
  memmove(&operands[1], &operands[2], (decoded->operand_count - 1U) * sizeof(Operand));
}

bool x86_decode_any(Bytes code, X86Instruction *instruction) {
  _Static_assert(ZYDIS_MAX_OPERAND_COUNT <= X86_MOST_OPERANDS, "every operand must fit");
  ZydisDecoder decoder;
  Decoded decoded;
  Operand operands[ZYDIS_MAX_OPERAND_COUNT];
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  if (!ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, code.data, code.size, &decoded, operands)))
    return false;
  drop_mask(&decoded, operands);
  *instruction = (X86Instruction){
      .meaning = meaning_by_category(&decoded),
      .length = decoded.length,
      .opcode = decoded.opcode,
      .count = decoded.operand_count_visible,
      .hidden_count = (uint8_t)(decoded.operand_count - decoded.operand_count_visible),
      .sets_flags = decoded.cpu_flags && decoded.cpu_flags->modified,
      .displacement = {0, decoded.raw.disp.offset, decoded.raw.disp.size / 8},
      .immediate = {0, decoded.raw.imm[0].offset, decoded.raw.imm[0].size / 8}};
  if (instruction->meaning == X86_OTHER && decoded.meta.category != ZYDIS_CATEGORY_STRINGOP)
    instruction->meaning = meaning_by_mnemonic(decoded.mnemonic, operands, instruction->count);
  // Backwards, so that the first address and the first immediate are the ones that stay.
  for (unsigned i = decoded.operand_count; i-- > 0;)
    instruction->operands[i] = take_operand(&operands[i], instruction);
  return true;
}
