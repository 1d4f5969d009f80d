// Any instruction, by Zydis. One that no family interprets still runs if its effect can be bounded:
// what it writes is then unknown.
#include "emulator/x86/apx.h"

#include <Zydis/Zydis.h>
#include <stdio.h>

enum {
  NAME_SIZE = 64,
  FAST_FAIL = 0x29 // the interrupt with which Windows programs abort
};

static const char *describe(const Instruction *in, char text[NAME_SIZE]) {
  snprintf(text, NAME_SIZE, "the instruction %s", ZydisMnemonicGetString(x86_mnemonic(in)));
  return text;
}

static void unsupported(Cpu *cpu, const Instruction *in) {
  char text[NAME_SIZE];
  cpu_unsupported(cpu, describe(in, text));
}

static void unknown_result(Cpu *cpu, const Instruction *in) {
  char text[NAME_SIZE];
  cpu_unknown_result(cpu, describe(in, text));
}

static void unknown_store(Cpu *cpu, const Instruction *in) {
  static const Vector nothing = {{0}};
  unknown_result(cpu, in);
  cpu_write(cpu, x86_address(cpu, in), &nothing, in->operands[SIZE]);
}

Location x86_location_of(ZydisRegister name) {
  if ((unsigned)name >= FIRST_APX_NAME)
    return (Location)(R16 + (unsigned)name - FIRST_APX_NAME);
  const unsigned id = (uint8_t)ZydisRegisterGetId(name);
  switch (ZydisRegisterGetClass(name)) {
  case ZYDIS_REGCLASS_GPR8: // al to bl, ah to bh, spl and up
    return (Location)(id < 4 ? id : id < 8 ? FIRST_HIGH_BYTE + id - 4 : id - 4);
  case ZYDIS_REGCLASS_GPR16:
  case ZYDIS_REGCLASS_GPR32:
  case ZYDIS_REGCLASS_GPR64:
    return id <= R15 ? (Location)id : OTHER_REGISTER;
  case ZYDIS_REGCLASS_XMM:
  case ZYDIS_REGCLASS_YMM:
  case ZYDIS_REGCLASS_ZMM:
    return (Location)(FIRST_VECTOR + id);
  case ZYDIS_REGCLASS_MASK:
    return (Location)(FIRST_MASK + id);
  case ZYDIS_REGCLASS_X87:
    return (Location)(FIRST_X87 + id);
  default:
    return OTHER_REGISTER;
  }
}

// clang-format off
static ZydisMnemonic shared_mnemonic(const ZydisDecodedInstruction *z) {
  static const ZydisMnemonic STRINGS[] = {MNEMONIC(MOVSB), MNEMONIC(CMPSB), MNEMONIC(INVALID),
                                          MNEMONIC(STOSB), MNEMONIC(LODSB), MNEMONIC(SCASB)};
  const bool is_escaped = z->opcode_map != ZYDIS_OPCODE_MAP_DEFAULT;
  switch (z->meta.category) {
  case ZYDIS_CATEGORY_COND_BR:
    return z->opcode >> 4 == (is_escaped ? 8 : 7) ? MNEMONIC(JZ) : z->mnemonic;
  case ZYDIS_CATEGORY_SETCC: return MNEMONIC(SETZ);
  case ZYDIS_CATEGORY_CMOV: return MNEMONIC(CMOVZ);
  case ZYDIS_CATEGORY_STRINGOP: return STRINGS[(z->opcode - 0xa4U) / 2 % COUNT_OF(STRINGS)];
  case ZYDIS_CATEGORY_PREFETCH: return MNEMONIC(NOP);
  default: break;
  }
  switch (z->mnemonic) {
  case MNEMONIC(ENDBR64): case MNEMONIC(ENDBR32): case MNEMONIC(PAUSE): case MNEMONIC(LFENCE):
  case MNEMONIC(SFENCE): case MNEMONIC(MFENCE): case MNEMONIC(CLFLUSH): case MNEMONIC(CLFLUSHOPT):
  case MNEMONIC(CLWB): case MNEMONIC(CLDEMOTE): case MNEMONIC(SERIALIZE): case MNEMONIC(FWAIT):
  case MNEMONIC(FNOP): case MNEMONIC(FNCLEX):
  case MNEMONIC(RDSSPQ): case MNEMONIC(RDSSPD): // as without a shadow stack
    return MNEMONIC(NOP);
  case MNEMONIC(UD0): case MNEMONIC(UD1): case MNEMONIC(INT3): case MNEMONIC(INT1):
  case MNEMONIC(HLT):
    return MNEMONIC(UD2);
  case MNEMONIC(INT): return z->raw.imm[0].value.u == FAST_FAIL ? MNEMONIC(UD2) : z->mnemonic;
  default: return z->mnemonic;
  }
}
// clang-format on

