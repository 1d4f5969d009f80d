// The top of the decoder, and the three calling conventions.
#include "emulator/aarch64/processor.h"

#include "emulator/aarch64/decode.h"

static const Encoding GROUPS[] = {
    {0x1c000000, 0x10000000, aarch64_decode_immediate},
    {0xbe000000, 0x0c000000, aarch64_decode_structures},
    {0x0a000000, 0x08000000, aarch64_decode_memory},
    {0x1c000000, 0x14000000, aarch64_decode_control},
    {0x0e000000, 0x0a000000, aarch64_decode_register},
    {0x5e000000, 0x1e000000, aarch64_decode_float},
    {0x0e000000, 0x0e000000, aarch64_decode_vector},
    {0xfe000000, FAR_SLOT_LOAD, aarch64_decode_far_slot},
    {0xffff0000, 0x00000000, decode_as_trap}, // udf
    {0, 0, decode_as_unsupported},            // SVE and SME
};

static bool decode(Decoder *decoder, Instruction *instruction) {
  if (decoder->code.size < 4 || decoder->pc % 4)
    return false;
  Decoding decoding = {.word = load_u32(decoder->code.data, ORDER_LITTLE),
                       .pc = decoder->pc,
                       .instruction = instruction};
  instruction->length = 4;
  return decode_by_table(&decoding, GROUPS) && report_dataflow(decoder, &decoding);
}

// x19 to x29, the stack pointer, and v8 to v15.
#define PRESERVED                                                                                  \
  ((REGISTER_BIT(30) - REGISTER_BIT(19)) | REGISTER_BIT(31) | (VECTOR_BIT(16) - VECTOR_BIT(8)))

#define AAPCS64                                                                                    \
  .arguments = {0, 1, 2, 3, 4, 5, 6, 7}, .argument_count = 8, .results = {0, 1},                   \
  .stack_pointer = STACK_POINTER, .link_register = LINK_REGISTER, .indirect_result = 8,            \
  .global_pointer = NO_REGISTER, .float_argument_count = 8, .preserved = PRESERVED

static const Abi ABIS[] = {
    [FORMAT_ELF] = {AAPCS64, .thread_register = NO_REGISTER, .va_list = VA_LIST_AARCH64,
                    .long_size = 8, .wchar_size = 4, .long_double_size = 16},
    [FORMAT_MACHO] = {AAPCS64, .thread_register = NO_REGISTER, .variadics_on_stack = true,
                      .long_size = 8, .wchar_size = 4, .long_double_size = 8},
    [FORMAT_COFF] = {AAPCS64, .thread_register = 18, .variadic_floats_as_integers = true,
                     .long_size = 4, .wchar_size = 2, .long_double_size = 8},
};

static const Abi *abi(const Object *object) {
  return &ABIS[object->format];
}

const Processor AARCH64_PROCESSOR = {.name = "AArch64",
                                     .cpu_size = sizeof(Cpu),
                                     .register_count = 32,
                                     .tls_gap = 16,
                                     .decode = decode,
                                     .relocate = aarch64_relocate,
                                     .abi = abi};
