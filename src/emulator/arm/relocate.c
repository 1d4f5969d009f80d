// ARM's relocations. They keep their addends in the fields. Reference.addend says which address the
// code means, which is not always the same, so it is not used here.
#include "code/arm_immediate.h"
#include "emulator/arm/decode.h"
#include "emulator/risc/relocation.h"

typedef enum FieldEncoding {
  UNKNOWN,
  NOTHING,
  DATA,
  MOVE,
  BRANCH,
  DESCRIPTOR_OFFSET, // see patch_descriptor_call()
  DESCRIPTOR_CALL
} FieldEncoding;

typedef struct Row {
  Formula formula;
  uint8_t layout; // an ArmImmediate; for data, its bits
} Row;

// clang-format off
#define WORD(referent, origin) {{DATA, referent, origin, 0}, 32}
#define JUMP(layout) {{BRANCH, TO_CALLEE, FROM_PLACE, 0}, layout}
#define PART(layout, origin, shift) {{MOVE, TO_SYMBOL, origin, shift}, layout}
#define HALVES(layout, origin) PART(layout, origin, 0), PART(layout, origin, 16)
#define MARK {{NOTHING, TO_TABLE, FROM_ZERO, 0}, 0}

static const Row ROWS[] = {
    [0] = MARK, JUMP(A32_BRANCH), WORD(TO_SYMBOL, FROM_ZERO), WORD(TO_SYMBOL, FROM_PLACE),
    [5] = {{DATA, TO_SYMBOL, FROM_ZERO, 0}, 16}, [8] = {{DATA, TO_SYMBOL, FROM_ZERO, 0}, 8},
    [10] = JUMP(THUMB_BRANCH),                                                   // THM_CALL
    [18] = WORD(TO_TLS_OFFSET, FROM_ZERO), WORD(TO_TLS_OFFSET, FROM_ZERO),       // DTPOFF32, TPOFF32
    [24] = WORD(TO_SYMBOL, FROM_TABLE), WORD(TO_TABLE, FROM_PLACE), WORD(TO_SLOT, FROM_TABLE),
    [27] = JUMP(A32_BRANCH), JUMP(A32_BRANCH), JUMP(A32_BRANCH), JUMP(THUMB_BRANCH),
    [38] = WORD(TO_SYMBOL, FROM_ZERO), [40] = MARK,                              // TARGET1, V4BX
    [41] = WORD(TO_SLOT, FROM_PLACE), {{DATA, TO_SYMBOL, FROM_PLACE, 0}, 31},    // TARGET2, PREL31
    [43] = HALVES(A32_MOVE, FROM_ZERO), HALVES(A32_MOVE, FROM_PLACE),
    [47] = HALVES(THUMB_MOVE, FROM_ZERO), HALVES(THUMB_MOVE, FROM_PLACE),
    [51] = JUMP(THUMB_CONDITIONAL),
    [90] = {{DESCRIPTOR_OFFSET, TO_TLS_OFFSET, FROM_ZERO, 0}, 32},
    [91] = {{DESCRIPTOR_CALL, TO_TABLE, FROM_ZERO, 0}, A32_BRANCH},
    [93] = {{DESCRIPTOR_CALL, TO_TABLE, FROM_ZERO, 0}, THUMB_BRANCH},
    [95] = WORD(TO_SLOT, FROM_ZERO), WORD(TO_SLOT, FROM_PLACE),                  // GOT_ABS, GOT_PREL
    [100] = MARK, MARK, JUMP(NARROW_BRANCH), JUMP(NARROW_CONDITIONAL),
    [104] = WORD(TO_TLS_PAIR, FROM_PLACE), WORD(TO_TLS_MODULE_PAIR, FROM_PLACE),
    [106] = WORD(TO_TLS_OFFSET, FROM_ZERO), WORD(TO_TLS_OFFSET_SLOT, FROM_PLACE),
    [108] = WORD(TO_TLS_OFFSET, FROM_ZERO),
    [132] = PART(NARROW_BYTE, FROM_ZERO, 0), PART(NARROW_BYTE, FROM_ZERO, 8),    // THM_ALU_ABS
    [134] = PART(NARROW_BYTE, FROM_ZERO, 16), PART(NARROW_BYTE, FROM_ZERO, 24),
};
// clang-format on

enum {
  TLS_DESC = 13,
  TLS_DTPMOD32 = 17,
  THUMB_BL_BIT = 1 << 12,  // clear in blx
  THUMB_CALL_BIT = 1 << 14 // clear in b
};

static const uint32_t A32_BL = 0xeb000000, A32_BLX = 0xfa000000;
static const uint32_t A32_NOP = 0xe1a00000, THUMB_NOPS = 0x46c046c0;

static bool is_wide(ArmImmediate layout) {
  return layout >= THUMB_MOVE && layout < NARROW_BRANCH;
}

