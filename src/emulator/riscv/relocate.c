// RISC-V's relocations. Since a linker may shorten code, even the distance between two labels of
// one section is left to it, as a pair that adds the one and subtracts the other.
#include "emulator/risc/relocation.h"
#include "emulator/riscv/decode.h"
#include "object/leb128.h"

typedef enum FieldEncoding {
  UNKNOWN,
  NOTHING,
  REPLACE,
  SET,
  ADD,
  SUBTRACT,
  HIGH, // rounded, so that the signed low part completes it
  LOW_I,
  LOW_S,
  CALL, // auipc and jalr
  BRANCH,
  JUMP,
  C_BRANCH,
  C_JUMP,
  DESCRIPTOR_SKIPPED, // see patch_descriptor_call()
  DESCRIPTOR_HIGH,
  DESCRIPTOR_LOW
} FieldEncoding;

typedef struct Row {
  Formula formula;
  uint8_t bits;      // of data; 0 for a ULEB128
  bool follows_high; // its symbol is the label of the instruction that has the real one
} Row;

// clang-format off
#define DATA(encoding, bits) {{encoding, TO_SYMBOL, FROM_ZERO, 0}, bits, false}
#define RELATIVE(encoding, referent) {{encoding, referent, FROM_PLACE, 0}, 32, false}
#define ABSOLUTE(encoding, referent, bits) {{encoding, referent, FROM_ZERO, 0}, bits, false}
#define FOLLOWER(encoding) {{encoding, TO_SYMBOL, FROM_ZERO, 0}, 0, true}

static const Row ROWS[] = {
    [1] = DATA(SET, 32), DATA(SET, 64),
    [8] = ABSOLUTE(REPLACE, TO_TLS_OFFSET, 32), ABSOLUTE(REPLACE, TO_TLS_OFFSET, 64),  // TLS_DTPREL
    [10] = ABSOLUTE(SET, TO_TLS_OFFSET, 32), ABSOLUTE(SET, TO_TLS_OFFSET, 64), // TLS_TPREL
    [16] = RELATIVE(BRANCH, TO_SYMBOL), RELATIVE(JUMP, TO_CALLEE),
    [18] = RELATIVE(CALL, TO_CALLEE), RELATIVE(CALL, TO_CALLEE),
    [20] = RELATIVE(HIGH, TO_SLOT), RELATIVE(HIGH, TO_TLS_OFFSET_SLOT), RELATIVE(HIGH, TO_TLS_PAIR),
    [23] = RELATIVE(HIGH, TO_SYMBOL), FOLLOWER(LOW_I), FOLLOWER(LOW_S),
    [26] = DATA(HIGH, 0), DATA(LOW_I, 0), DATA(LOW_S, 0),
    [29] = ABSOLUTE(HIGH, TO_TLS_OFFSET, 0), ABSOLUTE(LOW_I, TO_TLS_OFFSET, 0),
    [31] = ABSOLUTE(LOW_S, TO_TLS_OFFSET, 0), DATA(NOTHING, 0),                // TPREL_ADD
    [33] = DATA(ADD, 8), DATA(ADD, 16), DATA(ADD, 32), DATA(ADD, 64),
    [37] = DATA(SUBTRACT, 8), DATA(SUBTRACT, 16), DATA(SUBTRACT, 32), DATA(SUBTRACT, 64),
    [41] = RELATIVE(SET, TO_SLOT),                                             // GOT32_PCREL
    [43] = DATA(NOTHING, 0), RELATIVE(C_BRANCH, TO_SYMBOL), RELATIVE(C_JUMP, TO_SYMBOL),
    [51] = DATA(NOTHING, 0), DATA(SUBTRACT, 6),
    [53] = DATA(SET, 6), DATA(SET, 8), DATA(SET, 16), DATA(SET, 32),
    [57] = RELATIVE(SET, TO_SYMBOL), [59] = RELATIVE(SET, TO_SYMBOL),          // 32_PCREL, PLT32
    [60] = DATA(SET, 0), DATA(SUBTRACT, 0),
    [62] = ABSOLUTE(DESCRIPTOR_SKIPPED, TO_TLS_OFFSET, 0), FOLLOWER(DESCRIPTOR_SKIPPED),
    [64] = FOLLOWER(DESCRIPTOR_HIGH), FOLLOWER(DESCRIPTOR_LOW),
};
// clang-format on

enum {
  TLS_DTPMOD32 = 6,
  TLS_DTPMOD64 = 7,
  HALF_LOW = 0x800,
  NOP = 0x00000013,
  LUI_A0 = 0x00000537,
  ADDI_A0_A0 = 0x00050513
};

static Row row_of(const Reference *reference) {
  return reference->type < COUNT_OF(ROWS) ? ROWS[reference->type] : (Row){0};
}

