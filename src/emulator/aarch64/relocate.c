// AArch64's relocations. The three formats have their own numbers for the same few fields.
#include "emulator/aarch64/decode.h"
#include "emulator/risc/relocation.h"

typedef enum FieldEncoding {
  UNKNOWN,
  NOTHING,
  DATA16,
  DATA32,
  DATA64,
  ADR,
  LOW12, // of an add, or of a load or store, which counts in units of its size
  LOW15, // of a load of 8 bytes
  MOVE,  // of movz or movk
  MOVE_SIGNED,
  BRANCH26,
  BRANCH19,
  BRANCH14
} FieldEncoding;

typedef struct Row {
  uint16_t first, last; // the types
  Formula formula;
} Row;

// clang-format off
#define PAGE(referent) {ADR, referent, FROM_PAGE, 12}
#define LOW(referent) {LOW12, referent, FROM_ZERO, 0}
#define HIGH(referent) {LOW12, referent, FROM_ZERO, 12}
#define BRANCH(encoding) {encoding, TO_CALLEE, FROM_PLACE, 2}
#define LITERAL(referent) {BRANCH19, referent, FROM_PLACE, 2}
#define NEAR(referent) {ADR, referent, FROM_PLACE, 0}

// A move says itself which 16 bits it takes, so one row serves G0 to G3.
static const Row ELF_ROWS[] = {
    {282, 283, BRANCH(BRANCH26)},
    {275, 276, PAGE(TO_SYMBOL)},
    {277, 278, LOW(TO_SYMBOL)}, {284, 286, LOW(TO_SYMBOL)}, {299, 299, LOW(TO_SYMBOL)},
    {311, 311, PAGE(TO_SLOT)}, {312, 312, LOW(TO_SLOT)},
    {257, 257, {DATA64, TO_SYMBOL, FROM_ZERO, 0}},
    {258, 258, {DATA32, TO_SYMBOL, FROM_ZERO, 0}},
    {259, 259, {DATA16, TO_SYMBOL, FROM_ZERO, 0}},
    {260, 260, {DATA64, TO_SYMBOL, FROM_PLACE, 0}},
    {261, 261, {DATA32, TO_SYMBOL, FROM_PLACE, 0}},
    {262, 262, {DATA16, TO_SYMBOL, FROM_PLACE, 0}},
    {263, 269, {MOVE, TO_SYMBOL, FROM_ZERO, 0}},          // MOVW_UABS
    {270, 272, {MOVE_SIGNED, TO_SYMBOL, FROM_ZERO, 0}},   // MOVW_SABS
    {273, 273, LITERAL(TO_SYMBOL)}, {274, 274, NEAR(TO_SYMBOL)},
    {279, 279, BRANCH(BRANCH14)}, {280, 280, BRANCH(BRANCH19)},
    {287, 293, {MOVE_SIGNED, TO_SYMBOL, FROM_PLACE, 0}},  // MOVW_PREL
    {300, 306, {MOVE_SIGNED, TO_SLOT, FROM_TABLE, 0}},    // MOVW_GOTOFF
    {307, 307, {DATA64, TO_SYMBOL, FROM_TABLE, 0}},       // GOTREL64
    {308, 308, {DATA32, TO_SYMBOL, FROM_TABLE, 0}},
    {309, 309, LITERAL(TO_SLOT)},
    {310, 310, {LOW15, TO_SLOT, FROM_TABLE, 3}}, {313, 313, {LOW15, TO_SLOT, FROM_TABLE, 3}},
    {314, 314, {DATA32, TO_SYMBOL, FROM_PLACE, 0}},       // PLT32
    {315, 315, {DATA32, TO_SLOT, FROM_PLACE, 0}},         // GOTPCREL32
    {512, 512, NEAR(TO_TLS_PAIR)}, {513, 513, PAGE(TO_TLS_PAIR)}, {514, 514, LOW(TO_TLS_PAIR)},
    {515, 516, {MOVE_SIGNED, TO_TLS_PAIR, FROM_TABLE, 0}},
    {517, 517, NEAR(TO_TLS_MODULE_PAIR)}, {518, 518, PAGE(TO_TLS_MODULE_PAIR)},
    {519, 519, LOW(TO_TLS_MODULE_PAIR)},
    {520, 521, {MOVE_SIGNED, TO_TLS_MODULE_PAIR, FROM_TABLE, 0}},
    {523, 527, {MOVE_SIGNED, TO_TLS_OFFSET, FROM_ZERO, 0}}, // TLSLD_MOVW_DTPREL
    {528, 528, HIGH(TO_TLS_OFFSET)}, {529, 538, LOW(TO_TLS_OFFSET)},
    {539, 540, {MOVE_SIGNED, TO_TLS_OFFSET_SLOT, FROM_TABLE, 0}}, // TLSIE
    {541, 541, PAGE(TO_TLS_OFFSET_SLOT)}, {542, 542, LOW(TO_TLS_OFFSET_SLOT)},
    {543, 543, LITERAL(TO_TLS_OFFSET_SLOT)},
    {544, 548, {MOVE_SIGNED, TO_TLS_OFFSET, FROM_ZERO, 0}}, // TLSLE_MOVW_TPREL
    {549, 549, HIGH(TO_TLS_OFFSET)}, {550, 559, LOW(TO_TLS_OFFSET)},
    {560, 560, LITERAL(TO_TLS_DESCRIPTOR)}, {561, 561, NEAR(TO_TLS_DESCRIPTOR)},
    {562, 562, PAGE(TO_TLS_DESCRIPTOR)}, {563, 564, LOW(TO_TLS_DESCRIPTOR)},
    {565, 566, {MOVE_SIGNED, TO_TLS_DESCRIPTOR, FROM_TABLE, 0}},
    {567, 569, {NOTHING, TO_TABLE, FROM_ZERO, 0}},        // marks for relaxation
    {570, 573, LOW(TO_TLS_OFFSET)},                       // LDST128
    {580, 580, {DATA64, TO_SYMBOL, FROM_ZERO, 0}},        // AUTH_ABS64
    {1029, 1030, {DATA64, TO_TLS_OFFSET, FROM_ZERO, 0}},
};

