// Branches, hints and system registers. A direct branch has its target in the immediate.
#include "emulator/aarch64/decode.h"

// As op0, op1, CRn, CRm and op2 in a row.
enum {
  SYSTEM_NZCV = 0xda10,
  SYSTEM_FPCR = 0xda20,
  SYSTEM_TPIDR_EL0 = 0xde82,
  SYSTEM_TPIDRRO_EL0 = 0xde83
};

static void jump(Cpu *cpu, const Instruction *instruction) {
  cpu->pc = (Address)instruction->immediate;
}

static void call(Cpu *cpu, const Instruction *instruction) {
  cpu->registers[LINK_REGISTER] = cpu->pc;
  jump(cpu, instruction);
}

static void jump_if(Cpu *cpu, const Instruction *instruction) {
  if (passes(cpu, instruction))
    jump(cpu, instruction);
}

// Tests the bits of RN that the displacement has.
static void jump_if_bits(Cpu *cpu, const Instruction *instruction) {
  if (((REGISTER(RN) & (uint64_t)instruction->displacement) != 0) == OPERAND(KIND))
    jump(cpu, instruction);
}

static void jump_to_register(Cpu *cpu, const Instruction *instruction) {
  const Address target = REGISTER(RN);
  REGISTER(RD) = cpu->pc;
  cpu->pc = target;
}

static void use_target(Decoding *decoding, unsigned low, unsigned bits) {
  decoding->instruction->immediate = (int64_t)decoding->pc + 4 * signed_field(decoding, low, bits);
}

static bool decode_direct(Decoding *decoding) {
  use_target(decoding, 0, 26);
  if (!flag(decoding, 31))
    return branch_by(decoding, jump, FLOW_JUMP);
  use_result(decoding, RD, LINK_REGISTER);
  return branch_by(decoding, call, FLOW_CALL);
}

static bool decode_conditional(Decoding *decoding) {
  use_target(decoding, 5, 19);
  use_condition(decoding, 0);
  return branch_by(decoding, jump_if, FLOW_JUMP);
}

// cbz, cbnz, tbz and tbnz
static bool decode_testing(Decoding *decoding) {
  const bool one_bit = flag(decoding, 25);
  const unsigned bit = field(decoding, 31, 1) << 5 | field(decoding, 19, 5);
  use_target(decoding, 5, one_bit ? 14 : 19);
  use_source(decoding, RN, or_zero(decoding, AT_RD));
  set_operand(decoding, KIND, flag(decoding, 24));
  decoding->instruction->displacement =
      (int64_t)(one_bit ? (uint64_t)1 << bit : low_mask(use_width(decoding)));
  return branch_by(decoding, jump_if_bits, FLOW_JUMP);
}

// br, blr and ret, each also with authentication.
static bool decode_indirect(Decoding *decoding) {
  static const Flow FLOWS[] = {FLOW_JUMP, FLOW_CALL, FLOW_RETURN, FLOW_JUMP};
  const Flow flow = FLOWS[field(decoding, 21, 2)];
  const bool implies_link = flow == FLOW_RETURN && flag(decoding, 11);
  use_address(decoding, RN, implies_link ? LINK_REGISTER : or_zero(decoding, AT_RN));
  use_result(decoding, RD, flow == FLOW_CALL ? LINK_REGISTER : DISCARD_REGISTER);
  return branch_by(decoding, jump_to_register, flow);
}

static uint64_t *system_register(Cpu *cpu, int64_t name) {
  return name == SYSTEM_NZCV   ? &cpu->registers[NZCV_REGISTER]
         : name == SYSTEM_FPCR ? &cpu->registers[FLOAT_CONTROL_REGISTER]
                               : &cpu->thread_pointer;
}

static void read_system(Cpu *cpu, const Instruction *instruction) {
  REGISTER(RD) = *system_register(cpu, instruction->immediate) << OPERAND(AMOUNT);
}

static void write_system(Cpu *cpu, const Instruction *instruction) {
  *system_register(cpu, instruction->immediate) = REGISTER(RN) >> OPERAND(AMOUNT);
}

// mrs and msr. What is written to a register that is not modelled can never be read back.
static bool decode_system_register(Decoding *decoding) {
  const unsigned name = field(decoding, 5, 16);
  const bool is_modelled = name == SYSTEM_NZCV || name == SYSTEM_FPCR || name == SYSTEM_TPIDR_EL0 ||
                           name == SYSTEM_TPIDRRO_EL0;
  const RegisterSet flags = name == SYSTEM_NZCV ? FLAGS_BIT : 0;
  set_operand(decoding, AMOUNT, flags ? NZCV_SHIFT : 0);
  decoding->instruction->immediate = name;
  if (flag(decoding, 21)) {
    use_result(decoding, RD, or_discard(decoding, AT_RD));
    decoding->dataflow.reads |= flags;
    return is_modelled ? run_by(decoding, read_system) : decode_as_unknown(decoding);
  }
  use_source(decoding, RN, or_zero(decoding, AT_RD));
  decoding->dataflow.writes |= flags;
  return is_modelled ? run_by(decoding, write_system) : decode_as_no_operation(decoding);
}

// cfinv, xaflag and axflag
static bool decode_flag_change(Decoding *decoding) {
  decoding->dataflow.writes |= FLAGS_BIT;
  return decode_as_unknown(decoding);
}

bool aarch64_decode_control(Decoding *decoding) {
  static const Encoding TABLE[] = {
      {0x7c000000, 0x14000000, decode_direct},
      {0xff000000, 0x54000000, decode_conditional},
      {0x7c000000, 0x34000000, decode_testing},
      {0xfe9f0000, 0xd61f0000, decode_indirect},
      {0xffd00000, 0xd5100000, decode_system_register},
      {0xffffff9f, 0xd500401f, decode_flag_change},
      {0xffffff00, 0xd50b7400, decode_as_unsupported},  // dc zva, which clears memory
      {0xfff00000, 0xd5000000, decode_as_no_operation}, // hints, barriers, cache maintenance
      {0xffe00000, 0xd4000000, decode_as_system_call},
      {0xff800000, 0xd4000000, decode_as_trap}, // brk, hlt
      {0, 0, decode_as_unsupported}};
  return decode_by_table(decoding, TABLE);
}
