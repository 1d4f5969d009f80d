// Multiplication and division. KIND is a Product, and OPTIONS has ProductOptions.
#include "emulator/arm/decode.h"

static int64_t half_of(uint64_t value, bool is_top) {
  return sign_extended(is_top ? value >> 16 : value, 16);
}

static uint64_t product_of(const Cpu *cpu, const Instruction *instruction) {
  const uint64_t n = REGISTER(RN);
  const uint64_t m = REGISTER(RM);
  const bool is_signed = !(OPERAND(OPTIONS) & PRODUCT_UNSIGNED);
  const bool top_of_m = OPERAND(OPTIONS) & PRODUCT_TOP_OF_M;
  const int64_t first = half_of(n, OPERAND(OPTIONS) & PRODUCT_TOP_OF_N) * half_of(m, top_of_m);
  const int64_t second = half_of(n, true) * half_of(m, !top_of_m);
  switch (OPERAND(KIND)) {
  case PRODUCT_HALVES:
    return (uint64_t)first;
  case PRODUCT_WORD_BY_HALF:
    return (uint64_t)(sign_extended(n, 32) * half_of(m, top_of_m) >> 16);
  case PRODUCT_DUAL_SUM:
    return (uint64_t)(first + second);
  case PRODUCT_DUAL_DIFFERENCE:
    return (uint64_t)(first - second);
  default:
    return extended(n, 32, is_signed) * extended(m, 32, is_signed);
  }
}

static void set_flags(Cpu *cpu, const Instruction *instruction, uint64_t result, unsigned bits) {
  uint64_t *nzcv = &cpu->registers[NZCV_REGISTER];
  if (OPERAND(OPTIONS) & PRODUCT_SETS_FLAGS)
    *nzcv = nzcv_of_result(result, bits) | (*nzcv & (NZCV_C | NZCV_V));
}

static void multiply(Cpu *cpu, const Instruction *instruction) {
  uint64_t product = product_of(cpu, instruction);
  if (OPERAND(OPTIONS) & PRODUCT_SUBTRACTED)
    product = -product;
  if (OPERAND(KIND) == PRODUCT_HIGH)
    product = (product + (OPERAND(OPTIONS) & PRODUCT_TOP_OF_M ? 0x80000000 : 0)) >> 32;
  REGISTER(RD) = (uint32_t)(REGISTER(RA) + product);
  set_flags(cpu, instruction, REGISTER(RD), 32);
}

static void multiply_long(Cpu *cpu, const Instruction *instruction) {
  uint64_t result = product_of(cpu, instruction);
  if (OPERAND(OPTIONS) & PRODUCT_ADDS_LONG)
    result += REGISTER(RD) << 32 | REGISTER(RD2);
  if (OPERAND(OPTIONS) & PRODUCT_ADDS_BOTH)
    result += REGISTER(RD) + REGISTER(RD2);
  REGISTER(RD2) = (uint32_t)result;
  REGISTER(RD) = result >> 32;
  set_flags(cpu, instruction, result, 64);
}

bool arm_multiply(Decoding *decoding, Product product, unsigned options, Registers registers) {
  use_registers(decoding, registers);
  set_operand(decoding, KIND, product);
  set_operand(decoding, OPTIONS, options);
  decoding->dataflow.writes |= options & PRODUCT_SETS_FLAGS ? FLAGS_BIT : 0;
  return run_by(decoding, multiply);
}

bool arm_multiply_long(Decoding *decoding, Product product, unsigned options, Registers registers) {
  if (options & (PRODUCT_ADDS_LONG | PRODUCT_ADDS_BOTH))
    decoding->dataflow.reads |= REGISTER_BIT(registers.d) | REGISTER_BIT(registers.a);
  use_result(decoding, RD2, registers.a);
  registers.a = ZERO_REGISTER;
  return arm_multiply(decoding, product, options, registers) && run_by(decoding, multiply_long);
}

static void divide(Cpu *cpu, const Instruction *instruction) {
  const int64_t n = (int64_t)extended(REGISTER(RN), 32, OPERAND(OPTIONS));
  const int64_t m = (int64_t)extended(REGISTER(RM), 32, OPERAND(OPTIONS));
  REGISTER(RD) = m ? (uint32_t)(n / m) : 0;
}

bool arm_divide(Decoding *decoding, bool is_signed, Registers registers) {
  registers.a = ZERO_REGISTER;
  use_registers(decoding, registers);
  set_operand(decoding, OPTIONS, is_signed);
  return run_by(decoding, divide);
}
