// x86's relocations. Each is a whole little-endian field that holds "term + A - origin".
#include "emulator/x86/x86.h"

typedef enum Term {
  TERM_UNKNOWN,
  TERM_NOTHING, // the relocation only marks an instruction
  TERM_SYMBOL,
  TERM_SIZE,
  TERM_TABLE, // the global offset table
  TERM_SLOT,
  TERM_MODULE,
  TERM_OFFSET, // from the thread pointer
  TERM_OFFSET_SLOT,
  TERM_NEGATED_OFFSET,
  TERM_NEGATED_OFFSET_SLOT,
  TERM_VARIABLE_PAIR, // for __tls_get_addr
  TERM_MODULE_PAIR,
  TERM_DESCRIPTOR,
  TERM_DESCRIPTOR_ITSELF // both its words, in a linked image
} Term;

typedef enum Origin {
  FROM_ZERO,
  FROM_PLACE,
  FROM_TABLE,
  FROM_IMAGE
} Origin;

typedef struct Formula {
  uint8_t term;
  uint8_t origin;
  uint8_t size;
} Formula;

#define FORMULA(term, origin, size) ((Formula){TERM_##term, FROM_##origin, size})
// clang-format off
#define ROW(term, origin, size) {TERM_##term, FROM_##origin, size}
// clang-format on

static const Formula ELF_64[] = {[0] = ROW(NOTHING, ZERO, 0),            // NONE
                                 [1] = ROW(SYMBOL, ZERO, 8),             // 64
                                 [2] = ROW(SYMBOL, PLACE, 4),            // PC32
                                 [3] = ROW(SLOT, TABLE, 4),              // GOT32
                                 [4] = ROW(SYMBOL, PLACE, 4),            // PLT32
                                 [9] = ROW(SLOT, PLACE, 4),              // GOTPCREL
                                 [10] = ROW(SYMBOL, ZERO, 4),            // 32
                                 [11] = ROW(SYMBOL, ZERO, 4),            // 32S
                                 [12] = ROW(SYMBOL, ZERO, 2),            // 16
                                 [13] = ROW(SYMBOL, PLACE, 2),           // PC16
                                 [14] = ROW(SYMBOL, ZERO, 1),            // 8
                                 [15] = ROW(SYMBOL, PLACE, 1),           // PC8
                                 [16] = ROW(MODULE, ZERO, 8),            // DTPMOD64
                                 [17] = ROW(OFFSET, ZERO, 8),            // DTPOFF64
                                 [18] = ROW(OFFSET, ZERO, 8),            // TPOFF64
                                 [19] = ROW(VARIABLE_PAIR, PLACE, 4),    // TLSGD
                                 [20] = ROW(MODULE_PAIR, PLACE, 4),      // TLSLD
                                 [21] = ROW(OFFSET, ZERO, 4),            // DTPOFF32
                                 [22] = ROW(OFFSET_SLOT, PLACE, 4),      // GOTTPOFF
                                 [23] = ROW(OFFSET, ZERO, 4),            // TPOFF32
                                 [24] = ROW(SYMBOL, PLACE, 8),           // PC64
                                 [25] = ROW(SYMBOL, TABLE, 8),           // GOTOFF64
                                 [26] = ROW(TABLE, PLACE, 4),            // GOTPC32
                                 [27] = ROW(SLOT, TABLE, 8),             // GOT64
                                 [28] = ROW(SLOT, PLACE, 8),             // GOTPCREL64
                                 [29] = ROW(TABLE, PLACE, 8),            // GOTPC64
                                 [30] = ROW(SLOT, TABLE, 8),             // GOTPLT64
                                 [31] = ROW(SYMBOL, TABLE, 8),           // PLTOFF64
                                 [32] = ROW(SIZE, ZERO, 4),              // SIZE32
                                 [33] = ROW(SIZE, ZERO, 8),              // SIZE64
                                 [34] = ROW(DESCRIPTOR, PLACE, 4),       // GOTPC32_TLSDESC
                                 [35] = ROW(NOTHING, ZERO, 0),           // TLSDESC_CALL
                                 [36] = ROW(DESCRIPTOR_ITSELF, ZERO, 8), // TLSDESC
                                 [41] = ROW(SLOT, PLACE, 4),             // GOTPCRELX
                                 [42] = ROW(SLOT, PLACE, 4),             // REX_GOTPCRELX
                                 [43] = ROW(SLOT, PLACE, 4),             // CODE_4_GOTPCRELX
                                 [44] = ROW(OFFSET_SLOT, PLACE, 4),      // CODE_4_GOTTPOFF
                                 [45] = ROW(DESCRIPTOR, PLACE, 4),       // CODE_4_GOTPC32_TLSDESC
                                 [50] = ROW(OFFSET_SLOT, PLACE, 4)};     // CODE_6_GOTTPOFF

