// x86 in its 64-bit and 32-bit modes.
#ifndef REGAUDIT_EMULATOR_X86_PROCESSOR_H
#define REGAUDIT_EMULATOR_X86_PROCESSOR_H

#include "emulator/processor.h"
#include "emulator/x86/decode.h"

// The general registers, but for the stack pointer, that some convention has a callee keep.
// Windows x64 keeps them all.
#define PRESERVED_BY_ANY_ABI                                                                       \
  (REGISTER_BIT(RBX) | REGISTER_BIT(RBP) | REGISTER_BIT(RSI) | REGISTER_BIT(RDI) |                 \
   REGISTER_BIT(R12) | REGISTER_BIT(R13) | REGISTER_BIT(R14) | REGISTER_BIT(R15))

extern const Processor X86_64_PROCESSOR;
extern const Processor I386_PROCESSOR;

#endif
