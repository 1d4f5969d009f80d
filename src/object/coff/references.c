// Relocations as neutral references. COFF keeps each addend in the field that is patched, and x86
// measures from the end of the instruction; both are converted to S + A - P.
#include "base/map.h"
#include "object/coff/reader.h"
#include "object/loader.h"

// How a field holds its addend.
typedef enum Field {
  FIELD_UNKNOWN,
  FIELD_IGNORED, // no reference at all
  FIELD_OPAQUE,
  FIELD_32,
  FIELD_64,
  FIELD_ADR,
  FIELD_ADD,
  FIELD_LOAD
} Field;

typedef struct Meaning {
  Field field;
  ReferenceKind kind;
  int bias; // from the field's start to where the distance is measured from
} Meaning;

static const Meaning amd64_meanings[] = {
    [0x0] = {FIELD_IGNORED, REFERENCE_OTHER, 0},   // ABSOLUTE
    [0x1] = {FIELD_64, REFERENCE_ABSOLUTE, 0},     // ADDR64
    [0x2] = {FIELD_32, REFERENCE_ABSOLUTE, 0},     // ADDR32
    [0x3] = {FIELD_32, REFERENCE_OTHER, 0},        // ADDR32NB, from the image's base
    [0x4] = {FIELD_32, REFERENCE_RELATIVE, 4},     // REL32
    [0x5] = {FIELD_32, REFERENCE_RELATIVE, 5},     // REL32_1, before one more byte
    [0x6] = {FIELD_32, REFERENCE_RELATIVE, 6},     //
    [0x7] = {FIELD_32, REFERENCE_RELATIVE, 7},     //
    [0x8] = {FIELD_32, REFERENCE_RELATIVE, 8},     //
    [0x9] = {FIELD_32, REFERENCE_RELATIVE, 9},     // REL32_5
    [0xa] = {FIELD_OPAQUE, REFERENCE_OTHER, 0},    // SECTION
    [0xb] = {FIELD_32, REFERENCE_THREAD_LOCAL, 0}, // SECREL
    [0xc] = {FIELD_OPAQUE, REFERENCE_OTHER, 0},    // SECREL7
    [0xd] = {FIELD_OPAQUE, REFERENCE_OTHER, 0},    // TOKEN
    [0xe] = {FIELD_OPAQUE, REFERENCE_OTHER, 0}};   // GNU's 64-bit distance

static const Meaning i386_meanings[] = {[0x00] = {FIELD_IGNORED, REFERENCE_OTHER, 0},   // ABSOLUTE
                                        [0x06] = {FIELD_32, REFERENCE_ABSOLUTE, 0},     // DIR32
                                        [0x07] = {FIELD_32, REFERENCE_OTHER, 0},        // DIR32NB
                                        [0x0a] = {FIELD_OPAQUE, REFERENCE_OTHER, 0},    // SECTION
                                        [0x0b] = {FIELD_32, REFERENCE_THREAD_LOCAL, 0}, // SECREL
                                        [0x0c] = {FIELD_OPAQUE, REFERENCE_OTHER, 0},    // TOKEN
                                        [0x14] = {FIELD_32, REFERENCE_RELATIVE, 4}};    // REL32