static const Formula ELF_32[] = {[0] = ROW(NOTHING, ZERO, 0),               // NONE
                                 [1] = ROW(SYMBOL, ZERO, 4),                // 32
                                 [2] = ROW(SYMBOL, PLACE, 4),               // PC32
                                 [3] = ROW(SLOT, TABLE, 4),                 // GOT32
                                 [4] = ROW(SYMBOL, PLACE, 4),               // PLT32
                                 [9] = ROW(SYMBOL, TABLE, 4),               // GOTOFF
                                 [10] = ROW(TABLE, PLACE, 4),               // GOTPC
                                 [14] = ROW(OFFSET, ZERO, 4),               // TLS_TPOFF
                                 [15] = ROW(OFFSET_SLOT, ZERO, 4),          // TLS_IE
                                 [16] = ROW(OFFSET_SLOT, TABLE, 4),         // TLS_GOTIE
                                 [17] = ROW(OFFSET, ZERO, 4),               // TLS_LE
                                 [18] = ROW(VARIABLE_PAIR, TABLE, 4),       // TLS_GD
                                 [19] = ROW(MODULE_PAIR, TABLE, 4),         // TLS_LDM
                                 [32] = ROW(OFFSET, ZERO, 4),               // TLS_LDO_32
                                 [33] = ROW(NEGATED_OFFSET_SLOT, TABLE, 4), // TLS_IE_32
                                 [34] = ROW(NEGATED_OFFSET, ZERO, 4),       // TLS_LE_32
                                 [35] = ROW(MODULE, ZERO, 4),               // TLS_DTPMOD32
                                 [36] = ROW(OFFSET, ZERO, 4),               // TLS_DTPOFF32
                                 [37] = ROW(NEGATED_OFFSET, ZERO, 4),       // TLS_TPOFF32
                                 [38] = ROW(SIZE, ZERO, 4),                 // SIZE32
                                 [39] = ROW(DESCRIPTOR, TABLE, 4),          // TLS_GOTDESC
                                 [40] = ROW(NOTHING, ZERO, 0),              // TLS_DESC_CALL
                                 [43] = ROW(SLOT, TABLE, 4)};               // GOT32X

static const Formula COFF_64[] = {[1] = ROW(SYMBOL, ZERO, 8),   // ADDR64
                                  [2] = ROW(SYMBOL, ZERO, 4),   // ADDR32
                                  [3] = ROW(SYMBOL, IMAGE, 4),  // ADDR32NB
                                  [4] = ROW(SYMBOL, PLACE, 4),  // REL32
                                  [5] = ROW(SYMBOL, PLACE, 4),  // REL32_1
                                  [6] = ROW(SYMBOL, PLACE, 4),  //
                                  [7] = ROW(SYMBOL, PLACE, 4),  //
                                  [8] = ROW(SYMBOL, PLACE, 4),  //
                                  [9] = ROW(SYMBOL, PLACE, 4),  // REL32_5
                                  [11] = ROW(OFFSET, ZERO, 4)}; // SECREL

static const Formula COFF_32[] = {[6] = ROW(SYMBOL, ZERO, 4),    // DIR32
                                  [7] = ROW(SYMBOL, IMAGE, 4),   // DIR32NB
                                  [11] = ROW(OFFSET, ZERO, 4),   // SECREL
                                  [20] = ROW(SYMBOL, PLACE, 4)}; // REL32

static Formula formula_in(const Formula *table, size_t count, const Fixup *fixup) {
  return fixup->reference->type < count ? table[fixup->reference->type] : (Formula){0};
}

// i386 has one type for a slot's distance from the table and for its address. The instruction
// tells them apart: for the address, its ModRM byte names no base register.
static bool has_no_base_register(const Fixup *fixup) {
  const Section *section = &object_contents(fixup->object)->sections.items[fixup->section];
  const uint64_t modrm = fixup->reference->offset - 1;
  return section->kind == SECTION_CODE && bytes_has(section->bytes, modrm, 1) &&
         (section->bytes.data[modrm] & 0xc7) == 5;
}

static Formula elf_formula(const Fixup *fixup) {
  if (fixup->object->machine == MACHINE_X86_64)
    return formula_in(ELF_64, COUNT_OF(ELF_64), fixup);
  const Formula formula = formula_in(ELF_32, COUNT_OF(ELF_32), fixup);
  return formula.term == TERM_SLOT && has_no_base_register(fixup) ? FORMULA(SLOT, ZERO, 4)
                                                                  : formula;
}

