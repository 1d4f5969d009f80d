// The registers of VFP and NEON are views of one bank of 64 words: s5 is word 5, d5 is words 10 and
// 11, and q5 is words 20 to 23. An operand holds the number of its first word. Each d register lies
// at the start of a Vector of its own, which is where the C library's model looks for a double.
#ifndef REGAUDIT_EMULATOR_ARM_BANK_H
#define REGAUDIT_EMULATOR_ARM_BANK_H

#include "emulator/arm/decode.h"

enum {
  BANK_WORDS = 64
};

typedef struct View {
  unsigned first, words;
} View;

// An instruction has three register fields, each of four bits and one more.
typedef enum RegisterField {
  FIELD_D,
  FIELD_N,
  FIELD_M
} RegisterField;

View view_at(const Decoding *decoding, RegisterField which, unsigned words);

// Of an s or a d register, as a VFP instruction chooses.
static inline unsigned vfp_words(const Decoding *decoding) {
  return 1 + field(decoding, 8, 1);
}

static inline uint32_t *bank_word(Cpu *cpu, unsigned number) {
  return &cpu->vectors[number % BANK_WORDS / 2].u32[number % 2];
}

static inline RegisterSet bank_bit(unsigned number) {
  return VECTOR_BIT(number % BANK_WORDS / 2);
}

// Four words, of which the caller uses those that it means.
Quad bank_get(Cpu *cpu, unsigned first);
void bank_set(Cpu *cpu, View view, Quad value);

void use_view_source(Decoding *decoding, unsigned operand, View view);
void use_view_result(Decoding *decoding, unsigned operand, View view);

typedef struct LaneViews {
  View result, first, second;
} LaneViews;

// `width` is as for lanes_fit(), and 0 for VFP. NEON ignores FPSCR, and always flushes to zero.
bool arm_lanes(Decoding *decoding, LaneForm form, unsigned width, LaneViews views);

// Of vcvta, vcvtn, vcvtp and vcvtm.
static inline Rounding directed_rounding(unsigned encoded) {
  return encoded ? encoded - 1 : ROUND_AWAY;
}

Decode arm_decode_transfer;

#endif