static bool is_thread_segment(ZydisRegister segment) {
  return segment == ZYDIS_REGISTER_FS || segment == ZYDIS_REGISTER_GS;
}

static void set_address(Instruction *in, const ZydisDecodedInstruction *z,
                        const ZydisDecodedOperandMem *memory, Address after) {
  in->displacement = memory->disp.value;
  if (memory->base == ZYDIS_REGISTER_RIP || memory->base == ZYDIS_REGISTER_EIP)
    in->displacement = (int64_t)(after + (uint64_t)in->displacement);
  else if (memory->base != ZYDIS_REGISTER_NONE)
    in->operands[BASE] = (uint8_t)x86_location_of(memory->base);
  if (memory->index != ZYDIS_REGISTER_NONE) {
    in->operands[INDEX] = (uint8_t)x86_location_of(memory->index);
    in->operands[SCALE] = memory->scale;
  }
  if (z->address_width == 32)
    in->operands[MODE] |= MODE_SHORT_ADDRESS;
  if (is_thread_segment(memory->segment) && memory->type != ZYDIS_MEMOP_TYPE_AGEN)
    x86_add_thread_base(in);
}

static void set_immediate(Instruction *in, const ZydisDecodedInstruction *z,
                          const ZydisDecodedOperandImm *immediate, Address after) {
  const unsigned size = z->raw.imm[0].size ? z->raw.imm[0].size / 8 : 8;
  in->immediate = sign_extended(immediate->value.u, size);
  if (immediate->is_relative)
    in->immediate = (int64_t)truncated(after + (uint64_t)in->immediate, x86_word(in));
}

static unsigned size_of(const ZydisDecodedInstruction *z, const ZydisDecodedOperand *operand) {
  if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER)
    return (unsigned)operand->reg.value >= FIRST_APX_NAME
               ? operand->size / 8U
               : ZydisRegisterGetWidth(z->machine_mode, operand->reg.value) / 8U;
  const bool is_sizeless =
      operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE || operand->mem.type == ZYDIS_MEMOP_TYPE_AGEN;
  return (is_sizeless ? z->operand_width : operand->size) / 8U;
}

// False if the operands do not fit an Instruction.
static bool set_operands(Instruction *in, const Decoded *decoded, Address after) {
  const ZydisDecodedInstruction *z = &decoded->instruction;
  unsigned count = 0;
  bool has_source_in_memory = false;
  for (unsigned i = 0; i < z->operand_count_visible; i++) {
    const ZydisDecodedOperand *operand = &decoded->operands[i];
    Location location = OTHER_REGISTER;
    if (operand->encoding == ZYDIS_OPERAND_ENCODING_MASK)
      continue;
    if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER) {
      location = x86_location_of(operand->reg.value);
    } else if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY) {
      location = IN_MEMORY;
      set_address(in, z, &operand->mem, after);
    } else if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
      location = IMMEDIATE;
      set_immediate(in, z, &operand->imm, after);
    }
    if (location == OTHER_REGISTER || count == LOCATION_COUNT)
      return false;
    if (count == 0 || (location != IMMEDIATE && !has_source_in_memory))
      in->operands[count ? SOURCE_SIZE : SIZE] = (uint8_t)size_of(z, operand);
    has_source_in_memory |= count && location == IN_MEMORY;
    in->operands[count++] = (uint8_t)location;
  }
  return true;
}

