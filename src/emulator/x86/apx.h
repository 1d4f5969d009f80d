// Intel's Advanced Performance Extensions: see apx_decode.c.
#ifndef REGAUDIT_EMULATOR_X86_APX_H
#define REGAUDIT_EMULATOR_X86_APX_H

#include "emulator/x86/decode.h"

// What an EVEX prefix adds to an integer instruction. The bits overlap: a comparison has only a
// condition, and four flags in place of a register.
typedef struct Apx {
  bool is_promoted; // it has that prefix
  bool swaps_bytes;
  bool has_destination; // ND
  bool keeps_flags;     // NF
  uint8_t condition;
  uint8_t named; // the prefix's own register
} Apx;

// Gives the nearest older instruction, but with its real registers and length.
bool apx_decode(Bytes code, Decoded *decoded, Apx *apx);

// Makes that instruction the promoted one. False if there is none such.
bool apx_promote(const Apx *apx, Instruction *in, Dataflow *flow);

#endif
