// ld1 to ld4 and st1 to st4. Memory holds an array of structures, and each member of a structure
// has a register: ld3 puts the red, green and blue of each pixel into the same lane of three.
#include "emulator/aarch64/decode.h"

enum {
  REGISTERS = FIRST_OWN_OPERAND,
  MEMBERS,
  LANE_BITS,
  FIRST_LANE,
  LANES,
  COPIES, // how many lanes a loaded member fills
  KEEPS_OTHERS,
  STEPPED
};

typedef struct Layout {
  unsigned registers, members, bits, first_lane, lanes, copies;
  bool keeps_others;
} Layout;

static Address member_address(const Cpu *cpu, const Instruction *instruction, unsigned index,
                              unsigned lane) {
  const unsigned position =
      OPERAND(MEMBERS) == 1 ? index * OPERAND(LANES) + lane : lane * OPERAND(MEMBERS) + index;
  return REGISTER(RN) + position * OPERAND(LANE_BITS) / 8U;
}

static void step(Cpu *cpu, const Instruction *instruction) {
  REGISTER(STEPPED) = REGISTER(RN) + REGISTER(RM) + (uint64_t)instruction->immediate;
}

static void load_structures(Cpu *cpu, const Instruction *instruction) {
  const unsigned bits = OPERAND(LANE_BITS);
  for (unsigned index = 0; index < OPERAND(REGISTERS); index++) {
    const unsigned number = (OPERAND(RD) + index) % VECTOR_REGISTERS;
    Quad vector = OPERAND(KEEPS_OTHERS) ? get_quad(cpu, number) : (Quad){{0}};
    for (unsigned lane = 0; lane < OPERAND(LANES); lane++) {
      const uint64_t value =
          load_sized(cpu, member_address(cpu, instruction, index, lane), bits / 8);
      for (unsigned copy = 0; copy < OPERAND(COPIES); copy++)
        lane_set(&vector, bits, OPERAND(FIRST_LANE) + lane + copy, value);
    }
    set_quad(cpu, number, vector);
  }
  step(cpu, instruction);
}

static void store_structures(Cpu *cpu, const Instruction *instruction) {
  const unsigned bits = OPERAND(LANE_BITS);
  for (unsigned index = 0; index < OPERAND(REGISTERS); index++) {
    const Quad vector = get_quad(cpu, (OPERAND(RD) + index) % VECTOR_REGISTERS);
    for (unsigned lane = 0; lane < OPERAND(LANES); lane++)
      store_sized(cpu, member_address(cpu, instruction, index, lane), bits / 8,
                  lane_get(&vector, bits, OPERAND(FIRST_LANE) + lane));
  }
  step(cpu, instruction);
}

static Layout all_lanes(const Decoding *decoding) {
  static const uint8_t REGISTER_COUNTS[16] = {4, 0, 4, 0, 3, 0, 3, 1, 2, 0, 2};
  const unsigned registers = REGISTER_COUNTS[field(decoding, 12, 4)];
  const unsigned members = flag(decoding, 13) ? 1 : registers;
  const unsigned bits = members == 1 ? 64 : 8U << field(decoding, 10, 2);
  return (Layout){registers, members, bits, 0, (64U << flag(decoding, 30)) / bits, 1, false};
}

static Layout one_lane(const Decoding *decoding) {
  const unsigned members = (field(decoding, 13, 1) << 1 | field(decoding, 21, 1)) + 1;
  unsigned scale = field(decoding, 14, 2);
  if (scale == 3) { // ld1r
    const unsigned bits = 8U << field(decoding, 10, 2);
    return (Layout){members, members, bits, 0, 1, (64U << flag(decoding, 30)) / bits, false};
  }
  scale += scale == 2 && flag(decoding, 10);
  const unsigned byte = field(decoding, 30, 1) << 3 | field(decoding, 10, 3);
  return (Layout){members, members, 8U << scale, byte >> scale, 1, 1, true};
}

bool aarch64_decode_structures(Decoding *decoding) {
  const Layout layout = flag(decoding, 24) ? one_lane(decoding) : all_lanes(decoding);
  const bool loads = flag(decoding, 22);
  const bool steps = flag(decoding, 23);
  for (unsigned index = layout.registers; index--;)
    (loads ? use_vector_result : use_vector_source)(
        decoding, RD, (field(decoding, AT_RD, 5) + index) % VECTOR_REGISTERS);
  use_address(decoding, RN, field(decoding, AT_RN, 5));
  use_address(decoding, RM, steps ? or_zero(decoding, AT_RM) : ZERO_REGISTER);
  if (or_zero(decoding, AT_RM) == ZERO_REGISTER)
    decoding->instruction->immediate = layout.registers * layout.lanes * layout.bits / 8;
  set_operand(decoding, STEPPED, steps ? field(decoding, AT_RN, 5) : DISCARD_REGISTER);
  set_operand(decoding, REGISTERS, layout.registers);
  set_operand(decoding, MEMBERS, layout.members);
  set_operand(decoding, LANE_BITS, layout.bits);
  set_operand(decoding, FIRST_LANE, layout.first_lane);
  set_operand(decoding, LANES, layout.lanes);
  set_operand(decoding, COPIES, layout.copies);
  set_operand(decoding, KEEPS_OTHERS, layout.keeps_others);
  return layout.registers && run_by(decoding, loads ? load_structures : store_structures);
}
