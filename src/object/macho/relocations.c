// The relocations of a relocatable object, converted to the neutral "symbol plus addend".
//
// Mach-O keeps the addend in the field itself (on arm64, for instructions, in a record of its own),
// and x86-64 measures from the end of the field. A record names either a symbol or only a section;
// in the second case the field already holds the value that is right for the object's own layout.
#include "object/macho/file.h"

typedef enum Role {
  ROLE_UNKNOWN,
  ROLE_FIELD,       // the addend is in the field
  ROLE_FIELD_END,   // likewise, and measured from the field's end
  ROLE_LOW_HALF,    // the addend is in the low 32 bits of the field
  ROLE_INSTRUCTION, // the addend, if any, is in the record before
  ROLE_ADDEND,      // that record
  ROLE_SUBTRAHEND   // the symbol to subtract from that of the next record
} Role;

typedef struct RelocationType {
  Role role;
  ReferenceKind kind;
  uint8_t trailing; // bytes of the instruction after the field
} RelocationType;

static const RelocationType X86_64_TYPES[16] = {
    {ROLE_FIELD, REFERENCE_ABSOLUTE, 0},         // UNSIGNED
    {ROLE_FIELD_END, REFERENCE_RELATIVE, 0},     // SIGNED
    {ROLE_FIELD_END, REFERENCE_CALL, 0},         // BRANCH
    {ROLE_FIELD_END, REFERENCE_SLOT, 0},         // GOT_LOAD
    {ROLE_FIELD_END, REFERENCE_SLOT, 0},         // GOT
    {ROLE_SUBTRAHEND, REFERENCE_OTHER, 0},       // SUBTRACTOR
    {ROLE_FIELD_END, REFERENCE_RELATIVE, 1},     // SIGNED_1
    {ROLE_FIELD_END, REFERENCE_RELATIVE, 2},     // SIGNED_2
    {ROLE_FIELD_END, REFERENCE_RELATIVE, 4},     // SIGNED_4
    {ROLE_FIELD_END, REFERENCE_THREAD_LOCAL, 0}, // TLV
};

static const RelocationType ARM64_TYPES[16] = {
    {ROLE_FIELD, REFERENCE_ABSOLUTE, 0},           // UNSIGNED
    {ROLE_SUBTRAHEND, REFERENCE_OTHER, 0},         // SUBTRACTOR
    {ROLE_INSTRUCTION, REFERENCE_CALL, 0},         // BRANCH26
    {ROLE_INSTRUCTION, REFERENCE_PAGE, 0},         // PAGE21
    {ROLE_INSTRUCTION, REFERENCE_PAGE_OFFSET, 0},  // PAGEOFF12
    {ROLE_INSTRUCTION, REFERENCE_SLOT_PAGE, 0},    // GOT_LOAD_PAGE21
    {ROLE_INSTRUCTION, REFERENCE_SLOT_OFFSET, 0},  // GOT_LOAD_PAGEOFF12
    {ROLE_INSTRUCTION, REFERENCE_SLOT, 0},         // POINTER_TO_GOT
    {ROLE_INSTRUCTION, REFERENCE_THREAD_LOCAL, 0}, // TLVP_LOAD_PAGE21
    {ROLE_INSTRUCTION, REFERENCE_THREAD_LOCAL, 0}, // TLVP_LOAD_PAGEOFF12
    {ROLE_ADDEND, REFERENCE_OTHER, 0},             // ADDEND
    {ROLE_LOW_HALF, REFERENCE_ABSOLUTE, 0},        // AUTHENTICATED_POINTER
};

typedef struct Record {
  uint32_t offset;
  uint32_t target; // a symbol, or a section counted from 1
  uint32_t type;
  unsigned size;
  bool names_symbol;
} Record;

// What the records before one have said about it.
typedef struct Prefix {
  uint64_t addend;
  bool subtracts;
  Record subtrahend;
} Prefix;

// Addends wrap around, so the arithmetic is unsigned.
typedef struct Term {
  ReferenceKind kind;
  uint64_t addend;
  uint64_t bias; // what to add to the addend to get the distance of the target from the symbol
} Term;

static Record record_at(Bytes relocations, size_t index) {
  const uint8_t *at = relocations.data + index * RELOCATION_SIZE;
  const uint32_t bits = le32(at + 4);
  return (Record){.offset = le32(at),
                  .target = bits & 0xffffffU,
                  .size = 1U << (bits >> 25 & 3U),
                  .names_symbol = bits >> 27 & 1U,
                  .type = bits >> 28};
}

static uint64_t field_value(const Section *section, const Record *record, Role role) {
  const uint8_t *field = section->bytes.data + record->offset;
  if (record->size == 8 && role != ROLE_LOW_HALF)
    return le64(field);
  return record->size >= 4 ? sign_extend(le32(field), 32) : sign_extend(field[0], 8);
}

