// x86 instructions as the CPU check sees them: what each needs, and where control goes next.
#ifndef REGAUDIT_CODE_CPU_DECODE_H
#define REGAUDIT_CODE_CPU_DECODE_H

#include "code/target.h"
#include "cpu/feature.h"

typedef enum CpuFlow {
  CPU_FLOW_NEXT,
  CPU_FLOW_CALL,
  CPU_FLOW_JUMP,
  CPU_FLOW_BRANCH, // may jump or go on
  CPU_FLOW_RETURN,
  CPU_FLOW_TRAP
} CpuFlow;

// How an instruction names a place.
typedef enum CpuOperand {
  CPU_OPERAND_NONE,
  CPU_OPERAND_RELATIVE, // the destination of a direct jump or call
  CPU_OPERAND_MEMORY,   // memory at a fixed distance from the instruction
  CPU_OPERAND_CONSTANT  // an immediate, which may be an address
} CpuOperand;

typedef struct CpuInstruction {
  const char *mnemonic;
  FeatureSet needs; // without these it faults
  CpuFlow flow;
  CpuOperand operand;
  int64_t value; // of the operand's field
  uint8_t field; // where that starts in the instruction
  uint8_t length;
  bool if_equal;   // je
  bool if_unequal; // jne
  bool is_cpuid;
  bool is_lzcnt;  // which an older CPU runs as bsr, with another result
  bool loads_rdi; // sets the first argument to its operand's address
} CpuInstruction;

typedef struct CpuDecoder CpuDecoder;

const CpuDecoder *cpu_decoder_create(Arena *arena);
bool cpu_decodes(const Object *object);

// False if there is no instruction at `at` that the decoder knows.
bool cpu_decode(const CpuDecoder *decoder, Target at, CpuInstruction *instruction);

// What the operand of the instruction at `at` stands for.
Target cpu_operand_target(Scope *scope, Target at, const CpuInstruction *instruction);

// Where a jump or call leads, also through a slot that the dynamic loader fills. It has neither
// object nor name if that depends on the run.
Target cpu_destination(Scope *scope, Target at, const CpuInstruction *instruction);

#endif