// The reader turns a reference to `__imp_f` or `.refptr.f` into one to `f`, of another kind.
static Formula coff_formula(const Fixup *fixup) {
  Formula formula = fixup->object->machine == MACHINE_X86_64
                        ? formula_in(COFF_64, COUNT_OF(COFF_64), fixup)
                        : formula_in(COFF_32, COUNT_OF(COFF_32), fixup);
  const ReferenceKind kind = fixup->reference->kind;
  if (formula.term == TERM_SYMBOL &&
      (kind == REFERENCE_SLOT || (formula.origin == FROM_ZERO && kind != REFERENCE_ABSOLUTE)))
    formula.term = TERM_SLOT;
  return formula;
}

static Formula macho_formula(const Fixup *fixup) {
  const uint8_t size = fixup->reference->size;
  if (fixup->object->machine != MACHINE_X86_64 || size > 8)
    return (Formula){0};
  switch (fixup->reference->kind) {
  case REFERENCE_ABSOLUTE:
    return FORMULA(SYMBOL, ZERO, size);
  case REFERENCE_RELATIVE:
  case REFERENCE_CALL:
    return FORMULA(SYMBOL, PLACE, size);
  case REFERENCE_SLOT:
  case REFERENCE_THREAD_LOCAL: // the symbol is the variable's descriptor
    return FORMULA(SLOT, PLACE, size);
  default:
    return (Formula){0};
  }
}

static uint64_t thread_offset(const Fixup *fixup) {
  return fixup_symbol(fixup) - THREAD_POINTER;
}

static const Symbol *own_symbol(const Fixup *fixup) {
  const Contents *contents = object_contents(fixup->object);
  const uint32_t index = fixup->reference->symbol;
  return index < contents->symbols.count ? &contents->symbols.items[index] : NULL;
}

static uint64_t value_of(const Fixup *fixup, Term term) {
  switch (term) {
  case TERM_SYMBOL:
    return fixup_symbol(fixup);
  case TERM_SIZE:
    return own_symbol(fixup)->size;
  case TERM_TABLE:
    return GLOBAL_OFFSET_TABLE;
  case TERM_SLOT:
    return fixup_slot(fixup, fixup_symbol(fixup));
  case TERM_OFFSET:
    return thread_offset(fixup);
  case TERM_OFFSET_SLOT:
    return fixup_slot(fixup, thread_offset(fixup));
  case TERM_NEGATED_OFFSET:
    return -thread_offset(fixup);
  case TERM_NEGATED_OFFSET_SLOT:
    return fixup_slot(fixup, -thread_offset(fixup));
  case TERM_VARIABLE_PAIR:
    return fixup_slot_pair(fixup, 0, thread_offset(fixup));
  case TERM_MODULE_PAIR:
    return fixup_slot_pair(fixup, 0, 0);
  case TERM_DESCRIPTOR:
    return fixup_slot_pair(fixup, fixup_model(fixup, TLS_DESCRIPTOR_MODEL), thread_offset(fixup));
  default:
    return 0;
  }
}

// A branch measures from the end of its field.
static uint64_t sum_of(const Fixup *fixup, Formula formula) {
  const Reference *reference = fixup->reference;
  const uint64_t addend = (uint64_t)reference->addend;
  if (reference->kind == REFERENCE_CALL && formula.term == TERM_SYMBOL &&
      formula.origin == FROM_PLACE &&
      object_contents(fixup->object)->sections.items[fixup->section].kind == SECTION_CODE)
    return fixup_callee(fixup, (int64_t)(addend + formula.size)) - formula.size;
  return value_of(fixup, formula.term) + addend;
}

bool x86_relocate(Fixup *fixup) {
  const Format format = fixup->object->format;
  const Formula formula = format == FORMAT_ELF    ? elf_formula(fixup)
                          : format == FORMAT_COFF ? coff_formula(fixup)
                                                  : macho_formula(fixup);
  if (formula.term == TERM_UNKNOWN)
    return false;
  if (formula.term == TERM_SIZE &&
      (!own_symbol(fixup) || own_symbol(fixup)->definition == SYMBOL_UNDEFINED))
    return false;
  if (formula.term == TERM_DESCRIPTOR_ITSELF) {
    const uint64_t words[] = {fixup_model(fixup, TLS_DESCRIPTOR_MODEL),
                              thread_offset(fixup) + (uint64_t)fixup->reference->addend};
    memcpy(fixup->field, words, sizeof words);
    return true;
  }
  const Address origins[] = {0, fixup->place, GLOBAL_OFFSET_TABLE, IMAGE_BASE};
  const uint64_t value = sum_of(fixup, formula) - origins[formula.origin];
  memcpy(fixup->field, &value, formula.size);
  return true;
}
