// vld1 to vld4 and vst1 to vst4. Memory holds an array of structures, and each member of a
// structure goes to a d register of its own, or to a row of them.
#include "emulator/arm/bank.h"

// It takes the place of the immediate.
typedef struct Layout {
  uint8_t members;
  uint8_t spacing; // from one member's registers to the next's
  uint8_t rows;    // registers for each member
  uint8_t bytes;   // of a lane
  uint8_t first_lane, lanes;
  bool fills; // one structure is loaded into all lanes
} Layout;

_Static_assert(sizeof(Layout) <= sizeof(int64_t), "a layout must fit in the immediate");

static unsigned word_of(const Layout *layout, unsigned first, unsigned member, unsigned row) {
  return (first + 2 * (member * layout->spacing + row)) % BANK_WORDS;
}

static void transfer_lane(Cpu *cpu, const Layout *layout, unsigned word, unsigned lane,
                          uint32_t address, bool loads) {
  const unsigned bits = 8U * layout->bytes;
  Quad value = bank_get(cpu, word);
  if (!loads) {
    store_sized(cpu, address, layout->bytes, lane_get(&value, bits, lane));
    return;
  }
  const uint64_t loaded = load_sized(cpu, address, layout->bytes);
  lane_set(&value, bits, lane, loaded);
  bank_set(cpu, (View){word, 2}, layout->fills ? (Quad){{replicated(loaded, bits)}} : value);
}

// KIND is set for a load. The base steps by RM and by AMOUNT.
static void transfer(Cpu *cpu, const Instruction *instruction) {
  Layout layout;
  memcpy(&layout, &instruction->immediate, sizeof layout);
  uint32_t address = (uint32_t)REGISTER(RN);
  for (unsigned row = 0; row < layout.rows; row++) {
    address = layout.fills ? (uint32_t)REGISTER(RN) : address;
    for (unsigned lane = 0; lane < layout.lanes; lane++)
      for (unsigned member = 0; member < layout.members; member++, address += layout.bytes)
        transfer_lane(cpu, &layout, word_of(&layout, OPERAND(RD), member, row),
                      layout.first_lane + lane, address, OPERAND(KIND));
  }
  REGISTER(WRITE_BACK) = (uint32_t)(REGISTER(RN) + REGISTER(RM) + OPERAND(AMOUNT));
}

static Layout all_lanes(const Decoding *decoding) {
  static const uint8_t TYPES[16][3] = {{4, 1, 1}, {4, 2, 1}, {1, 0, 4}, {2, 2, 2},
                                       {3, 1, 1}, {3, 2, 1}, {1, 0, 3}, {1, 0, 1},
                                       {2, 1, 1}, {2, 2, 1}, {1, 0, 2}};
  const uint8_t *type = TYPES[field(decoding, 8, 4)];
  const uint8_t bytes = (uint8_t)(type[0] == 1 ? 8 : 1U << field(decoding, 6, 2));
  return (Layout){type[0], type[1], type[2], bytes, 0, 8 / bytes, false};
}

static Layout one_lane(const Decoding *decoding) {
  Layout layout = {.members = (uint8_t)(field(decoding, 8, 2) + 1), .rows = 1, .lanes = 1};
  unsigned scale = field(decoding, 10, 2);
  layout.fills = scale == 3;
  if (layout.fills) {
    scale = field(decoding, 6, 2) == 3 ? 2 : field(decoding, 6, 2);
    layout.spacing = 1 + flag(decoding, 5);
    layout.rows = layout.members == 1 ? layout.spacing : 1;
  } else {
    layout.spacing = scale && flag(decoding, 4 + scale) ? 2 : 1;
    layout.first_lane = (uint8_t)(field(decoding, 4, 4) >> (scale + 1));
  }
  layout.bytes = (uint8_t)(1U << scale);
  return layout;
}

bool arm_decode_structures(Decoding *decoding) {
  const Layout layout = flag(decoding, 23) ? one_lane(decoding) : all_lanes(decoding);
  const unsigned first = view_at(decoding, FIELD_D, 2).first;
  const unsigned step = register_at(decoding, 0);
  const bool loads = flag(decoding, 21);
  const bool steps_by_size = step == STACK_POINTER || step == PROGRAM_COUNTER;
  for (unsigned member = layout.members; member--;)
    for (unsigned row = layout.rows; row--;)
      (loads ? use_view_result : use_view_source)(decoding, RD,
                                                  (View){word_of(&layout, first, member, row), 2});
  use_address(decoding, RN, register_at(decoding, 16));
  use_address(decoding, RM, steps_by_size ? ZERO_REGISTER : step);
  set_operand(decoding, WRITE_BACK,
              step == PROGRAM_COUNTER ? DISCARD_REGISTER : register_at(decoding, 16));
  if (steps_by_size)
    set_operand(decoding, AMOUNT,
                (layout.fills ? 1U : layout.rows) * layout.lanes * layout.members * layout.bytes);
  set_operand(decoding, KIND, loads);
  memcpy(&decoding->instruction->immediate, &layout, sizeof layout);
  return layout.members && run_by(decoding, transfer);
}
