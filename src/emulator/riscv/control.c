// Branches, and control and status registers.
#include "emulator/riscv/decode.h"

enum {
  CSR_FRM = 2,
  CSR_FCSR = 3,
  ECALL = 0x00000073,
  EBREAK = 0x00100073,
  WFI = 0x10500073
};

static const uint32_t UNIMP = 0xc0001073;

// KIND is funct3: equal, less or below, and a bit that negates it.
static void branch(Cpu *cpu, const Instruction *instruction) {
  const uint64_t a = REGISTER(RN);
  const uint64_t b = REGISTER(RM);
  const unsigned kind = OPERAND(KIND);
  const bool holds = kind < 4   ? a == b
                     : kind < 6 ? sign_extended(a, OPERAND(XLEN)) < sign_extended(b, OPERAND(XLEN))
                                : a < b;
  if (holds != (kind & 1))
    cpu->pc = (Address)instruction->immediate;
}

bool riscv_decode_branch(Decoding *decoding) {
  use_source(decoding, RN, rs1_of(decoding));
  use_source(decoding, RM, rs2_of(decoding));
  set_operand(decoding, KIND, funct3_of(decoding));
  decoding->instruction->immediate = (int64_t)decoding->pc + immediate_in(decoding->word, LAYOUT_B);
  return funct3_of(decoding) >> 1 != 1 && branch_by(decoding, branch, FLOW_JUMP);
}

static void jump_and_link(Cpu *cpu, const Instruction *instruction) {
  const Address target = effective_address(cpu, instruction) & ~(Address)1;
  REGISTER(RD) = cpu->pc;
  cpu->pc = target;
}

// Code that links through another register than ra, such as __riscv_save_4, is part of its caller.
bool riscv_decode_jump(Decoding *decoding) {
  const bool is_direct = flag(decoding, 3);
  const unsigned base = is_direct ? 0 : rs1_of(decoding);
  const Flow flow = rd_of(decoding) == RETURN_REGISTER ? FLOW_CALL
                    : base == RETURN_REGISTER          ? FLOW_RETURN
                                                       : FLOW_JUMP;
  use_rd(decoding);
  use_address(decoding, RN, base);
  decoding->instruction->immediate =
      is_direct ? (int64_t)decoding->pc + immediate_in(decoding->word, LAYOUT_J)
                : immediate_in(decoding->word, LAYOUT_I);
  return branch_by(decoding, jump_and_link, flow);
}

// KIND is 1 to write, 2 to set bits and 3 to clear them. Of fcsr only the rounding mode is kept,
// which stands BITS up.
static void access_rounding_mode(Cpu *cpu, const Instruction *instruction) {
  const uint64_t value = (REGISTER(RN) | (uint64_t)instruction->immediate) >> OPERAND(BITS) & 7;
  uint64_t *mode = &cpu->registers[FLOAT_CONTROL_REGISTER];
  REGISTER(RD) = *mode;
  *mode = OPERAND(KIND) == 1 ? value : OPERAND(KIND) == 2 ? *mode | value : *mode & ~value;
  if (OPERAND(BITS) && OPERAND(RD) != DISCARD_REGISTER)
    cpu_unknown_result(cpu, "the floating-point exception flags");
}

bool riscv_decode_system(Decoding *decoding) {
  const unsigned csr = field(decoding, 20, 12);
  if (decoding->word == EBREAK || decoding->word == UNIMP)
    return decode_as_trap(decoding);
  if (decoding->word == ECALL)
    return decode_as_system_call(decoding);
  if (field(decoding, 12, 2) == 0)
    return decoding->word == WFI ? decode_as_no_operation(decoding)
                                 : decode_as_unsupported(decoding);
  use_rd(decoding);
  if (csr != CSR_FRM && csr != CSR_FCSR)
    return rd_of(decoding) ? decode_as_unknown(decoding) : decode_as_no_operation(decoding);
  use_source(decoding, RN, flag(decoding, 14) ? 0 : rs1_of(decoding));
  decoding->instruction->immediate = flag(decoding, 14) ? rs1_of(decoding) : 0;
  set_operand(decoding, KIND, field(decoding, 12, 2));
  set_operand(decoding, BITS, csr == CSR_FCSR ? 5 : 0);
  return run_by(decoding, access_rounding_mode);
}