// A thread-local symbol of Mach-O names a descriptor, which code finds through a slot.
static const Formula MACHO_FORMULAS[] = {
    [2] = BRANCH(BRANCH26), PAGE(TO_SYMBOL), LOW(TO_SYMBOL), PAGE(TO_SLOT), LOW(TO_SLOT),
    [8] = PAGE(TO_SLOT), LOW(TO_SLOT),
};

static const Formula COFF_FORMULAS[] = {
    [0x01] = {DATA32, TO_SYMBOL, FROM_ZERO, 0}, {DATA32, TO_SYMBOL, FROM_IMAGE, 0},
    [0x03] = BRANCH(BRANCH26), PAGE(TO_SYMBOL), NEAR(TO_SYMBOL), LOW(TO_SYMBOL), LOW(TO_SYMBOL),
    [0x08] = {DATA32, TO_TLS_OFFSET, FROM_ZERO, 0},
    [0x09] = LOW(TO_TLS_OFFSET), HIGH(TO_TLS_OFFSET), LOW(TO_TLS_OFFSET),
    [0x0e] = {DATA64, TO_SYMBOL, FROM_ZERO, 0}, BRANCH(BRANCH19), BRANCH(BRANCH14),
    [0x11] = {DATA32, TO_SYMBOL, FROM_PLACE, 0},
};
// clang-format on

enum {
  ELF_TLS_DTPMOD = 1028,
  ELF_TLSDESC = 1031,
  MACHO_POINTER_TO_GOT = 7
};

static Formula elf_formula(const Reference *reference) {
  for (size_t i = 0; i < COUNT_OF(ELF_ROWS); i++)
    if (reference->type >= ELF_ROWS[i].first && reference->type <= ELF_ROWS[i].last)
      return ELF_ROWS[i].formula;
  return (Formula){0};
}

static Formula macho_formula(const Reference *reference) {
  const uint8_t data = reference->size == 8 ? DATA64 : reference->size == 4 ? DATA32 : UNKNOWN;
  switch (reference->kind) {
  case REFERENCE_ABSOLUTE:
    return (Formula){data, TO_SYMBOL, FROM_ZERO, 0};
  case REFERENCE_RELATIVE:
    return (Formula){data, TO_SYMBOL, FROM_PLACE, 0};
  case REFERENCE_SLOT:
    return (Formula){data, TO_SLOT, data == DATA32 ? FROM_PLACE : FROM_ZERO, 0};
  default:
    return reference->type < COUNT_OF(MACHO_FORMULAS) ? MACHO_FORMULAS[reference->type]
                                                      : (Formula){0};
  }
}

