// The interpreter of AArch64, for ELF, Mach-O and COFF.
#ifndef REGAUDIT_EMULATOR_AARCH64_PROCESSOR_H
#define REGAUDIT_EMULATOR_AARCH64_PROCESSOR_H

#include "emulator/processor.h"

extern const Processor AARCH64_PROCESSOR;

#endif
