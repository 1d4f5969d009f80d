// The calling conventions of x86.
#include "emulator/x86/processor.h"
#include "emulator/x86/decode.h"

#define BIT REGISTER_BIT
#define ALWAYS_PRESERVED (BIT(RBX) | BIT(RSP) | BIT(RBP))
#define HIGH_PRESERVED (BIT(R12) | BIT(R13) | BIT(R14) | BIT(R15))

#define EVERY_ABI                                                                                  \
  .results = {RAX, RDX}, .stack_pointer = RSP, .link_register = NO_REGISTER,                       \
  .indirect_result = NO_REGISTER, .global_pointer = NO_REGISTER, .thread_register = THREAD

#define SYSTEM_V_64                                                                                \
  EVERY_ABI, .arguments = {RDI, RSI, RDX, RCX, R8, R9}, .argument_count = 6,                       \
             .float_argument_count = 8, .va_list = VA_LIST_X86_64, .wchar_size = 4,                \
             .long_double_size = 16, .preserved = ALWAYS_PRESERVED | HIGH_PRESERVED

#define CDECL EVERY_ABI, .long_size = 4, .preserved = ALWAYS_PRESERVED | BIT(RSI) | BIT(RDI)

static const Abi SYSTEM_V = {SYSTEM_V_64, .long_size = 8};
static const Abi X32 = {SYSTEM_V_64, .long_size = 4};
static const Abi I386 = {CDECL, .wchar_size = 4, .long_double_size = 12};
static const Abi WIN32 = {CDECL, .wchar_size = 2, .long_double_size = 8};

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
                          .preserved = ALWAYS_PRESERVED | HIGH_PRESERVED | BIT(RSI) | BIT(RDI) |
                                       (VECTOR_BIT(16) - VECTOR_BIT(6))};

static const Abi *abi_of(const Object *object) {
  if (object->machine == MACHINE_X86)
    return object->format == FORMAT_COFF ? &WIN32 : &I386;
  if (object->format == FORMAT_COFF)
    return &WIN64;
  return object->pointer_size == 4 ? &X32 : &SYSTEM_V;
}

const Processor X86_64_PROCESSOR = {.name = "x86-64",
                                    .cpu_size = sizeof(X86),
                                    .register_count = 16,
                                    .tls_below = true,
                                    .decode = x86_decode_64,
                                    .relocate = x86_relocate,
                                    .abi = abi_of};

const Processor I386_PROCESSOR = {.name = "i386",
                                  .cpu_size = sizeof(X86),
                                  .register_count = 8,
                                  .tls_below = true,
                                  .decode = x86_decode_32,
                                  .relocate = x86_relocate,
                                  .abi = abi_of};
