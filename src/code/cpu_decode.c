// Zydis, set up to decode as an old CPU would: tzcnt, endbr64, rdssp and the like were given
// encodings that older processors run as something harmless, so they need nothing.
#include "code/cpu_decode.h"

#include <Zydis/Zydis.h>

struct CpuDecoder {
  ZydisDecoder wide;
  ZydisDecoder narrow;
  FeatureSet needs[ZYDIS_ISA_SET_MAX_VALUE + 1];
};

// The sets whose name is not that of a feature. Going by name keeps this right for a Zydis that
// has more sets.
static const struct {
  const char *set;
  Feature features[2];
} IRREGULAR_SETS[] = {{"ADOX_ADCX", {FEATURE_ADX}},
                      {"AMD3DNOW", {FEATURE_3DNOW}},
                      {"AVX2GATHER", {FEATURE_AVX2}},
                      {"AVX512_GFNI", {FEATURE_GFNI, FEATURE_AVX512F}},
                      {"AVX512_VAES", {FEATURE_VAES, FEATURE_AVX512F}},
                      {"AVX512_VPCLMULQDQ", {FEATURE_VPCLMULQDQ, FEATURE_AVX512F}},
                      {"AVXAES", {FEATURE_AES, FEATURE_AVX}},
                      {"AVX_GFNI", {FEATURE_GFNI, FEATURE_AVX}},
                      {"CLFLUSHOPT", {NO_FEATURE}}, // runs as clflush
                      {"FCMOV", {FEATURE_CMOV}},
                      {"FXSAVE", {FEATURE_FXSR}},
                      {"KEYLOCKER", {FEATURE_KL}},
                      {"KEYLOCKER_WIDE", {FEATURE_WIDEKL}},
                      {"MONITORX", {FEATURE_MWAITX}},
                      {"MOVDIR", {FEATURE_MOVDIRI}},
                      {"PENTIUMMMX", {FEATURE_MMX}},
                      {"PREFETCHWT1", {NO_FEATURE}}, // runs as nop
                      {"SSE2MMX", {FEATURE_SSE2}},
                      {"SSE3X87", {FEATURE_SSE3}},
                      {"SSE4", {FEATURE_SSE4_1}},
                      {"SSEMXCSR", {FEATURE_SSE}},
                      {"SSSE3MMX", {FEATURE_SSSE3}}};

static FeatureSet needs_of_set(const FeatureNames *names, const char *set) {
  static const char *const WIDTHS[] = {"_128", "_256", "_512", "_128N", "_KOP", "_SCALAR", NULL};
  const char *suffix = strrchr(set, '_');
  const bool has_width = suffix && str_is_any(suffix, WIDTHS);
  const size_t length = has_width ? (size_t)(suffix - set) : strlen(set);
  const bool short_vector = str_equal(suffix, "_128") || str_equal(suffix, "_256");
  const FeatureSet width = features_of(short_vector ? FEATURE_AVX512VL : NO_FEATURE);
  for (size_t i = 0; i < COUNT_OF(IRREGULAR_SETS); i++)
    if (strlen(IRREGULAR_SETS[i].set) == length && !strncmp(IRREGULAR_SETS[i].set, set, length))
      return features_with(features_with(width, IRREGULAR_SETS[i].features[0]),
                           IRREGULAR_SETS[i].features[1]);
  return features_with(width, feature_named(names, set, length));
}

static void configure(ZydisDecoder *decoder, ZydisMachineMode mode, ZydisStackWidth width) {
  static const ZydisDecoderMode HARMLESS[] = {
      ZYDIS_DECODER_MODE_MPX,      ZYDIS_DECODER_MODE_CET,      ZYDIS_DECODER_MODE_TZCNT,
      ZYDIS_DECODER_MODE_WBNOINVD, ZYDIS_DECODER_MODE_CLDEMOTE, ZYDIS_DECODER_MODE_KNC};
  ZydisDecoderInit(decoder, mode, width);
  ZydisDecoderEnableMode(decoder, ZYDIS_DECODER_MODE_MINIMAL, ZYAN_TRUE);
  for (size_t i = 0; i < COUNT_OF(HARMLESS); i++)
    ZydisDecoderEnableMode(decoder, HARMLESS[i], ZYAN_FALSE);
}