// Only the symbol, such as __imp_f, tells that a slot is meant.
static Formula coff_formula(const Reference *reference) {
  Formula formula =
      reference->type < COUNT_OF(COFF_FORMULAS) ? COFF_FORMULAS[reference->type] : (Formula){0};
  if (reference->kind == REFERENCE_SLOT || reference->kind == REFERENCE_SLOT_PAGE ||
      reference->kind == REFERENCE_SLOT_OFFSET)
    formula.referent = TO_SLOT;
  return formula;
}

static unsigned scale_of(uint32_t word) {
  if ((word & 0x3b000000) != 0x39000000)
    return 0;
  return (word & 0x04800000) == 0x04800000 ? 4 : word >> 30;
}

// For a negative value, the first move of a signed sequence becomes movn.
static bool patch_move(Fixup *fixup, uint32_t word, int64_t value, bool is_signed) {
  const bool is_movk = bits_at(word, 29, 1);
  if (is_signed && !is_movk) {
    patch_bits(fixup, 30, 1, value >= 0);
    value = value < 0 ? ~value : value;
  }
  return patch_bits(fixup, 5, 16, value >> 16 * bits_at(word, 21, 2));
}

static bool patch(Fixup *fixup, FieldEncoding encoding, int64_t value) {
  const uint32_t word = load_u32(fixup->field, ORDER_LITTLE);
  switch (encoding) {
  case DATA16:
  case DATA32:
  case DATA64:
    return patch_bytes(fixup, 2U << (encoding - DATA16), value);
  case ADR:
    return fits_signed(value, 21) && patch_bits(fixup, 29, 2, value) &&
           patch_bits(fixup, 5, 19, value >> 2);
  case LOW12:
    return patch_bits(fixup, 10, 12, (value & 0xfff) >> scale_of(word));
  case LOW15:
    return value >> 12 == 0 && patch_bits(fixup, 10, 12, value);
  case MOVE:
  case MOVE_SIGNED:
    return patch_move(fixup, word, value, encoding == MOVE_SIGNED);
  case BRANCH26:
    return fits_signed(value, 26) && patch_bits(fixup, 0, 26, value);
  case BRANCH19:
    return fits_signed(value, 19) && patch_bits(fixup, 5, 19, value);
  case BRANCH14:
    return fits_signed(value, 14) && patch_bits(fixup, 5, 14, value);
  default:
    return true;
  }
}

static bool patch_far_slot(Fixup *fixup, Formula formula, int64_t addend) {
  const bool is_adr = formula.encoding == ADR && formula.origin == FROM_PLACE;
  if (!is_adr && (formula.encoding != BRANCH19 || formula.referent <= TO_CALLEE))
    return false;
  const Address target =
      (Address)formula_value((Formula){.referent = formula.referent}, fixup, addend);
  const uint64_t slot = ((is_adr ? fixup_slot(fixup, target) : target) - GLOBAL_OFFSET_TABLE) / 8;
  return slot >> FAR_SLOT_BITS == 0 &&
         patch_bits(fixup, 5, 27, (int64_t)(FAR_SLOT_LOAD >> 5 | slot));
}

bool aarch64_relocate(Fixup *fixup) {
  const Reference *reference = fixup->reference;
  const Format format = fixup->object->format;
  if (format == FORMAT_ELF && reference->type == ELF_TLS_DTPMOD)
    return patch_tls_module(fixup, 0);
  if (format == FORMAT_ELF && reference->type == ELF_TLSDESC)
    return patch_tls_descriptor(fixup, reference->addend, false);
  const Formula formula = format == FORMAT_ELF     ? elf_formula(reference)
                          : format == FORMAT_MACHO ? macho_formula(reference)
                                                   : coff_formula(reference);
  const bool has_addend = format != FORMAT_MACHO || reference->type != MACHO_POINTER_TO_GOT;
  const int64_t addend = has_addend ? reference->addend : 0;
  return formula.encoding != UNKNOWN &&
         (patch(fixup, formula.encoding, formula_value(formula, fixup, addend)) ||
          patch_far_slot(fixup, formula, addend));
}
