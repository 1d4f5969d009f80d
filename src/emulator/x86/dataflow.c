// Which registers an instruction reads and writes. Zydis lists them all; this leaves out those on
// which the result does not depend, since they often hold what an unknown function left behind.
#include "emulator/x86/decode.h"
#include "emulator/x86/flags.h"

#include <Zydis/Zydis.h>

static RegisterSet bit_of(ZydisRegister name) {
  const unsigned location = x86_location_of(name);
  if (is_general(location))
    return REGISTER_BIT(location);
  if (location < FIRST_HIGH_BYTE)
    return MASKS_BIT;
  if (location < FIRST_X87)
    return REGISTER_BIT(location % 4);
  const unsigned vector = location - FIRST_VECTOR;
  if (is_vector(location))
    return VECTOR_BIT(vector < FIRST_SHARED_VECTOR ? vector : FIRST_SHARED_VECTOR);
  const bool is_x87 = location < FIRST_VECTOR || name == ZYDIS_REGISTER_X87STATUS ||
                      ZydisRegisterGetClass(name) == ZYDIS_REGCLASS_MMX;
  return is_x87 ? X87_BIT : 0;
}

// clang-format off
// As in `xor eax, eax`, `pcmpeqd xmm0, xmm0` and `or eax, -1`.
static bool ignores_operands(const Instruction *in) {
  const unsigned count = x86_operand_count(in);
  if (count < 2 || ((in->operands[MODE] & MODE_VEX) && in->operands[MASK]))
    return false;
  const bool has_immediate = in->operands[count - 1] == IMMEDIATE;
  switch (x86_mnemonic(in)) {
  case MNEMONIC(XOR): case MNEMONIC(SUB): case MNEMONIC(SBB): case SSE_OR_AVX(PXOR): case SSE_OR_AVX(XORPS):
  case SSE_OR_AVX(XORPD): case MNEMONIC(VPXORD): case MNEMONIC(VPXORQ): case SSE_OR_AVX(PCMPEQB):
  case SSE_OR_AVX(PCMPEQW): case SSE_OR_AVX(PCMPEQD): case SSE_OR_AVX(PCMPEQQ): case MNEMONIC(KXORW):
  case MNEMONIC(KXNORB): case MNEMONIC(KXNORW): case MNEMONIC(KXNORD): case MNEMONIC(KXNORQ):
    return in->operands[count - 1] == in->operands[count - 2];
  case MNEMONIC(AND): return has_immediate && in->immediate == 0;
  case MNEMONIC(OR): case MNEMONIC(VPTERNLOGD): case MNEMONIC(VPTERNLOGQ):
    return has_immediate && in->immediate == -1;
  default: return false;
  }
}

typedef enum Rest {
  REST_AS_LISTED,
  REST_MATTERS, // a vector is put together in steps
  REST_IS_IDLE  // a scalar result is merged into a register whose other elements nobody wants
} Rest;

static Rest rest_of(const Instruction *in) {
  switch (x86_mnemonic(in)) {
  case MNEMONIC(MOVHPS): case MNEMONIC(MOVHPD): case MNEMONIC(MOVLPS): case MNEMONIC(MOVLPD):
  case MNEMONIC(MOVLHPS): case MNEMONIC(PINSRB): case MNEMONIC(PINSRW): case MNEMONIC(PINSRD):
  case MNEMONIC(PINSRQ): case MNEMONIC(INSERTPS):
    return REST_MATTERS;
  case MNEMONIC(MOVSS): case MNEMONIC(MOVSD):
    return is_vector(in->operands[1]) ? REST_MATTERS : REST_AS_LISTED;
  case SSE_OR_AVX(CVTSI2SS): case SSE_OR_AVX(CVTSI2SD): case SSE_OR_AVX(CVTSS2SD): case SSE_OR_AVX(CVTSD2SS):
  case SSE_OR_AVX(SQRTSS): case SSE_OR_AVX(SQRTSD): case SSE_OR_AVX(ROUNDSS): case SSE_OR_AVX(ROUNDSD):
  case MNEMONIC(VCVTUSI2SS): case MNEMONIC(VCVTUSI2SD):
    return REST_IS_IDLE;
  default:
    return in->operands[0] - (unsigned)FIRST_HIGH_BYTE < 4 ? REST_MATTERS : REST_AS_LISTED;
  }
}
// clang-format on