const CpuDecoder *cpu_decoder_create(Arena *arena) {
  CpuDecoder *decoder = ARENA_NEW(arena, CpuDecoder);
  configure(&decoder->wide, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  configure(&decoder->narrow, ZYDIS_MACHINE_MODE_LEGACY_32, ZYDIS_STACK_WIDTH_32);
  const FeatureNames names = feature_names_create(arena);
  for (ZydisISASet set = 0; set <= ZYDIS_ISA_SET_MAX_VALUE; set++)
    decoder->needs[set] = needs_of_set(&names, ZydisISASetGetString(set));
  return decoder;
}

bool cpu_decodes(const Object *object) {
  return object->machine == MACHINE_X86_64 || object->machine == MACHINE_X86;
}

static FeatureSet needs_of(const CpuDecoder *decoder, const ZydisDecodedInstruction *decoded) {
  const FeatureSet needs = decoder->needs[decoded->meta.isa_set];
  if (decoded->mnemonic == ZYDIS_MNEMONIC_MOVDIR64B)
    return features_of(FEATURE_MOVDIR64B);
  const bool wide = decoded->machine_mode == ZYDIS_MACHINE_MODE_LONG_64;
  if (decoded->mnemonic == ZYDIS_MNEMONIC_LZCNT ||
      (decoded->meta.isa_set == ZYDIS_ISA_SET_LAHF && !wide))
    return (FeatureSet){{0}};
  return decoded->mnemonic == ZYDIS_MNEMONIC_VPCLMULQDQ ? features_with(needs, FEATURE_PCLMUL)
                                                        : needs;
}

static CpuFlow flow_of(const ZydisDecodedInstruction *decoded) {
  switch (decoded->mnemonic) {
  case ZYDIS_MNEMONIC_CALL:
    return CPU_FLOW_CALL;
  case ZYDIS_MNEMONIC_JMP:
    return CPU_FLOW_JUMP;
  case ZYDIS_MNEMONIC_RET:
    return CPU_FLOW_RETURN;
  case ZYDIS_MNEMONIC_UD0:
  case ZYDIS_MNEMONIC_UD1:
  case ZYDIS_MNEMONIC_UD2:
  case ZYDIS_MNEMONIC_HLT:
  case ZYDIS_MNEMONIC_INT3:
    return CPU_FLOW_TRAP;
  default:
    return decoded->raw.imm[0].is_relative ? CPU_FLOW_BRANCH : CPU_FLOW_NEXT;
  }
}

static void read_operand(const ZydisDecodedInstruction *decoded, CpuInstruction *instruction) {
  enum {
    RM_RIP_RELATIVE = 5,
    REGISTER_DI = 7,
    OPCODE_MOV_TO_DI = 0xbf
  };
  const ZydisDecodedInstructionRaw *raw = &decoded->raw;
  if (decoded->machine_mode == ZYDIS_MACHINE_MODE_LONG_64 && raw->disp.size == 32 &&
      raw->modrm.mod == 0 && raw->modrm.rm == RM_RIP_RELATIVE) {
    instruction->operand = CPU_OPERAND_MEMORY;
    instruction->value = raw->disp.value;
    instruction->field = raw->disp.offset;
    instruction->loads_rdi =
        decoded->mnemonic == ZYDIS_MNEMONIC_LEA && raw->modrm.reg == REGISTER_DI;
  } else if (raw->imm[0].size) {
    instruction->operand = raw->imm[0].is_relative ? CPU_OPERAND_RELATIVE : CPU_OPERAND_CONSTANT;
    instruction->value = raw->imm[0].value.s;
    instruction->field = raw->imm[0].offset;
    instruction->loads_rdi = decoded->mnemonic == ZYDIS_MNEMONIC_MOV &&
                             (decoded->opcode == OPCODE_MOV_TO_DI ||
                              (raw->modrm.mod == 3 && raw->modrm.rm == REGISTER_DI));
  }
}

bool cpu_decode(const CpuDecoder *decoder, Target at, CpuInstruction *instruction) {
  const Section *section = target_section(at);
  if (!section || section->kind != SECTION_CODE || at.place.offset >= section->bytes.size ||
      !cpu_decodes(at.object))
    return false;
  ZydisDecodedInstruction decoded;
  const ZydisDecoder *zydis = at.object->machine == MACHINE_X86 ? &decoder->narrow : &decoder->wide;
  if (!ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(zydis, NULL,
                                                  section->bytes.data + at.place.offset,
                                                  section->bytes.size - at.place.offset, &decoded)))
    return false;
  *instruction = (CpuInstruction){.mnemonic = ZydisMnemonicGetString(decoded.mnemonic),
                                  .needs = needs_of(decoder, &decoded),
                                  .flow = flow_of(&decoded),
                                  .length = decoded.length,
                                  .if_equal = decoded.mnemonic == ZYDIS_MNEMONIC_JZ,
                                  .if_unequal = decoded.mnemonic == ZYDIS_MNEMONIC_JNZ,
                                  .is_cpuid = decoded.mnemonic == ZYDIS_MNEMONIC_CPUID,
                                  .is_lzcnt = decoded.mnemonic == ZYDIS_MNEMONIC_LZCNT};
  read_operand(&decoded, instruction);
  return true;
}