// "a - b", with b in the field's own section, is a measure from the field once the distance between
// the two is added.
static Term difference(const MachoFile *file, Place field, const Record *subtrahend, Term term) {
  const Section *section = &file->sections.items[field.section].section;
  Place base = {subtrahend->target - 1, -section->address};
  if (subtrahend->names_symbol)
    base = file->contents->symbols.items[subtrahend->target].place;
  if (base.section != field.section)
    return (Term){REFERENCE_OTHER, term.addend, 0};
  return (Term){REFERENCE_RELATIVE, term.addend + field.offset - base.offset, 0};
}

static Term term_of(const MachoFile *file, uint32_t index, const Record *record,
                    const RelocationType *type, const Prefix *prefix) {
  const Section *section = &file->sections.items[index].section;
  if (type->role == ROLE_INSTRUCTION)
    return (Term){type->kind, prefix->addend, 0};
  Term term = {type->kind, field_value(section, record, type->role), 0};
  if (prefix->subtracts)
    return difference(file, (Place){index, record->offset}, &prefix->subtrahend, term);
  if (type->role == ROLE_FIELD_END) {
    term.bias = record->size + type->trailing;
    term.addend +=
        record->names_symbol ? -(uint64_t)record->size : section->address + record->offset;
  }
  return term;
}

// A record that names a section is given the symbol that it falls in, as the linkers do.
static Reference reference_of(const MachoFile *file, const Record *record, Term term) {
  uint32_t symbol = record->target;
  if (!record->names_symbol) {
    const uint32_t section = record->target - 1;
    term.addend -= file->sections.items[section].section.address;
    symbol = macho_symbol_at(file, (Place){section, term.addend + term.bias});
    if (symbol == NO_INDEX)
      symbol = file->first_section_symbol + section;
    term.addend -= file->contents->symbols.items[symbol].place.offset;
  }
  return (Reference){record->offset, (int64_t)term.addend,  symbol,
                     term.kind,      (uint8_t)record->size, (uint16_t)record->type};
}

static const char *fault_in(const MachoFile *file, const Section *section, const Record *record) {
  if (!bytes_has(section->bytes, record->offset, record->size))
    return "lies outside the section";
  if (record->names_symbol)
    return record->target < macho_nlist_count(file) ? NULL : "names a symbol that does not exist";
  return record->target - 1 < file->sections.count ? NULL : "names a section that does not exist";
}

static int compare_references(const void *left, const void *right) {
  const Reference *a = left;
  const Reference *b = right;
  return a->offset != b->offset ? ORDER_OF(a->offset, b->offset) : ORDER_OF(a->symbol, b->symbol);
}

bool macho_decode_relocations(MachoFile *file, uint32_t section, Error *error) {
  MachoSection *home = &file->sections.items[section];
  const char *name = home->section.name;
  const RelocationType *types =
      file->object->machine == MACHINE_AARCH64 ? ARM64_TYPES : X86_64_TYPES;
  const size_t count = home->relocations.size / RELOCATION_SIZE;
  References references = {ARENA_ARRAY(file->arena, Reference, count), 0, count};
  Prefix prefix = {0};
  for (size_t i = 0; i < count; i++) {
    const Record record = record_at(home->relocations, i);
    const RelocationType *type = &types[record.type];
    if (type->role == ROLE_UNKNOWN)
      return error_set(error, "relocation %zu of %s has the unknown type %u", i, name, record.type);
    if (type->role == ROLE_ADDEND) {
      prefix.addend = sign_extend(record.target, 24);
      continue;
    }
    const char *fault = fault_in(file, &home->section, &record);
    if (fault)
      return error_set(error, "relocation %zu of %s %s", i, name, fault);
    if (type->role != ROLE_SUBTRAHEND)
      references.items[references.count++] =
          reference_of(file, &record, term_of(file, section, &record, type, &prefix));
    prefix = (Prefix){.subtracts = type->role == ROLE_SUBTRAHEND, .subtrahend = record};
  }
  VEC_SORT(&references, compare_references);
  home->references = references;
  home->decoded = true;
  return true;
}

static void mark_used_symbols(MachoFile *file) {
  file->used_symbols = ARENA_ARRAY(file->arena, bool, macho_nlist_count(file));
  VEC_EACH (home, &file->sections) {
    if (home->section.kind == SECTION_OTHER)
      continue;
    for (size_t i = 0; i < home->relocations.size / RELOCATION_SIZE; i++) {
      const Record record = record_at(home->relocations, i);
      if (record.names_symbol && record.target < macho_nlist_count(file))
        file->used_symbols[record.target] = true;
    }
  }
}

bool macho_symbol_is_used(Object *object, uint32_t symbol) {
  MachoFile *file = object->reader_state;
  if (!file->used_symbols)
    mark_used_symbols(file);
  return symbol < macho_nlist_count(file) && file->used_symbols[symbol];
}