static const Meaning arm64_meanings[] = {
    [0x00] = {FIELD_IGNORED, REFERENCE_OTHER, 0},       // ABSOLUTE
    [0x01] = {FIELD_32, REFERENCE_ABSOLUTE, 0},         // ADDR32
    [0x02] = {FIELD_32, REFERENCE_OTHER, 0},            // ADDR32NB
    [0x03] = {FIELD_OPAQUE, REFERENCE_CALL, 0},         // BRANCH26
    [0x04] = {FIELD_ADR, REFERENCE_PAGE, 0},            // PAGEBASE_REL21
    [0x05] = {FIELD_ADR, REFERENCE_RELATIVE, 0},        // REL21
    [0x06] = {FIELD_ADD, REFERENCE_PAGE_OFFSET, 0},     // PAGEOFFSET_12A
    [0x07] = {FIELD_LOAD, REFERENCE_PAGE_OFFSET, 0},    // PAGEOFFSET_12L
    [0x08] = {FIELD_32, REFERENCE_THREAD_LOCAL, 0},     // SECREL
    [0x09] = {FIELD_ADD, REFERENCE_THREAD_LOCAL, 0},    // SECREL_LOW12A
    [0x0a] = {FIELD_OPAQUE, REFERENCE_THREAD_LOCAL, 0}, // SECREL_HIGH12A
    [0x0b] = {FIELD_LOAD, REFERENCE_THREAD_LOCAL, 0},   // SECREL_LOW12L
    [0x0c] = {FIELD_OPAQUE, REFERENCE_OTHER, 0},        // TOKEN
    [0x0d] = {FIELD_OPAQUE, REFERENCE_OTHER, 0},        // SECTION
    [0x0e] = {FIELD_64, REFERENCE_ABSOLUTE, 0},         // ADDR64
    [0x0f] = {FIELD_OPAQUE, REFERENCE_CALL, 0},         // BRANCH19
    [0x10] = {FIELD_OPAQUE, REFERENCE_CALL, 0},         // BRANCH14
    [0x11] = {FIELD_32, REFERENCE_RELATIVE, 4}};        // REL32

static Meaning meaning_in(const Meaning *table, size_t count, uint16_t type) {
  return type < count ? table[type] : (Meaning){FIELD_UNKNOWN, REFERENCE_OTHER, 0};
}

static Meaning meaning_of(uint16_t machine, uint16_t type) {
  switch (machine) {
  case COFF_MACHINE_AMD64:
    return meaning_in(amd64_meanings, COUNT_OF(amd64_meanings), type);
  case COFF_MACHINE_I386:
    return meaning_in(i386_meanings, COUNT_OF(i386_meanings), type);
  case COFF_MACHINE_THUMB: // its code is never decoded, so only pointers (ADDR32) matter
    return type == 1 ? (Meaning){FIELD_32, REFERENCE_ABSOLUTE, 0}
                     : (Meaning){FIELD_OPAQUE, REFERENCE_OTHER, 0};
  default:
    return meaning_in(arm64_meanings, COUNT_OF(arm64_meanings), type);
  }
}

static size_t size_of(Field field) {
  if (field == FIELD_OPAQUE)
    return 1;
  return field == FIELD_64 ? 8 : 4;
}

// The offset of a load or store counts in units of its size, which is 16 bytes for a vector.
static int64_t load_addend(uint32_t instruction) {
  const uint32_t vector_128 = 0x04800000;
  const uint32_t scale = (instruction & vector_128) == vector_128 ? 4 : instruction >> 30;
  return (int64_t)(instruction >> 10 & 0xfff) << scale;
}

static int64_t addend_in(const uint8_t *at, Field field) {
  const uint32_t word = field == FIELD_OPAQUE ? 0 : coff_u32(at);
  switch (field) {
  case FIELD_64:
    return (int64_t)load_u64(at, ORDER_LITTLE);
  case FIELD_ADR:
    return (int64_t)(((word >> 29 & 3) | (word >> 3 & 0x1ffffc)) ^ 0x100000) - 0x100000;
  case FIELD_ADD:
    return word >> 10 & 0xfff;
  case FIELD_LOAD:
    return load_addend(word);
  default:
    return (int32_t)word;
  }
}

// One type serves calls and data alike. The ModRM byte before a data field is never one of these.
static bool follows_x86_branch(const CoffSection *section, uint32_t offset) {
  if (!(section->flags & (COFF_HAS_CODE | COFF_EXECUTABLE)) || offset == 0)
    return false;
  const uint8_t *field = section->bytes.data + offset;
  return field[-1] == 0xe8 || field[-1] == 0xe9 ||
         (offset >= 2 && field[-2] == 0x0f && (field[-1] & 0xf0) == 0x80);
}

