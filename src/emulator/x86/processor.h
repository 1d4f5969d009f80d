// x86 in its 64-bit and 32-bit modes.
#ifndef REGAUDIT_EMULATOR_X86_PROCESSOR_H
#define REGAUDIT_EMULATOR_X86_PROCESSOR_H

#include "emulator/processor.h"

extern const Processor X86_64_PROCESSOR;
extern const Processor I386_PROCESSOR;

#endif