static bool value_of_high_half(const Fixup *fixup, int64_t *value) {
  const uint32_t label = fixup->reference->symbol;
  if (label == NO_INDEX)
    return false;
  const Place place = object_contents(fixup->object)->symbols.items[label].place;
  if (place.section != fixup->section)
    return false;
  const References there = object_references_in(fixup->object, (Extent){place, 1});
  VEC_EACH (high, &there) {
    const Row row = row_of(high);
    if (row.formula.encoding != HIGH && row.formula.encoding != DESCRIPTOR_SKIPPED)
      continue;
    const Fixup other = fixup_other(fixup, high);
    *value = formula_value(row.formula, &other, high->addend + fixup->reference->addend);
    return true;
  }
  return false;
}

// A field of data has `bits`, or is a ULEB128 if that is 0.
static uint64_t number_in_field(uint64_t field, unsigned bits) {
  if (bits)
    return field;
  Cursor cursor = {.bytes = {(const uint8_t *)&field, sizeof field}};
  return cursor_uleb(&cursor);
}

// The number keeps its length, and wraps around in it.
static bool patch_leb128(Fixup *fixup, uint64_t value) {
  for (uint8_t *byte = fixup->field; byte < fixup->field + 8; byte++, value >>= 7) {
    *byte = (uint8_t)((*byte & 0x80) | (value & 0x7f));
    if (!(*byte & 0x80))
      return true;
  }
  return false;
}

// The two halves of a pair come in no certain order, so to set is to add the change.
static bool patch_data(Fixup *fixup, FieldEncoding encoding, unsigned bits, int64_t value) {
  uint64_t number = number_in_field(load_u64(fixup->field, ORDER_LITTLE), bits);
  number += encoding == SUBTRACT ? -(uint64_t)value : (uint64_t)value;
  if (encoding == SET)
    number -= number_in_field(original_field(fixup), bits);
  return bits ? patch_bits(fixup, 0, bits, (int64_t)number) : patch_leb128(fixup, number);
}

// The call of a TLS descriptor links through t0, from which no model returns. So it becomes what a
// linker makes of it in a program: two instructions that put the offset into a0.
static bool patch_descriptor_call(Fixup *fixup, FieldEncoding encoding, int64_t offset) {
  return patch_bytes(fixup, 4,
                     encoding == DESCRIPTOR_HIGH
                         ? with_immediate(LUI_A0, LAYOUT_U, offset + HALF_LOW)
                     : encoding == DESCRIPTOR_LOW ? with_immediate(ADDI_A0_A0, LAYOUT_I, offset)
                                                  : NOP);
}

static uint32_t patch_immediate(Fixup *fixup, unsigned at, ImmediateLayout layout, int64_t value) {
  const uint32_t word = with_immediate(load_u32(fixup->field + at, ORDER_LITTLE), layout, value);
  patch_bits(fixup, 8 * at, 32, word);
  return word;
}

static bool patch_branch(Fixup *fixup, ImmediateLayout layout, int64_t value) {
  return immediate_in(patch_immediate(fixup, 0, layout, value), layout) == value;
}

static bool patch_instruction(Fixup *fixup, FieldEncoding encoding, int64_t value) {
  static const uint8_t LAYOUTS[] = {
      [LOW_I] = LAYOUT_I, [LOW_S] = LAYOUT_S,           [BRANCH] = LAYOUT_B,
      [JUMP] = LAYOUT_J,  [C_BRANCH] = LAYOUT_C_BRANCH, [C_JUMP] = LAYOUT_C_JUMP};
  if (encoding >= BRANCH)
    return patch_branch(fixup, LAYOUTS[encoding], value);
  if (encoding == HIGH || encoding == CALL)
    patch_immediate(fixup, 0, LAYOUT_U, value + HALF_LOW);
  if (encoding != HIGH)
    patch_immediate(fixup, encoding == CALL ? 4 : 0, LAYOUTS[encoding == CALL ? LOW_I : encoding],
                    value);
  return true;
}

bool riscv_relocate(Fixup *fixup) {
  const Reference *reference = fixup->reference;
  if (reference->type == TLS_DTPMOD32 || reference->type == TLS_DTPMOD64)
    return patch_tls_module(fixup, TLS_DTV_OFFSET);
  const Row row = row_of(reference);
  const FieldEncoding encoding = row.formula.encoding;
  if (encoding <= NOTHING)
    return encoding == NOTHING;
  int64_t value = 0;
  if (!row.follows_high)
    value = formula_value(row.formula, fixup, reference->addend);
  else if (!value_of_high_half(fixup, &value))
    return false;
  if (encoding == REPLACE)
    return patch_bits(fixup, 0, row.bits, value);
  if (encoding <= SUBTRACT)
    return patch_data(fixup, encoding, row.bits, value);
  value = sign_extended((uint64_t)value, 32);
  return encoding >= DESCRIPTOR_SKIPPED ? patch_descriptor_call(fixup, encoding, value)
                                        : patch_instruction(fixup, encoding, value);
}
