// Moves between the bank of VFP and NEON, and memory or general registers.
#include "emulator/arm/bank.h"

enum {
  FIRST_LANE = AMOUNT,
  LANE_BITS = SHIFT,
  FPSCR = 1
};

// ---- Memory. SIZE words from RD on lie at RN plus the immediate, and RN steps by AMOUNT words.

static void step(Cpu *cpu, const Instruction *instruction) {
  const uint64_t bytes = (uint64_t)4 * OPERAND(AMOUNT);
  REGISTER(WRITE_BACK) = (uint32_t)(REGISTER(RN) + (instruction->immediate < 0 ? -bytes : bytes));
}

static void load_words(Cpu *cpu, const Instruction *instruction) {
  uint32_t address = (uint32_t)(REGISTER(RN) + (uint64_t)instruction->immediate);
  for (unsigned word = OPERAND(RD); word < OPERAND(RD) + OPERAND(SIZE); word++, address += 4)
    *bank_word(cpu, word) = (uint32_t)cpu_reload(cpu, address, 4, bank_bit(word));
  step(cpu, instruction);
}

static void store_words(Cpu *cpu, const Instruction *instruction) {
  uint32_t address = (uint32_t)(REGISTER(RN) + (uint64_t)instruction->immediate);
  for (unsigned word = OPERAND(RD); word < OPERAND(RD) + OPERAND(SIZE); word++, address += 4)
    cpu_spill(cpu, address, 4, *bank_word(cpu, word), bank_bit(word));
  step(cpu, instruction);
}

// vldr, vstr, vldm and vstm. An odd count of words for doubles is fldmx's, which skips one.
static bool decode_memory(Decoding *decoding) {
  const bool is_single = flag(decoding, 24) && !flag(decoding, 21);
  const unsigned base = register_at(decoding, 16);
  const unsigned count = field(decoding, 0, 8);
  const int64_t offset = 4 * (int64_t)count;
  View view = view_at(decoding, FIELD_D, vfp_words(decoding));
  view.words = is_single ? view.words : count - count % view.words;
  if (flag(decoding, 20))
    use_view_result(decoding, RD, view);
  set_operand(decoding, RD, view.first);
  set_operand(decoding, SIZE, view.words);
  set_operand(decoding, AMOUNT, count);
  set_operand(decoding, WRITE_BACK, flag(decoding, 21) ? base : DISCARD_REGISTER);
  use_address(decoding, RN, base);
  decoding->instruction->immediate = !flag(decoding, 23) ? -offset : is_single ? offset : 0;
  decoding->instruction->immediate -= literal_bias(decoding, base);
  return run_by(decoding, flag(decoding, 20) ? load_words : store_words);
}

// ---- General registers

static void pair_to_bank(Cpu *cpu, const Instruction *instruction) {
  bank_set(cpu, (View){OPERAND(RD), 2}, (Quad){{REGISTER(RN) | REGISTER(RM) << 32}});
}

static void pair_from_bank(Cpu *cpu, const Instruction *instruction) {
  REGISTER(RD) = *bank_word(cpu, OPERAND(RN));
  REGISTER(RD2) = *bank_word(cpu, OPERAND(RN) + 1U);
}

static bool decode_pair(Decoding *decoding) {
  const View view = {view_at(decoding, FIELD_M, vfp_words(decoding)).first, 2};
  if (flag(decoding, 20)) {
    use_result(decoding, RD, register_at(decoding, 12));
    use_result(decoding, RD2, register_at(decoding, 16));
    use_view_source(decoding, RN, view);
    return run_by(decoding, pair_from_bank);
  }
  use_source(decoding, RN, register_at(decoding, 12));
  use_source(decoding, RM, register_at(decoding, 16));
  use_view_result(decoding, RD, view);
  return run_by(decoding, pair_to_bank);
}

// RN goes to KIND lanes of the SIZE words from RD on.
static void to_lanes(Cpu *cpu, const Instruction *instruction) {
  Quad value = bank_get(cpu, OPERAND(RD));
  for (unsigned i = 0; i < OPERAND(KIND); i++)
    lane_set(&value, OPERAND(LANE_BITS), OPERAND(FIRST_LANE) + i, REGISTER(RN));
  bank_set(cpu, (View){OPERAND(RD), OPERAND(SIZE)}, value);
}

