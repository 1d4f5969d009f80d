// Operations on parts of a register: bit fields, extensions, and bytes or halfwords side by side.
#include "emulator/arm/decode.h"

static Registers two_sources(unsigned d, unsigned n, unsigned m) {
  return (Registers){d, n, m, ZERO_REGISTER};
}

static void unary(Cpu *cpu, const Instruction *instruction) {
  const uint64_t value = REGISTER(RM);
  const Unary operation = OPERAND(KIND);
  const uint64_t result = reversed(value, operation == UNARY_RBIT ? 1 : 8, operation & 1 ? 16 : 32);
  REGISTER(RD) = operation == UNARY_CLZ     ? leading_zeros(value, 32)
                 : operation == UNARY_REVSH ? (uint32_t)sign_extended(result, 16)
                                            : (uint32_t)result;
}

bool arm_unary(Decoding *decoding, Unary operation, unsigned d, unsigned m) {
  use_registers(decoding, two_sources(d, ZERO_REGISTER, m));
  set_operand(decoding, KIND, operation);
  return run_by(decoding, unary);
}

// SIZE bits of RM, rotated by AMOUNT, are added to RN. OPTIONS says whether they have a sign.
static void extend(Cpu *cpu, const Instruction *instruction) {
  const uint64_t value = rotated_right(REGISTER(RM), OPERAND(AMOUNT), 32);
  REGISTER(RD) = (uint32_t)(REGISTER(RN) + extended(value, OPERAND(SIZE), OPERAND(OPTIONS)));
}

static void extend_two_bytes(Cpu *cpu, const Instruction *instruction) {
  const uint64_t value = rotated_right(REGISTER(RM), OPERAND(AMOUNT), 32);
  const uint64_t low = REGISTER(RN) + extended(value, 8, OPERAND(OPTIONS));
  const uint64_t high = (REGISTER(RN) >> 16) + extended(value >> 16, 8, OPERAND(OPTIONS));
  REGISTER(RD) = (uint16_t)low | (uint32_t)high << 16;
}

static void use_bits(Decoding *decoding, unsigned low, unsigned bits, bool is_signed) {
  set_operand(decoding, AMOUNT, low);
  set_operand(decoding, SIZE, bits);
  set_operand(decoding, OPTIONS, is_signed);
}

bool arm_extend(Decoding *decoding, Extension extension, bool is_signed, Registers registers,
                unsigned rotation) {
  use_registers(decoding, two_sources(registers.d, registers.n, registers.m));
  use_bits(decoding, rotation, extension == EXTEND_HALF ? 16 : 8, is_signed);
  return run_by(decoding, extension == EXTEND_TWO_BYTES ? extend_two_bytes : extend);
}

bool arm_extract(Decoding *decoding, bool is_signed, unsigned d, unsigned n, unsigned low,
                 unsigned bits) {
  use_registers(decoding, two_sources(d, ZERO_REGISTER, n));
  use_bits(decoding, low, bits, is_signed);
  return run_by(decoding, extend);
}

// The bits that the immediate has come from RM, shifted, and the others from RN.
static void merge(Cpu *cpu, const Instruction *instruction) {
  const uint64_t other = arm_shift((uint32_t)REGISTER(RM), OPERAND(SHIFT), OPERAND(AMOUNT), 0);
  REGISTER(RD) = REGISTER(RN) ^ ((REGISTER(RN) ^ other) & (uint64_t)instruction->immediate);
}

static void use_shifted(Decoding *decoding, unsigned d, unsigned n, Shifted operand) {
  use_registers(decoding, two_sources(d, n, operand.m));
  set_operand(decoding, SHIFT, operand.shift);
  set_operand(decoding, AMOUNT, operand.amount);
}

bool arm_insert(Decoding *decoding, unsigned d, unsigned n, unsigned low, unsigned high) {
  use_shifted(decoding, d, d, shifted_register(n, SHIFT_LSL, low));
  decoding->instruction->immediate = (int64_t)(low_mask(high + 1) >> low << low);
  return run_by(decoding, merge);
}

bool arm_pack(Decoding *decoding, unsigned d, unsigned n, Shifted operand) {
  use_shifted(decoding, d, n, operand);
  decoding->instruction->immediate = operand.shift == SHIFT_LSL ? 0xffff0000 : 0xffff;
  return run_by(decoding, merge);
}

static void saturate(Cpu *cpu, const Instruction *instruction) {
  const uint64_t value = arm_shift((uint32_t)REGISTER(RM), OPERAND(SHIFT), OPERAND(AMOUNT), 0);
  REGISTER(RD) = (uint32_t)saturated(sign_extended(value, 32), OPERAND(SIZE), OPERAND(OPTIONS));
}

// `bits` is as encoded: one less for a signed result.
bool arm_saturate(Decoding *decoding, bool is_signed, unsigned d, Shifted operand, unsigned bits) {
  use_shifted(decoding, d, ZERO_REGISTER, operand);
  use_bits(decoding, operand.amount, bits + is_signed, is_signed);
  return bits || is_signed ? run_by(decoding, saturate) : decode_as_constant(decoding, 0);
}

static void select_bytes(Cpu *cpu, const Instruction *instruction) {
  REGISTER(RD) = (REGISTER(RN) & REGISTER(RA)) | (REGISTER(RM) & ~REGISTER(RA));
}

bool arm_select(Decoding *decoding, Registers registers) {
  registers.a = GE_REGISTER;
  use_registers(decoding, registers);
  return run_by(decoding, select_bytes);
}

// OPTIONS has LaneFlags. RD2 gets the lanes that are not negative, or for an unsigned sum those
// that carry.
static void parallel(Cpu *cpu, const Instruction *instruction) {
  const unsigned bits = OPERAND(SIZE);
  const bool is_signed = OPERAND(OPTIONS) & LANE_SIGNED;
  const bool adds = OPERAND(KIND) == LANE_ADD;
  uint64_t result = 0;
  uint64_t ge = 0;
  for (unsigned at = 0; at < 32; at += bits) {
    const Int128 b = number_in(REGISTER(RM) >> at, bits, is_signed);
    Int128 lane = number_in(REGISTER(RN) >> at, bits, is_signed) + (adds ? b : -b);
    if (adds && !is_signed ? lane > low_mask(bits) : lane >= 0)
      ge |= low_mask(bits) << at;
    if (OPERAND(OPTIONS) & LANE_SATURATES)
      lane = saturated(lane, bits, is_signed);
    result |= ((uint64_t)(OPERAND(OPTIONS) & LANE_HALVES ? lane >> 1 : lane) & low_mask(bits))
              << at;
  }
  REGISTER(RD) = result;
  REGISTER(RD2) = ge;
}

bool arm_parallel(Decoding *decoding, LaneForm form, Registers registers) {
  use_registers(decoding, two_sources(registers.d, registers.n, registers.m));
  use_result(decoding, RD2,
             form.flags & (LANE_SATURATES | LANE_HALVES) ? DISCARD_REGISTER : GE_REGISTER);
  set_operand(decoding, KIND, form.operation);
  set_operand(decoding, SIZE, form.bits);
  set_operand(decoding, OPTIONS, form.flags);
  return form.operation == LANE_NONE ? decode_as_unknown(decoding) : run_by(decoding, parallel);
}

bool arm_saturating(Decoding *decoding, bool subtracts, Registers registers) {
  const LaneForm form = {.operation = subtracts ? LANE_SUBTRACT : LANE_ADD,
                         .flags = LANE_SIGNED | LANE_SATURATES,
                         .bits = 32};
  return arm_parallel(decoding, form, two_sources(registers.d, registers.m, registers.n));
}
