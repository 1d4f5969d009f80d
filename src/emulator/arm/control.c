// Branches, status registers and coprocessors. A direct branch has its target in the immediate.
#include "emulator/arm/decode.h"

static void branch(Cpu *cpu, const Instruction *instruction) {
  const Address target = REGISTER(RM) + (Address)instruction->immediate;
  REGISTER(RD) = cpu->pc;
  cpu->pc = target;
}

static void use_target(Decoding *decoding, int64_t offset, bool exchanges) {
  const uint32_t from = pc_value(decoding->pc) & (exchanges ? ~3U : ~0U);
  decoding->instruction->immediate = (from + (uint32_t)offset) | (is_thumb(decoding) != exchanges);
}

bool arm_branch(Decoding *decoding, int64_t offset, BranchLink link) {
  use_target(decoding, offset, link == LINK_OTHER_MODE);
  set_operand(decoding, RM, ZERO_REGISTER);
  use_result(decoding, RD, link ? LINK_REGISTER : DISCARD_REGISTER);
  return branch_by(decoding, branch, link ? FLOW_CALL : FLOW_JUMP);
}

bool arm_branch_to_register(Decoding *decoding, unsigned m, bool links) {
  use_address(decoding, RM, m);
  use_result(decoding, RD, links ? LINK_REGISTER : DISCARD_REGISTER);
  return branch_by(decoding, branch,
                   links                ? FLOW_CALL
                   : m == LINK_REGISTER ? FLOW_RETURN
                                        : FLOW_JUMP);
}

static void branch_on_zero(Cpu *cpu, const Instruction *instruction) {
  if ((REGISTER(RN) == 0) == OPERAND(KIND))
    cpu->pc = (Address)instruction->immediate;
}

bool arm_branch_on_zero(Decoding *decoding, unsigned n, unsigned offset, bool if_zero) {
  use_target(decoding, offset, false);
  use_source(decoding, RN, n);
  set_operand(decoding, KIND, if_zero);
  return branch_by(decoding, branch_on_zero, FLOW_JUMP);
}

static void branch_by_table(Cpu *cpu, const Instruction *instruction) {
  const uint32_t entry = (uint32_t)(REGISTER(RN) + REGISTER(RM) * OPERAND(SIZE));
  cpu->pc += 2 * load_sized(cpu, entry, OPERAND(SIZE));
}

bool arm_branch_by_table(Decoding *decoding, unsigned n, unsigned m, unsigned size) {
  use_address(decoding, RN, n);
  use_address(decoding, RM, m);
  set_operand(decoding, SIZE, size);
  return branch_by(decoding, branch_by_table, FLOW_JUMP);
}

// The mode, the masks of interrupts and the saturation flag are not modelled.
bool arm_read_status(Decoding *decoding, unsigned d) {
  use_result(decoding, RD, d);
  return decode_as_unknown(decoding);
}

static void write_status(Cpu *cpu, const Instruction *instruction) {
  const uint64_t value = REGISTER(RN);
  REGISTER(RD) = value >> NZCV_SHIFT;
  REGISTER(RD2) = 0;
  for (unsigned byte = 0; byte < 4; byte++)
    REGISTER(RD2) |= (value >> (16 + byte) & 1) * 0xff << 8 * byte;
}

bool arm_write_status(Decoding *decoding, unsigned n, bool writes_flags, bool writes_ge) {
  use_source(decoding, RN, n);
  set_operand(decoding, RD, writes_flags ? NZCV_REGISTER : DISCARD_REGISTER);
  use_result(decoding, RD2, writes_ge ? GE_REGISTER : DISCARD_REGISTER);
  decoding->dataflow.writes |= writes_flags ? FLAGS_BIT : 0;
  return run_by(decoding, write_status);
}

static void read_thread_pointer(Cpu *cpu, const Instruction *instruction) {
  REGISTER(RD) = cpu->thread_pointer;
}

static bool decode_thread_pointer(Decoding *decoding) {
  use_result(decoding, RD, register_at(decoding, 12));
  return run_by(decoding, read_thread_pointer);
}

// mrc and mrrc. In place of r15 they write the flags.
static bool decode_coprocessor_read(Decoding *decoding) {
  use_result(decoding, RD, register_or(decoding, 12, DISCARD_REGISTER));
  if (!flag(decoding, 25))
    use_result(decoding, RD2, register_or(decoding, 16, DISCARD_REGISTER));
  decoding->dataflow.writes |= register_at(decoding, 12) == PROGRAM_COUNTER ? FLAGS_BIT : 0;
  return decode_as_unknown(decoding);
}

bool arm_decode_coprocessor(Decoding *decoding) {
  static const Encoding TABLE[] = {
      {0x00000e00, 0x00000a00, arm_decode_vfp},
      {0x0fff0fff, 0x0e1d0f70, decode_thread_pointer},
      {0x0f100e10, 0x0e100e10, decode_coprocessor_read},
      {0x0ff00e00, 0x0c500e00, decode_coprocessor_read},
      {0x0f100e10, 0x0e000e10, decode_as_no_operation}, // barriers, cache maintenance
      {0, 0, decode_as_unsupported}};
  return decode_by_table(decoding, TABLE);
}
