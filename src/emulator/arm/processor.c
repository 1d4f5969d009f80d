// The top of the decoder: the choice of encoding, conditions, IT blocks and r15. Then the calling
// conventions.
#include "emulator/arm/processor.h"

#include "emulator/arm/decode.h"
#include "object/elf/variants.h"

enum {
  FIRST_WIDE = 0xe800,
  PC_BIT = 1 << PROGRAM_COUNTER
};

_Static_assert(sizeof(Handler *) <= sizeof(int64_t), "a handler must fit in the displacement");

static void run_wrapped(Cpu *cpu, const Instruction *instruction) {
  if (!passes(cpu, instruction))
    return;
  Handler *inner = NULL;
  memcpy(&inner, &instruction->displacement, sizeof inner);
  cpu->registers[PROGRAM_COUNTER] = pc_value(instruction->pc);
  inner(cpu, instruction);
  if (OPERAND(JUMPS))
    cpu->pc = cpu->registers[PROGRAM_COUNTER] | (OPERAND(JUMPS) == JUMP_IN_THUMB);
}

static void wrap_if_needed(Decoding *decoding) {
  Instruction *instruction = decoding->instruction;
  Dataflow *dataflow = &decoding->dataflow;
  const bool is_conditional = OPERAND(CONDITION) < CONDITION_ALWAYS;
  const bool uses_pc = (dataflow->reads | dataflow->writes | dataflow->addresses) & PC_BIT;
  if (dataflow->writes & PC_BIT) {
    OPERAND(JUMPS) = OPERAND(JUMPS) ? OPERAND(JUMPS) : JUMP_EXCHANGING;
    instruction->flow = instruction->flow == FLOW_NEXT ? FLOW_JUMP : instruction->flow;
  }
  dataflow->writes &= ~(RegisterSet)PC_BIT;
  dataflow->reads |= is_conditional ? FLAGS_BIT : 0;
  if ((is_conditional || uses_pc) && !(decoding->mode & TESTS_CONDITION)) {
    memcpy(&instruction->displacement, &instruction->handler, sizeof instruction->handler);
    instruction->handler = run_wrapped;
  }
}

static bool decode_a32(const Decoder *decoder, Decoding *decoding) {
  if (decoder->code.size < 4 || decoder->pc % 4)
    return false;
  decoding->word = load_u32(decoder->code.data, ORDER_LITTLE);
  decoding->instruction->length = 4;
  set_operand(decoding, CONDITION, field(decoding, 28, 4));
  return arm_decode_a32(decoding);
}

// Decoder.context is ITSTATE: a condition, whose lowest bit is renewed from the four bits below it.
static bool decode_thumb(Decoder *decoder, Decoding *decoding) {
  Instruction *instruction = decoding->instruction;
  const uint32_t state = decoder->context;
  if (decoder->code.size < 2)
    return false;
  decoding->word = load_u16(decoder->code.data, ORDER_LITTLE);
  instruction->length = decoding->word >= FIRST_WIDE ? 4 : 2;
  if (decoder->code.size < instruction->length)
    return false;
  decoding->mode = state ? IN_IT_BLOCK : 0;
  decoder->context = state & 7 ? (state & 0xe0) | (state << 1 & 0x1f) : 0;
  set_operand(decoding, CONDITION, state ? state >> 4 : CONDITION_ALWAYS);
  if (decoding->word >> 8 == 0xbf && field(decoding, 0, 4)) {
    decoder->context = field(decoding, 0, 8);
    return decode_as_no_operation(decoding);
  }
  if (instruction->length == 4)
    decoding->word = decoding->word << 16 | load_u16(decoder->code.data + 2, ORDER_LITTLE);
  if (!(instruction->length == 4 ? arm_decode_wide : arm_decode_narrow)(decoding))
    return false;
  // A block that started after this instruction would not know that the IT block goes on.
  if (instruction->flow != FLOW_NEXT && decoder->context) {
    set_operand(decoding, CONDITION, CONDITION_ALWAYS);
    return decode_as_unsupported(decoding);
  }
  return true;
}

static bool decode(Decoder *decoder, Instruction *instruction) {
  Decoding decoding = {.pc = decoder->pc, .instruction = instruction};
  if (!(is_thumb(&decoding) ? decode_thumb(decoder, &decoding) : decode_a32(decoder, &decoding)))
    return false;
  wrap_if_needed(&decoding);
  return report_dataflow(decoder, &decoding);
}

// r4 to r11, the stack pointer, and d8 to d15.
#define PRESERVED                                                                                  \
  ((REGISTER_BIT(12) - REGISTER_BIT(4)) | REGISTER_BIT(13) | (VECTOR_BIT(16) - VECTOR_BIT(8)))

#define AAPCS                                                                                      \
  .arguments = {0, 1, 2, 3}, .argument_count = 4, .results = {0, 1},                               \
  .stack_pointer = STACK_POINTER, .link_register = LINK_REGISTER, .indirect_result = NO_REGISTER,  \
  .global_pointer = NO_REGISTER, .thread_register = NO_REGISTER, .packs_singles = true,            \
  .variadic_floats_as_integers = true, .long_size = 4, .wchar_size = 4, .long_double_size = 8,     \
  .preserved = PRESERVED

static const Abi *abi(const Object *object) {
  static const Abi SOFT = {AAPCS};
  static const Abi HARD = {AAPCS, .float_argument_count = 8};
  return elf_float_argument_size(object) ? &HARD : &SOFT;
}

static unsigned mode_bit(Object *object, Place function) {
  return elf_is_thumb(object, function);
}

const Processor ARM_PROCESSOR = {.name = "ARM",
                                 .cpu_size = sizeof(Cpu),
                                 .register_count = 16,
                                 .tls_gap = 8,
                                 .decode = decode,
                                 .relocate = arm_relocate,
                                 .abi = abi,
                                 .mode_bit = mode_bit};