static void set_string_mode(Instruction *in, const ZydisDecodedInstruction *z) {
  if (z->attributes & (ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE))
    in->operands[MODE] |= MODE_REPEAT;
  if (z->attributes & ZYDIS_ATTRIB_HAS_REPNE)
    in->operands[MODE] |= MODE_WHILE_UNEQUAL;
  if (z->attributes & (ZYDIS_ATTRIB_HAS_SEGMENT_FS | ZYDIS_ATTRIB_HAS_SEGMENT_GS))
    in->operands[MODE] |= MODE_THREAD;
}

static void set_vector_mode(Instruction *in, const ZydisDecodedInstruction *z) {
  const ZydisDecodedInstructionAvx *avx = &z->avx;
  in->operands[MODE] |= MODE_VEX;
  in->operands[LENGTH] = (uint8_t)(avx->vector_length / 8);
  if (z->encoding != ZYDIS_INSTRUCTION_ENCODING_EVEX)
    return;
  in->operands[MASK] = z->raw.evex.aaa;
  if (z->raw.evex.z)
    in->operands[MODE] |= MODE_ZEROING;
  if (avx->broadcast.mode != ZYDIS_BROADCAST_MODE_INVALID && !avx->broadcast.is_static)
    in->operands[MODE] |= MODE_BROADCAST;
}

static Flow flow_of(const ZydisDecodedInstruction *z) {
  switch (z->meta.category) {
  case ZYDIS_CATEGORY_CALL:
    return FLOW_CALL;
  case ZYDIS_CATEGORY_RET:
    return FLOW_RETURN;
  case ZYDIS_CATEGORY_COND_BR:
    return FLOW_BRANCH;
  case ZYDIS_CATEGORY_UNCOND_BR:
    return FLOW_JUMP;
  default:
    return FLOW_NEXT;
  }
}

// Far and 16-bit branches, 16-bit addresses and frames, and a rounding mode in the instruction.
static bool is_exotic(const ZydisDecodedInstruction *z) {
  const bool is_narrow =
      z->operand_width == 16 && (flow_of(z) != FLOW_NEXT || z->mnemonic == MNEMONIC(LEAVE));
  return is_narrow || z->address_width == 16 || z->meta.branch_type == ZYDIS_BRANCH_TYPE_FAR ||
         z->avx.rounding.mode != ZYDIS_ROUNDING_MODE_INVALID;
}

static bool is_tracked(const ZydisDecodedOperand *operand) {
  const ZydisRegister name = operand->reg.value;
  const ZydisRegisterClass class = ZydisRegisterGetClass(name);
  return (x86_location_of(name) != OTHER_REGISTER && x86_location_of(name) != RSP) ||
         class == ZYDIS_REGCLASS_FLAGS || class == ZYDIS_REGCLASS_MMX ||
         name == ZYDIS_REGISTER_X87STATUS;
}

// The effect is bounded if all that is written is registers that Dataflow has a bit for, and a
// first operand in memory. An instruction that seems to write nothing has some other purpose.
static Handler *stand_in(const Decoded *decoded, const Instruction *in) {
  const ZydisDecodedInstruction *z = &decoded->instruction;
  Handler *handler = unsupported;
  if (in->flow != FLOW_NEXT || (z->attributes & ZYDIS_ATTRIB_IS_PRIVILEGED) ||
      z->address_width == 16)
    return unsupported;
  for (unsigned i = z->operand_count; i-- > 0;) {
    const ZydisDecodedOperand *operand = &decoded->operands[i];
    if (!(operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE))
      continue;
    if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER && is_tracked(operand))
      handler = unknown_result;
    else if (i == 0 && in->operands[0] == IN_MEMORY && operand->mem.type == ZYDIS_MEMOP_TYPE_MEM &&
             operand->size <= 8 * VECTOR_SIZE && !in->operands[MASK])
      handler = unknown_store;
    else
      return unsupported;
  }
  return handler;
}