static uint32_t instruction_in(const Fixup *fixup, ArmImmediate layout) {
  return (uint32_t)rotated_right(original_field(fixup), is_wide(layout) ? 16 : 0, 32);
}

static bool patch_instruction(Fixup *fixup, ArmImmediate layout, uint32_t word) {
  return patch_bytes(fixup, layout >= NARROW_BRANCH ? 2 : 4,
                     (int64_t)rotated_right(word, is_wide(layout) ? 16 : 0, 32));
}

// The addend goes to a slot's address, not to its contents.
static bool patch_data(Fixup *fixup, Row row) {
  const int64_t addend = sign_extended(original_field(fixup), row.layout);
  return patch_bits(fixup, 0, row.layout, formula_value(row.formula, fixup, 0) + addend);
}

static bool patch_move(Fixup *fixup, Row row) {
  const uint32_t word = instruction_in(fixup, row.layout);
  const int64_t addend = row.layout == NARROW_BYTE ? word & 0xff : arm_immediate(word, row.layout);
  return patch_instruction(
      fixup, row.layout,
      arm_with_immediate(word, row.layout, formula_value(row.formula, fixup, addend)));
}

// Only a function's symbol tells its mode, and a veneer has none.
static bool changes_mode(const Fixup *fixup, Address callee, bool from_thumb, bool did) {
  const Symbol *symbol = &object_contents(fixup->object)->symbols.items[fixup->reference->symbol];
  if (symbol->global != NO_INDEX || symbol->place.section != fixup->section)
    return false;
  return symbol->type == TYPE_FUNCTION ? (callee & 1) != from_thumb : did;
}

static bool is_exchange(uint32_t word, ArmImmediate layout) {
  return layout == THUMB_BRANCH ? !(word & THUMB_BL_BIT) : layout == A32_BRANCH && word >> 28 == 15;
}

// bl becomes blx, or the other way round. 0 for a branch that has no such twin.
static uint32_t twin_of(uint32_t word, ArmImmediate layout) {
  if (layout == THUMB_BRANCH)
    return word & THUMB_CALL_BIT ? word ^ THUMB_BL_BIT : 0;
  if (layout != A32_BRANCH)
    return 0;
  return is_exchange(word, layout) ? A32_BL : word >> 24 == A32_BL >> 24 ? A32_BLX : 0;
}

static bool patch_branch(Fixup *fixup, ArmImmediate layout) {
  const bool from_thumb = layout >= THUMB_MOVE;
  const uint32_t pc = pc_value(fixup->place | from_thumb);
  uint32_t word = instruction_in(fixup, layout);
  const bool exchanged = is_exchange(word, layout);
  const int64_t addend = arm_immediate(word, exchanged && !from_thumb ? A32_EXCHANGE : layout);
  const Address callee = fixup_callee(fixup, addend + (int64_t)(pc - fixup->place));
  const bool exchanges = changes_mode(fixup, callee, from_thumb, exchanged);
  word = exchanges == exchanged ? word : twin_of(word, layout);
  if (!word)
    return false;
  const int64_t offset = (int64_t)(callee & ~(Address)1) - (exchanges ? pc & ~3U : pc);
  layout = exchanges && !from_thumb ? A32_EXCHANGE : layout;
  word = arm_with_immediate(word, layout, offset);
  return arm_immediate(word, layout) == offset && patch_instruction(fixup, layout, word);
}

// The call of a TLS descriptor goes through code that only a linker writes. So it becomes what a
// linker makes of it in a program: the literal is the offset itself, and the call is gone.
static bool patch_descriptor_call(Fixup *fixup, ArmImmediate layout) {
  return patch_bytes(fixup, 4, layout == A32_BRANCH ? A32_NOP : THUMB_NOPS);
}

bool arm_relocate(Fixup *fixup) {
  const uint16_t type = fixup->reference->type;
  if (type == TLS_DTPMOD32)
    return patch_tls_module(fixup, 0);
  if (type == TLS_DESC) // with a symbol, the first word holds that symbol's number
    return patch_tls_descriptor(
        fixup, fixup->reference->symbol == NO_INDEX ? (int32_t)original_field(fixup) : 0, true);
  const Row row = type < COUNT_OF(ROWS) ? ROWS[type] : (Row){0};
  switch (row.formula.encoding) {
  case DATA:
    return patch_data(fixup, row);
  case MOVE:
    return patch_move(fixup, row);
  case BRANCH:
    return fixup->reference->symbol != NO_INDEX && patch_branch(fixup, row.layout);
  case DESCRIPTOR_OFFSET:
    return patch_bytes(fixup, 4, formula_value(row.formula, fixup, 0));
  case DESCRIPTOR_CALL:
    return patch_descriptor_call(fixup, row.layout);
  default:
    return row.formula.encoding == NOTHING;
  }
}
