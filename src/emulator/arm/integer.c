// Data processing: the barrel shifter, and the operations that take its result.
#include "code/arm_immediate.h"
#include "emulator/arm/decode.h"

enum {
  CARRY_AT = 32
};

uint64_t arm_shift(uint32_t value, Shift shift, unsigned amount, uint64_t nzcv) {
  const uint64_t carry = (nzcv & NZCV_C) != 0;
  if (amount == 0)
    return value | carry << CARRY_AT;
  const unsigned most = amount > 33 ? 33 : amount;
  uint64_t doubled = 0; // the result, and below it the last bit that was shifted out
  switch (shift) {
  case SHIFT_LSL:
    return (uint64_t)value << most & low_mask(CARRY_AT + 1);
  case SHIFT_LSR:
  case SHIFT_ASR:
    doubled = (uint64_t)((int64_t)extended(value, 32, shift == SHIFT_ASR) >> (most - 1));
    break;
  case SHIFT_ROR:
    doubled = rotated_right(value, amount, 32) << 1;
    doubled |= doubled >> 32;
    break;
  default:
    doubled = value | carry << 32;
  }
  return (uint32_t)(doubled >> 1) | (doubled & 1) << CARRY_AT;
}

static uint64_t second_operand(const Cpu *cpu, const Instruction *instruction) {
  return arm_shift((uint32_t)(REGISTER(RM) + (uint64_t)instruction->immediate), OPERAND(SHIFT),
                   OPERAND(AMOUNT) + (uint8_t)REGISTER(RA), cpu->registers[NZCV_REGISTER]);
}

// OPTIONS says whether it sets the flags.
static void logical(Cpu *cpu, const Instruction *instruction) {
  const uint64_t a = REGISTER(RN);
  const uint64_t b = second_operand(cpu, instruction);
  const Alu operation = OPERAND(KIND);
  const uint32_t result = (uint32_t)(operation == ALU_ORR   ? a | b
                                     : operation == ALU_AND ? a & b
                                     : operation == ALU_EOR ? a ^ b
                                     : operation == ALU_BIC ? a & ~b
                                                            : a | ~b);
  uint64_t *nzcv = &cpu->registers[NZCV_REGISTER];
  REGISTER(RD) = result;
  if (OPERAND(OPTIONS))
    *nzcv = nzcv_of_result(result, 32) | (b >> CARRY_AT) * NZCV_C | (*nzcv & NZCV_V);
}

static bool takes_carry(Alu operation) {
  return operation >= ALU_ADC && operation <= ALU_RSC;
}

static void arithmetic(Cpu *cpu, const Instruction *instruction) {
  const Alu operation = OPERAND(KIND);
  uint64_t *nzcv = &cpu->registers[NZCV_REGISTER];
  uint64_t a = REGISTER(RN);
  uint64_t b = second_operand(cpu, instruction);
  a = operation == ALU_RSB || operation == ALU_RSC ? ~a : a;
  b = operation == ALU_SUB || operation == ALU_SBC ? ~b : b;
  const bool carry = takes_carry(operation) ? (*nzcv & NZCV_C) != 0 : operation != ALU_ADD;
  REGISTER(RD) = (uint32_t)(a + b + carry);
  if (OPERAND(OPTIONS))
    *nzcv = nzcv_of_sum(a, b, carry, 32);
}

// The commonest form of all, which is also mov.
static void add(Cpu *cpu, const Instruction *instruction) {
  REGISTER(RD) = (uint32_t)(REGISTER(RN) + REGISTER(RM) + (uint64_t)instruction->immediate);
}

static Handler *handler_for(Alu operation, unsigned n, Shifted operand, bool sets_flags) {
  const bool is_plain = !sets_flags && operand.amount == 0 && operand.by == ZERO_REGISTER;
  if (is_plain && (operation == ALU_ADD || (operation == ALU_ORR && n == ZERO_REGISTER)))
    return add;
  return operation >= ALU_SUB && operation <= ALU_RSC ? arithmetic : logical;
}

bool arm_alu(Decoding *decoding, Alu operation, unsigned d, unsigned n, Shifted operand,
             bool sets_flags) {
  static const uint8_t COMPARISONS[] = {ALU_AND, ALU_EOR, ALU_SUB, ALU_ADD};
  if (operation >= ALU_TST && operation <= ALU_CMN) {
    operation = COMPARISONS[operation - ALU_TST];
    d = DISCARD_REGISTER;
  } else if (operation == ALU_MOV || operation == ALU_MVN) {
    operation = operation == ALU_MOV ? ALU_ORR : ALU_ORN;
    n = ZERO_REGISTER;
  }
  if (d == PROGRAM_COUNTER && sets_flags) // a return from an exception
    return decode_as_unsupported(decoding);
  if (d == PROGRAM_COUNTER) {
    set_operand(decoding, JUMPS, is_thumb(decoding) ? JUMP_IN_THUMB : JUMP_EXCHANGING);
    if (n == ZERO_REGISTER && operand.m == LINK_REGISTER)
      decoding->instruction->flow = FLOW_RETURN;
  }
  use_registers(decoding, (Registers){d, n, operand.m, operand.by});
  set_operand(decoding, KIND, operation);
  set_operand(decoding, SHIFT, operand.shift);
  set_operand(decoding, AMOUNT, operand.amount);
  set_operand(decoding, OPTIONS, sets_flags);
  decoding->instruction->immediate = operand.immediate;
  decoding->dataflow.reads |= takes_carry(operation) || operand.shift == SHIFT_RRX ? FLAGS_BIT : 0;
  decoding->dataflow.writes |= sets_flags ? FLAGS_BIT : 0;
  return run_by(decoding, handler_for(operation, n, operand, sets_flags));
}

static void move_top(Cpu *cpu, const Instruction *instruction) {
  REGISTER(RD) = (uint16_t)REGISTER(RD) | (uint64_t)instruction->immediate << 16;
}

// movw and movt
bool arm_move_half(Decoding *decoding, unsigned d, bool is_top) {
  const uint16_t half =
      (uint16_t)arm_immediate(decoding->word, is_thumb(decoding) ? THUMB_MOVE : A32_MOVE);
  use_result(decoding, RD, d);
  if (!is_top)
    return decode_as_constant(decoding, half);
  use_source(decoding, RN, d);
  decoding->instruction->immediate = half;
  return run_by(decoding, move_top);
}
