// The top of the decoder, and the calling conventions.
#include "emulator/riscv/processor.h"

#include "emulator/riscv/decode.h"
#include "object/elf/variants.h"

static const Encoding OPCODES[] = {
    {0x57, OPCODE_IMMEDIATE, riscv_decode_arithmetic}, // and the other three
    {0x7b, OPCODE_LOAD, riscv_decode_load},
    {0x7b, OPCODE_STORE, riscv_decode_store},
    {0x5f, OPCODE_AUIPC, riscv_decode_upper},
    {0x77, OPCODE_JALR, riscv_decode_jump},
    {0x7f, OPCODE_BRANCH, riscv_decode_branch},
    {0x7f, OPCODE_FLOAT, riscv_decode_float},
    {0x73, OPCODE_FUSED, riscv_decode_fused},
    {0x7f, OPCODE_ATOMIC, riscv_decode_atomic},
    {0x607f, OPCODE_FENCE, decode_as_no_operation},
    {0x7f, OPCODE_SYSTEM, riscv_decode_system},
    {0, 0, decode_as_unsupported}, // vectors, and vendors' own
};

static bool decode(Decoder *decoder, Instruction *instruction, unsigned xlen) {
  const uint8_t *code = decoder->code.data;
  if (decoder->code.size < 2)
    return false;
  instruction->length = (code[0] & 3) == 3 ? 4 : 2;
  if (decoder->code.size < instruction->length)
    return false;
  Decoding decoding = {.word = instruction->length == 4
                                   ? load_u32(code, ORDER_LITTLE)
                                   : riscv_expand(load_u16(code, ORDER_LITTLE), xlen),
                       .mode = xlen,
                       .pc = decoder->pc,
                       .instruction = instruction};
  set_operand(&decoding, XLEN, xlen);
  return decoding.word && decode_by_table(&decoding, OPCODES) &&
         report_dataflow(decoder, &decoding);
}

static bool decode_32(Decoder *decoder, Instruction *instruction) {
  return decode(decoder, instruction, 32);
}

static bool decode_64(Decoder *decoder, Instruction *instruction) {
  return decode(decoder, instruction, 64);
}

// sp, s0 to s11, and fs0 to fs11.
#define SAVED (REGISTER_BIT(8) | REGISTER_BIT(9) | (REGISTER_BIT(28) - REGISTER_BIT(18)))
#define PRESERVED (REGISTER_BIT(STACK_POINTER) | SAVED | SAVED * VECTOR_BIT(0))

#define CONVENTION(word, float_size)                                                               \
  {                                                                                                \
    .arguments = {10, 11, 12, 13, 14, 15, 16, 17}, .argument_count = 8, .results = {10, 11},       \
    .stack_pointer = STACK_POINTER, .link_register = RETURN_REGISTER,                              \
    .indirect_result = NO_REGISTER, .global_pointer = 3, .thread_register = 4,                     \
    .float_argument_count = (float_size) ? 8 : 0, .doubles_as_integers = (float_size) == 4,        \
    .first_float = 10, .variadic_floats_as_integers = true, .long_size = (word), .wchar_size = 4,  \
    .long_double_size = 16, .preserved = PRESERVED                                                 \
  }

static const Abi *abi(const Object *object) {
  static const Abi ABIS[2][3] = {{CONVENTION(4, 0), CONVENTION(4, 4), CONVENTION(4, 8)},
                                 {CONVENTION(8, 0), CONVENTION(8, 4), CONVENTION(8, 8)}};
  const unsigned float_size = elf_float_argument_size(object);
  return &ABIS[object->pointer_size == 8][float_size < 8 ? float_size / 4 : 2];
}

#define PROCESSOR(xlen)                                                                            \
  {                                                                                                \
    .name = "RV" #xlen, .cpu_size = sizeof(Cpu), .register_count = 32, .tls_bias = TLS_DTV_OFFSET, \
    .decode = decode_##xlen, .relocate = riscv_relocate, .abi = abi                                \
  }

const Processor RISCV32_PROCESSOR = PROCESSOR(32);
const Processor RISCV64_PROCESSOR = PROCESSOR(64);
