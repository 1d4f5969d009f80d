// Decoding an instruction that is one word of fixed fields. A table of masks picks a function,
// which moves the fields into Instruction.operands, notes the Dataflow, and names a handler.
#ifndef REGAUDIT_EMULATOR_RISC_DECODING_H
#define REGAUDIT_EMULATOR_RISC_DECODING_H

#include "base/bits.h"
#include "emulator/processor.h"

// Spare registers. A handler needs no test for a zero register: it reads one and writes the other.
enum {
  ZERO_REGISTER = GENERAL_REGISTERS,
  DISCARD_REGISTER,
  NZCV_REGISTER,
  FLOAT_CONTROL_REGISTER,
  FIRST_OWN_REGISTER
};

// The first of Instruction.operands: a result, and three sources.
enum {
  RD,
  RN,
  RM,
  RA,
  FIRST_OWN_OPERAND
};

// In a handler.
#define REGISTER(operand) (cpu->registers[instruction->operands[operand]])
#define OPERAND(operand) (instruction->operands[operand])

typedef struct Decoding {
  uint32_t word;
  unsigned mode; // the processor's own
  Address pc;
  Instruction *instruction;
  Dataflow dataflow;
} Decoding;

// False if the word is no instruction.
typedef bool Decode(Decoding *decoding);

typedef struct Encoding {
  uint32_t mask;
  uint32_t value;
  Decode *decode;
} Encoding;

// By the first row that matches. The last has no mask, and may have no function.
bool decode_by_table(Decoding *decoding, const Encoding *table);

static inline uint32_t field(const Decoding *decoding, unsigned low, unsigned bits) {
  return bits_at(decoding->word, low, bits);
}

static inline int64_t signed_field(const Decoding *decoding, unsigned low, unsigned bits) {
  return sign_extended(decoding->word >> low, bits);
}

static inline bool flag(const Decoding *decoding, unsigned bit) {
  return decoding->word >> bit & 1;
}

static inline void set_operand(Decoding *decoding, unsigned operand, unsigned value) {
  decoding->instruction->operands[operand] = (uint8_t)value;
}

static inline RegisterSet register_set_of(unsigned number) {
  return number < GENERAL_REGISTERS ? REGISTER_BIT(number) : 0;
}

static inline void use_source(Decoding *decoding, unsigned operand, unsigned number) {
  set_operand(decoding, operand, number);
  decoding->dataflow.reads |= register_set_of(number);
}

static inline void use_result(Decoding *decoding, unsigned operand, unsigned number) {
  set_operand(decoding, operand, number);
  decoding->dataflow.writes |= register_set_of(number);
}

static inline void use_address(Decoding *decoding, unsigned operand, unsigned number) {
  set_operand(decoding, operand, number);
  decoding->dataflow.addresses |= register_set_of(number);
}

static inline void use_vector_source(Decoding *decoding, unsigned operand, unsigned number) {
  set_operand(decoding, operand, number);
  decoding->dataflow.reads |= VECTOR_BIT(number);
}

static inline void use_vector_result(Decoding *decoding, unsigned operand, unsigned number) {
  set_operand(decoding, operand, number);
  decoding->dataflow.writes |= VECTOR_BIT(number);
}

// These end a Decode function, and so return true.

static inline bool run_by(Decoding *decoding, Handler *handler) {
  decoding->instruction->handler = handler;
  return true;
}

static inline bool branch_by(Decoding *decoding, Handler *handler, Flow flow) {
  decoding->instruction->flow = (uint8_t)flow;
  return run_by(decoding, handler);
}

static inline bool report_dataflow(const Decoder *decoder, const Decoding *decoding) {
  if (decoder->dataflow)
    *decoder->dataflow = decoding->dataflow;
  return true;
}

bool decode_as_constant(Decoding *decoding, uint64_t value); // into RD
bool decode_as_no_operation(Decoding *decoding);
bool decode_as_trap(Decoding *decoding);
bool decode_as_system_call(Decoding *decoding);
bool decode_as_unknown(Decoding *decoding); // what it was noted to write becomes unknown
bool decode_as_unsupported(Decoding *decoding);

// cpu_load() and cpu_store() for a size that is not a constant.
uint64_t load_sized(Cpu *cpu, Address address, unsigned size);
void store_sized(Cpu *cpu, Address address, unsigned size, uint64_t value);

#endif
