// The calling conventions of x86.
#include "emulator/x86/processor.h"
#include "base/str.h"
#include "emulator/x86/decode.h"

#define BIT REGISTER_BIT
#define ALWAYS_PRESERVED (BIT(RBX) | BIT(RSP) | BIT(RBP))
#define HIGH_PRESERVED (BIT(R12) | BIT(R13) | BIT(R14) | BIT(R15))

#define EVERY_ABI                                                                                  \
  .results = {RAX, RDX}, .stack_pointer = RSP, .link_register = NO_REGISTER,                       \
  .indirect_result = NO_REGISTER, .global_pointer = NO_REGISTER, .thread_register = THREAD

#define CDECL                                                                                      \
  EVERY_ABI, .long_size = 4, .packs_stack = true, .return_real = x86_return_real,                  \
             .preserved = ALWAYS_PRESERVED | BIT(RSI) | BIT(RDI)

// `f@12` is stdcall, and `@f@12` fastcall, with two words in registers. A C++ name spells out the
// types of arguments and not their size, but does say "cdecl" as YA or SA, and "none" as XZ.
static int popped_on_windows(const char *name) {
  if (name[0] == '?')
    return strstr(name, "@YA") || strstr(name, "@SA") || str_ends_with(name, "XZ") ? 0 : -1;
  if ((str_starts_with(name, "_all") || str_starts_with(name, "_aull")) &&
      (str_ends_with(name, "div") || str_ends_with(name, "rem") || str_ends_with(name, "mul")))
    return 2 * sizeof(uint64_t); // the compiler's helpers for 64-bit operands
  const char *suffix = strrchr(name, '@');
  const long size = suffix ? strtol(suffix + 1, NULL, 10) - (name[0] == '@' ? 8 : 0) : 0;
  return size > 0 ? (uint16_t)size : 0;
}

static const Abi SYSTEM_V = {EVERY_ABI,
                             .arguments = {RDI, RSI, RDX, RCX, R8, R9},
                             .argument_count = 6,
                             .float_argument_count = 8,
                             .va_list = VA_LIST_X86_64,
                             .long_size = 8,
                             .wchar_size = 4,
                             .long_double_size = 16,
                             .preserved = ALWAYS_PRESERVED | HIGH_PRESERVED};

static const Abi I386 = {CDECL, .wchar_size = 4, .long_double_size = 12};
static const Abi WIN32 = {CDECL, .wchar_size = 2, .long_double_size = 8,
                          .popped_bytes = popped_on_windows};

static const Abi WIN64 = {EVERY_ABI,
                          .arguments = {RCX, RDX, R8, R9},
                          .argument_count = 4,
                          .home_space = 32,
                          .float_argument_count = 4,
                          .positional = true,
                          .variadic_floats_as_integers = true,
                          .long_size = 4,
                          .wchar_size = 2,
                          .long_double_size = 8,
                          .preserved =
                              PRESERVED_BY_ANY_ABI | BIT(RSP) | (VECTOR_BIT(16) - VECTOR_BIT(6))};

static const Abi *abi_of(const Object *object) {
  if (object->machine == MACHINE_X86)
    return object->format == FORMAT_COFF ? &WIN32 : &I386;
  return object->format == FORMAT_COFF ? &WIN64 : &SYSTEM_V;
}

static Address jump_slot(const Instruction *instructions, size_t count) {
  if (count == 0 || count > (x86_mnemonic(instructions) == MNEMONIC(NOP) ? 2U : 1U))
    return 0;
  const Instruction *in = &instructions[count - 1];
  const bool is_plain =
      in->operands[BASE] == ZERO && in->operands[INDEX] == ZERO && !in->operands[MODE];
  return x86_mnemonic(in) == MNEMONIC(JMP) && in->operands[0] == IN_MEMORY && is_plain
             ? (Address)in->displacement
             : 0;
}

const Processor X86_64_PROCESSOR = {.name = "x86-64",
                                    .cpu_size = sizeof(X86),
                                    .register_count = 16,
                                    .tls_below = true,
                                    .decode = x86_decode_64,
                                    .fuse = x86_fuse,
                                    .jump_slot = jump_slot,
                                    .relocate = x86_relocate,
                                    .abi = abi_of};

const Processor I386_PROCESSOR = {.name = "i386",
                                  .cpu_size = sizeof(X86),
                                  .register_count = 8,
                                  .tls_below = true,
                                  .decode = x86_decode_32,
                                  .relocate = x86_relocate,
                                  .abi = abi_of};