// Position-independent i386 code finds its own address by a call to the next instruction.
static bool is_call_to_next(const ZydisDecodedInstruction *z) {
  return z->stack_width == 32 && z->mnemonic == MNEMONIC(CALL) && z->raw.imm[0].is_relative &&
         z->raw.imm[0].value.u == 0;
}

static void translate(const Decoded *decoded, Address pc, Instruction *in) {
  const ZydisDecodedInstruction *z = &decoded->instruction;
  const ZydisMnemonic mnemonic = is_call_to_next(z) ? MNEMONIC(PUSH) : shared_mnemonic(z);
  const bool is_bare = mnemonic == MNEMONIC(NOP) || mnemonic == MNEMONIC(UD2);
  x86_begin(in, mnemonic, is_bare ? 0 : z->operand_width / 8U);
  in->length = z->length;
  in->flow = (uint8_t)(mnemonic == MNEMONIC(UD2) ? FLOW_JUMP
                       : is_call_to_next(z)      ? FLOW_NEXT
                                                 : flow_of(z));
  in->immediate = in->displacement = 0;
  in->operands[MODE] = z->stack_width == 32 ? MODE_32_BIT : 0;
  if (mnemonic == MNEMONIC(JZ) || mnemonic == MNEMONIC(SETZ) || mnemonic == MNEMONIC(CMOVZ))
    in->operands[CONDITION] = z->opcode & 15;
  if (z->encoding == ZYDIS_INSTRUCTION_ENCODING_VEX ||
      z->encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX)
    set_vector_mode(in, z);
  const bool is_string = z->meta.category == ZYDIS_CATEGORY_STRINGOP;
  if (is_string)
    set_string_mode(in, z);
  const bool counts =
      is_string || (z->meta.category == ZYDIS_CATEGORY_COND_BR && mnemonic != MNEMONIC(JZ));
  if (counts && z->address_width == 32)
    in->operands[MODE] |= MODE_SHORT_ADDRESS;
  const bool fits = is_bare || (set_operands(in, decoded, pc + z->length) && !is_exotic(z));
  in->handler = fits ? x86_handler(in) : NULL;
  if (!in->handler)
    in->handler = stand_in(decoded, in);
  if (in->handler == unsupported)
    in->flow = FLOW_JUMP;
}

// APX has taken over bits that meant something else on the Xeon Phi.
bool x86_ask_zydis(Bytes code, bool is_32_bit, Decoded *decoded) {
  ZydisDecoder zydis;
  ZydisDecoderInit(&zydis,
                   is_32_bit ? ZYDIS_MACHINE_MODE_LONG_COMPAT_32 : ZYDIS_MACHINE_MODE_LONG_64,
                   is_32_bit ? ZYDIS_STACK_WIDTH_32 : ZYDIS_STACK_WIDTH_64);
  ZydisDecoderEnableMode(&zydis, ZYDIS_DECODER_MODE_MPX, ZYAN_FALSE);
  return ZYAN_SUCCESS(ZydisDecoderDecodeFull(&zydis, code.data, code.size, &decoded->instruction,
                                             decoded->operands)) &&
         decoded->instruction.encoding != ZYDIS_INSTRUCTION_ENCODING_MVEX;
}

bool x86_decode_fully(const Decoder *decoder, bool is_32_bit, Instruction *in) {
  Decoded decoded;
  Apx apx = {0};
  if (!x86_ask_zydis(decoder->code, is_32_bit, &decoded) &&
      (is_32_bit || !apx_decode(decoder->code, &decoded, &apx)))
    return false;
  translate(&decoded, decoder->pc, in);
  Dataflow unwanted = {0};
  if (decoder->dataflow)
    *decoder->dataflow = x86_dataflow(&decoded, in);
  return !apx.is_promoted ||
         (in->handler == x86_handler(in) &&
          apx_promote(&apx, in, decoder->dataflow ? decoder->dataflow : &unwanted));
}
