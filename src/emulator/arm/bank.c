// Views of the bank of registers, and arithmetic on their lanes.
#include "emulator/arm/bank.h"

View view_at(const Decoding *decoding, RegisterField which, unsigned words) {
  static const uint8_t FOUR_BITS[] = {12, 16, 0};
  static const uint8_t ONE_BIT[] = {22, 7, 5};
  const unsigned four = field(decoding, FOUR_BITS[which], 4);
  const unsigned one = field(decoding, ONE_BIT[which], 1);
  return (View){words == 1 ? four << 1 | one : 2 * (one << 4 | four), words};
}

Quad bank_get(Cpu *cpu, unsigned first) {
  Quad value = {{0}};
  for (unsigned i = 0; i < 4; i++)
    value.halves[i / 2] |= (uint64_t)*bank_word(cpu, first + i) << i % 2 * 32;
  return value;
}

void bank_set(Cpu *cpu, View view, Quad value) {
  for (unsigned i = 0; i < view.words; i++)
    *bank_word(cpu, view.first + i) = (uint32_t)lane_get(&value, 32, i);
}

static RegisterSet bits_of(View view) {
  RegisterSet set = 0;
  for (unsigned i = 0; i < view.words; i++)
    set |= bank_bit(view.first + i);
  return set;
}

void use_view_source(Decoding *decoding, unsigned operand, View view) {
  set_operand(decoding, operand, view.first);
  decoding->dataflow.reads |= bits_of(view);
}

void use_view_result(Decoding *decoding, unsigned operand, View view) {
  set_operand(decoding, operand, view.first);
  decoding->dataflow.writes |= bits_of(view);
}

// KIND is set for NEON.
static void compute(Cpu *cpu, const Instruction *instruction) {
  if (!passes(cpu, instruction))
    return;
  const LaneForm form = lanes_restore(instruction);
  const LaneSources sources = {
      bank_get(cpu, OPERAND(RN)), bank_get(cpu, OPERAND(RM)), bank_get(cpu, OPERAND(RD)),
      OPERAND(KIND) ? CONTROL_FLUSH | CONTROL_DEFAULT_NAN : cpu->registers[FLOAT_CONTROL_REGISTER]};
  bank_set(cpu, (View){OPERAND(RD), OPERAND(SIZE)}, lanes_apply(cpu, &form, &sources));
}

bool arm_lanes(Decoding *decoding, LaneForm form, unsigned width, LaneViews views) {
  use_view_result(decoding, RD, views.result);
  if (!lanes_fit(&form, width))
    return decode_as_unknown(decoding);
  if (lanes_read_first(&form))
    use_view_source(decoding, RN, views.first);
  if (lanes_read_second(&form))
    use_view_source(decoding, RM, views.second);
  if (lanes_read_old(&form))
    use_view_source(decoding, RD, views.result);
  set_operand(decoding, SIZE, views.result.words);
  set_operand(decoding, KIND, width != 0);
  lanes_save(decoding->instruction, &form);
  decoding->mode |= TESTS_CONDITION;
  return run_by(decoding, compute);
}