static const Reference *operand_reference(Target at, const CpuInstruction *instruction) {
  if (at.object->kind != OBJECT_RELOCATABLE || instruction->operand == CPU_OPERAND_NONE)
    return NULL;
  const Place field = {at.place.section, at.place.offset + instruction->field};
  return object_reference_at(at.object, field);
}

Target cpu_operand_target(Scope *scope, Target at, const CpuInstruction *instruction) {
  const Reference *reference = operand_reference(at, instruction);
  if (reference) {
    // The relocation measures from its field, and the CPU from the instruction's end.
    Reference adjusted = *reference;
    adjusted.addend =
        (int64_t)((uint64_t)adjusted.addend + instruction->length - instruction->field);
    return scope_follow(scope, at.object, &adjusted);
  }
  const Section *section = target_section(at);
  const uint64_t offset = at.place.offset + instruction->length + (uint64_t)instruction->value;
  const bool absolute = instruction->operand == CPU_OPERAND_CONSTANT;
  Target target = {.object = at.object, .place = {at.place.section, offset}};
  if (instruction->operand == CPU_OPERAND_NONE)
    return (Target){0};
  if (!absolute && offset < section->size)
    return target;
  const uint64_t address = absolute ? (uint64_t)instruction->value : section->address + offset;
  if (at.object->kind == OBJECT_RELOCATABLE || !object_place_of(at.object, address, &target.place))
    return (Target){0};
  return target;
}

Target cpu_destination(Scope *scope, Target at, const CpuInstruction *instruction) {
  if (instruction->operand == CPU_OPERAND_RELATIVE)
    return cpu_operand_target(scope, at, instruction);
  if (instruction->operand != CPU_OPERAND_MEMORY)
    return (Target){0};
  const Reference *reference = operand_reference(at, instruction);
  if (reference)
    return reference->kind == REFERENCE_SLOT ? cpu_operand_target(scope, at, instruction)
                                             : (Target){0};
  const Target slot = cpu_operand_target(scope, at, instruction);
  if (!slot.object || target_section(slot)->kind != SECTION_SLOTS)
    return (Target){0};
  reference = object_reference_at(slot.object, slot.place);
  return reference && reference->kind == REFERENCE_ABSOLUTE
             ? scope_follow(scope, slot.object, reference)
             : (Target){0};
}