// The stack pointer of a push, and the pointers and the count of a string instruction.
static bool is_stepped(const ZydisDecodedInstruction *z, const ZydisDecodedOperand *operand) {
  const Location location = x86_location_of(operand->reg.value);
  return operand->visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN &&
         (location == RSP || (z->meta.category == ZYDIS_CATEGORY_STRINGOP && location != RAX));
}

static bool is_read(const Instruction *in, const ZydisDecodedOperand *operand, unsigned position) {
  const Rest rest = rest_of(in);
  if (ignores_operands(in) || (rest == REST_IS_IDLE && position == x86_has_mode(in, MODE_VEX)))
    return false;
  if (x86_mnemonic(in) == MNEMONIC(CPUID)) // most leaves ignore ecx, so callers do not set it
    return position == 0;
  return (rest == REST_MATTERS && position == 0) ||
         (operand->actions & (ZYDIS_OPERAND_ACTION_MASK_READ | ZYDIS_OPERAND_ACTION_CONDWRITE));
}

// A write to one register must not make those known that share its bit. For a push onto the x87
// stack the handler sees to that, as the stack may be empty.
static void settle_shared_bits(const Instruction *in, Dataflow *flow) {
  const ZydisMnemonic mnemonic = x86_mnemonic(in);
  flow->reads |= flow->writes & (VECTOR_BIT(FIRST_SHARED_VECTOR) | MASKS_BIT | X87_BIT);
  if (mnemonic == MNEMONIC(FNSTCW) || mnemonic == MNEMONIC(FLDCW))
    flow->writes &= ~X87_BIT;
  if (mnemonic == MNEMONIC(FNSTCW) || mnemonic == MNEMONIC(FLDCW) || x86_pushes_real(in))
    flow->reads &= ~X87_BIT;
}

Dataflow x86_dataflow(const Decoded *decoded, const Instruction *in) {
  const ZydisDecodedInstruction *z = &decoded->instruction;
  Dataflow flow = {0};
  if (x86_mnemonic(in) == MNEMONIC(NOP) || x86_mnemonic(in) == MNEMONIC(UD2))
    return flow;
  unsigned position = 0;
  for (unsigned i = 0; i < z->operand_count; i++) {
    const ZydisDecodedOperand *operand = &decoded->operands[i];
    if (operand->encoding == ZYDIS_OPERAND_ENCODING_MASK) {
      flow.reads |= in->operands[MASK] ? bit_of(operand->reg.value) : 0;
      continue;
    }
    if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY) {
      const RegisterSet parts = bit_of(operand->mem.base) | bit_of(operand->mem.index);
      *(operand->mem.type == ZYDIS_MEMOP_TYPE_AGEN ? &flow.reads : &flow.addresses) |= parts;
    } else if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER && is_stepped(z, operand)) {
      flow.addresses |= bit_of(operand->reg.value);
    } else if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER) {
      flow.reads |= is_read(in, operand, position) ? bit_of(operand->reg.value) : 0;
      if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
        flow.writes |= bit_of(operand->reg.value);
    }
    position++;
  }
  const ZydisAccessedFlags *flags = z->cpu_flags;
  if (flags->tested & ARITHMETIC_FLAGS)
    flow.reads |= FLAGS_BIT;
  if ((flags->modified | flags->set_0 | flags->set_1 | flags->undefined) & ARITHMETIC_FLAGS)
    flow.writes |= FLAGS_BIT;
  // How far a repeated comparison steps depends on what it loads.
  if (x86_has_mode(in, MODE_REPEAT) && (flow.writes & FLAGS_BIT)) {
    flow.writes |= flow.addresses;
    flow.reads &= ~FLAGS_BIT;
  }
  settle_shared_bits(in, &flow);
  return flow;
}
