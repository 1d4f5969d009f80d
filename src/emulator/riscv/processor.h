// The interpreter of RISC-V: RV32GC and RV64GC, with Zba, Zbb, Zbs, Zcb and Zicond.
#ifndef REGAUDIT_EMULATOR_RISCV_PROCESSOR_H
#define REGAUDIT_EMULATOR_RISCV_PROCESSOR_H

#include "emulator/processor.h"

extern const Processor RISCV32_PROCESSOR, RISCV64_PROCESSOR;

#endif