// OPTIONS says whether the lane has a sign.
static void from_lane(Cpu *cpu, const Instruction *instruction) {
  const Quad value = bank_get(cpu, OPERAND(RN));
  REGISTER(RD) = (uint32_t)extended(lane_get(&value, OPERAND(LANE_BITS), OPERAND(FIRST_LANE)),
                                    OPERAND(LANE_BITS), OPERAND(OPTIONS));
}

static bool decode_lanes(Decoding *decoding, View view, unsigned bits, unsigned first,
                         unsigned count) {
  set_operand(decoding, LANE_BITS, bits);
  set_operand(decoding, FIRST_LANE, first);
  if (flag(decoding, 20)) {
    use_result(decoding, RD, register_at(decoding, 12));
    use_view_source(decoding, RN, view);
    set_operand(decoding, OPTIONS, !flag(decoding, 23));
    return run_by(decoding, from_lane);
  }
  use_source(decoding, RN, register_at(decoding, 12));
  use_view_result(decoding, RD, view);
  set_operand(decoding, SIZE, view.words);
  set_operand(decoding, KIND, count);
  return run_by(decoding, to_lanes);
}

static bool decode_single(Decoding *decoding) {
  return decode_lanes(decoding, view_at(decoding, FIELD_N, 1), 32, 0, 1);
}

static bool decode_scalar(Decoding *decoding) {
  const unsigned byte = field(decoding, 21, 1) << 2 | field(decoding, 5, 2);
  const unsigned scale = flag(decoding, 22) ? 0 : flag(decoding, 5) ? 1 : 2;
  return decode_lanes(decoding, view_at(decoding, FIELD_N, 2), 8U << scale, byte >> scale, 1);
}

static bool decode_duplicate(Decoding *decoding) {
  const View view = view_at(decoding, FIELD_N, 2U << flag(decoding, 21));
  const unsigned bits = flag(decoding, 22) ? 8 : flag(decoding, 5) ? 16 : 32;
  return decode_lanes(decoding, view, bits, 0, 32 * view.words / bits);
}

// ---- FPSCR

static void copy_flags(Cpu *cpu, const Instruction *instruction) {
  (void)instruction;
  cpu->registers[NZCV_REGISTER] = cpu->registers[FLOAT_FLAGS_REGISTER];
}

static void read_control(Cpu *cpu, const Instruction *instruction) {
  REGISTER(RD) = cpu->registers[FLOAT_CONTROL_REGISTER];
  cpu_unknown_result(cpu, "the floating-point exception flags");
}

static void write_control(Cpu *cpu, const Instruction *instruction) {
  cpu->registers[FLOAT_CONTROL_REGISTER] = REGISTER(RN);
  REGISTER(RD) = REGISTER(RN) >> NZCV_SHIFT;
}

// vmrs and vmsr
static bool decode_control(Decoding *decoding) {
  const unsigned t = register_at(decoding, 12);
  const bool is_fpscr = field(decoding, 16, 4) == FPSCR;
  if (!flag(decoding, 20)) {
    use_source(decoding, RN, t);
    use_result(decoding, RD, is_fpscr ? FLOAT_FLAGS_REGISTER : DISCARD_REGISTER);
    return is_fpscr ? run_by(decoding, write_control) : decode_as_no_operation(decoding);
  }
  if (t == PROGRAM_COUNTER) {
    use_source(decoding, RN, FLOAT_FLAGS_REGISTER);
    decoding->dataflow.writes |= FLAGS_BIT;
    return run_by(decoding, copy_flags);
  }
  use_result(decoding, RD, t);
  return is_fpscr ? run_by(decoding, read_control) : decode_as_unknown(decoding);
}

bool arm_decode_transfer(Decoding *decoding) {
  static const Encoding TABLE[] = {{0x03e00000, 0x00400000, decode_pair},
                                   {0x03800000, 0x00000000, decode_as_unsupported}, // vlstm
                                   {0x02000000, 0x00000000, decode_memory},
                                   {0x00e00100, 0x00000000, decode_single},
                                   {0x00e00100, 0x00e00000, decode_control},
                                   {0x00900100, 0x00800100, decode_duplicate},
                                   {0x00000100, 0x00000100, decode_scalar},
                                   {0, 0, decode_as_unsupported}};
  return decode_by_table(decoding, TABLE);
}
