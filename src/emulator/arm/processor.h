// The interpreter of 32-bit ARM: A32 and Thumb-2, with VFP and NEON. It covers ARMv4T to ARMv8-A in
// user mode, and the Cortex-M processors without the additions of ARMv8.1-M.
#ifndef REGAUDIT_EMULATOR_ARM_PROCESSOR_H
#define REGAUDIT_EMULATOR_ARM_PROCESSOR_H

#include "emulator/processor.h"

extern const Processor ARM_PROCESSOR;

#endif
