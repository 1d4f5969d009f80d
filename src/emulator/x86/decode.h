// From bytes to an Instruction. Zydis can decode everything, but takes several times as long as the
// small decoder that is tried first.
//
// Both give instructions that differ only in name one mnemonic: JZ, SETZ and CMOVZ stand for every
// CONDITION, NOP for every hint, and UD2 for every trap. An instruction without operands has its
// operand size as SIZE.
#ifndef REGAUDIT_EMULATOR_X86_DECODE_H
#define REGAUDIT_EMULATOR_X86_DECODE_H

#include "emulator/x86/x86.h"

#include <Zydis/DecoderTypes.h>

bool x86_decode_64(Decoder *decoder, Instruction *in);
bool x86_decode_32(Decoder *decoder, Instruction *in);

// The two decoders. The first is for 64-bit code, gives no Dataflow, and is false for most forms.
bool x86_decode_quickly(const Decoder *decoder, Instruction *in);
bool x86_decode_fully(const Decoder *decoder, bool is_32_bit, Instruction *in);

typedef struct Decoded {
  ZydisDecodedInstruction instruction;
  ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
} Decoded;

enum {
  FIRST_APX_NAME = ZYDIS_REGISTER_MAX_VALUE + 1 // as a ZydisRegister: r16, of any width
};

bool x86_ask_zydis(Bytes code, bool is_32_bit, Decoded *decoded);
Location x86_location_of(ZydisRegister name);
Dataflow x86_dataflow(const Decoded *decoded, const Instruction *in);

// An instruction with no operands yet.
ALWAYS_INLINE void x86_begin(Instruction *in, ZydisMnemonic mnemonic, unsigned size) {
  static const uint8_t EMPTY[OPERAND_COUNT] = {
      NOWHERE, NOWHERE, NOWHERE, NOWHERE, [BASE] = ZERO, [INDEX] = ZERO, [LENGTH] = 16};
  const uint16_t number = (uint16_t)mnemonic;
  memcpy(in->operands, EMPTY, sizeof EMPTY);
  memcpy(&in->operands[MNEMONIC_BYTES], &number, sizeof number);
  in->operands[SIZE] = (uint8_t)size;
}

// For fs and gs. As a base register, the segment costs nothing more at run time.
ALWAYS_INLINE void x86_add_thread_base(Instruction *in) {
  if (in->operands[BASE] == ZERO && !x86_has_mode(in, MODE_SHORT_ADDRESS))
    in->operands[BASE] = THREAD;
  else
    in->operands[MODE] |= MODE_THREAD;
}

// NULL if it is not interpreted.
Handler *x86_handler(const Instruction *in);

#endif
