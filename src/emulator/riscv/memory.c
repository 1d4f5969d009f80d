// Loads, stores and atomics. There is one thread, so a store-conditional always succeeds.
#include "emulator/risc/lanes.h"
#include "emulator/riscv/decode.h"

static uint64_t loaded(Cpu *cpu, const Instruction *instruction) {
  return load_sized(cpu, effective_address(cpu, instruction), OPERAND(BITS) / 8U);
}

static void store_value(Cpu *cpu, const Instruction *instruction, uint64_t value) {
  store_sized(cpu, effective_address(cpu, instruction), OPERAND(BITS) / 8U, value);
}

static void load(Cpu *cpu, const Instruction *instruction) {
  set_result(cpu, instruction, loaded(cpu, instruction), OPERAND(IS_SIGNED) ? OPERAND(BITS) : 64);
}

static void store(Cpu *cpu, const Instruction *instruction) {
  store_value(cpu, instruction, REGISTER(RM));
}

static void load_float(Cpu *cpu, const Instruction *instruction) {
  set_float(cpu, instruction, loaded(cpu, instruction));
}

static void store_float(Cpu *cpu, const Instruction *instruction) {
  store_value(cpu, instruction, cpu->vectors[OPERAND(RM)].u64[0]);
}

static void use_memory(Decoding *decoding, int64_t offset) {
  use_address(decoding, RN, rs1_of(decoding));
  set_operand(decoding, BITS, 8U << field(decoding, 12, 2));
  set_operand(decoding, IS_SIGNED, !flag(decoding, 14));
  decoding->instruction->immediate = offset;
}

// The other sizes are of vectors, and of quadruple precision.
static bool run_if_scalar(Decoding *decoding, Handler *handler) {
  const unsigned size = funct3_of(decoding);
  return size >= 1 && size <= 3 ? run_by(decoding, handler) : decode_as_unsupported(decoding);
}

bool riscv_decode_load(Decoding *decoding) {
  use_memory(decoding, immediate_in(decoding->word, LAYOUT_I));
  if (flag(decoding, 2)) {
    use_vector_result(decoding, RD, rd_of(decoding));
    return run_if_scalar(decoding, load_float);
  }
  use_rd(decoding);
  return run_by(decoding, load);
}

bool riscv_decode_store(Decoding *decoding) {
  use_memory(decoding, immediate_in(decoding->word, LAYOUT_S));
  if (flag(decoding, 2)) {
    use_vector_source(decoding, RM, rs2_of(decoding));
    return run_if_scalar(decoding, store_float);
  }
  use_source(decoding, RM, rs2_of(decoding));
  return run_by(decoding, store);
}

static void store_conditional(Cpu *cpu, const Instruction *instruction) {
  store(cpu, instruction);
  REGISTER(RD) = 0;
}

static void fetch_and_operate(Cpu *cpu, const Instruction *instruction) {
  const uint64_t old = loaded(cpu, instruction);
  store_value(cpu, instruction,
              lane_operate(OPERAND(KIND), OPERAND(BITS), OPERAND(IS_SIGNED), old, REGISTER(RM)));
  set_result(cpu, instruction, old, OPERAND(BITS));
}

bool riscv_decode_atomic(Decoding *decoding) {
  enum {
    LOAD_RESERVED = 2,
    STORE_CONDITIONAL = 3,
    FIRST_UNSIGNED = 0x18
  };
  static const uint8_t OPERATIONS[32] = {
      [0x00] = LANE_ADD,     [0x01] = LANE_SECOND,  [0x04] = LANE_XOR,
      [0x08] = LANE_OR,      [0x0c] = LANE_AND,     [0x10] = LANE_MINIMUM,
      [0x14] = LANE_MAXIMUM, [0x18] = LANE_MINIMUM, [0x1c] = LANE_MAXIMUM};
  const unsigned funct5 = field(decoding, 27, 5);
  use_memory(decoding, 0);
  use_rd(decoding);
  use_source(decoding, RM, rs2_of(decoding));
  set_operand(decoding, KIND, OPERATIONS[funct5]);
  set_operand(decoding, IS_SIGNED, funct5 < FIRST_UNSIGNED);
  if (funct5 == LOAD_RESERVED || funct5 == STORE_CONDITIONAL)
    return run_by(decoding, funct5 == LOAD_RESERVED ? load : store_conditional);
  return OPERATIONS[funct5] ? run_by(decoding, fetch_and_operate) : decode_as_unsupported(decoding);
}