// 32-bit code names a slot by its address, for which there is no kind. A call through it is a call.
static bool follows_indirect_branch(const CoffSection *section, uint32_t offset) {
  const uint8_t *field = section->bytes.data + offset;
  return (section->flags & COFF_HAS_CODE) && offset >= 2 && field[-2] == 0xff &&
         (field[-1] == 0x15 || field[-1] == 0x25);
}

static void find_slots(Arena *arena, CoffObject *coff) {
  const CoffSymbol *symbols = coff->tables.symbols.items;
  Map slots = {0};
  coff->slot_for = ARENA_ARRAY(arena, uint32_t, coff->tables.symbols.count);
  for (uint32_t i = 0; i < coff->tables.symbols.count; i++) {
    const char *pointee = str_after(symbols[i].name, ".refptr.");
    const bool imported = symbols[i].section == COFF_UNDEFINED &&
                          str_starts_with(symbols[i].name, COFF_IMPORT_PREFIX);
    coff->slot_for[i] = imported ? i : NO_INDEX;
    if (pointee && symbols[i].section > 0)
      *map_slot_str(arena, &slots, pointee) = &coff->slot_for[i];
  }
  for (uint32_t i = 0; slots.entries && i < coff->tables.symbols.count; i++) {
    uint32_t *slot = map_get_str(&slots, symbols[i].name);
    if (slot)
      *slot = i;
  }
}

static ReferenceKind through_slot(ReferenceKind kind) {
  switch (kind) {
  case REFERENCE_RELATIVE:
    return REFERENCE_SLOT;
  case REFERENCE_PAGE:
    return REFERENCE_SLOT_PAGE;
  case REFERENCE_PAGE_OFFSET:
    return REFERENCE_SLOT_OFFSET;
  default:
    return REFERENCE_OTHER;
  }
}

static Reference make_reference(const Object *object, const CoffSection *section,
                                const CoffRelocation *relocation, Meaning meaning) {
  const CoffObject *coff = object->reader_state;
  const uint8_t *field = section->bytes.data + relocation->offset;
  Reference reference = {.offset = relocation->offset,
                         .addend = addend_in(field, meaning.field) - meaning.bias,
                         .symbol = relocation->symbol,
                         .kind = meaning.kind,
                         .type = relocation->type};
  if (coff->slot_for[relocation->symbol] != NO_INDEX) {
    reference.symbol = coff->slot_for[relocation->symbol];
    reference.kind = through_slot(meaning.kind);
    if (object->machine == MACHINE_X86 && follows_indirect_branch(section, relocation->offset))
      reference.kind = REFERENCE_CALL;
  } else if (meaning.kind == REFERENCE_RELATIVE && object->machine != MACHINE_AARCH64 &&
             follows_x86_branch(section, relocation->offset)) {
    reference.kind = REFERENCE_CALL;
  }
  return reference;
}

bool coff_read_references(Object *object, uint32_t section, References *references, Error *error) {
  Arena *arena = loader_arena(object->loader);
  CoffObject *coff = object->reader_state;
  const CoffSection raw = coff_section(&coff->header, section);
  const char *name = coff->tables.section_names[section];
  CoffRelocations relocations = {0};
  if (!coff_read_relocations(arena, &coff->header, &coff->tables, section, &relocations, error))
    return false;
  if (!coff->slot_for)
    find_slots(arena, coff);
  VEC_EACH (relocation, &relocations) {
    const Meaning meaning = meaning_of(coff->header.machine, relocation->type);
    if (meaning.field == FIELD_IGNORED)
      continue;
    if (meaning.field == FIELD_UNKNOWN)
      return error_set(error, "section %s has a relocation of unknown type 0x%x", name,
                       relocation->type);
    if (!bytes_has(raw.bytes, relocation->offset, size_of(meaning.field)))
      return error_set(error, "section %s has a relocation past its end", name);
    VEC_PUSH(arena, references, make_reference(object, &raw, relocation, meaning));
  }
  return true;
}
