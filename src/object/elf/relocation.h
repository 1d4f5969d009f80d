// One relocation as the file has it, and its meaning on each machine.
#ifndef REGAUDIT_OBJECT_ELF_RELOCATION_H
#define REGAUDIT_OBJECT_ELF_RELOCATION_H

#include "object/elf/elf.h"

typedef struct Relocation {
  uint64_t offset;
  int64_t addend;
  uint32_t symbol;
  uint32_t type;
  bool has_addend; // otherwise the addend is in the field
} Relocation;

typedef VEC(Relocation) Relocations;

// Where a REL relocation keeps its addend, or how a RELA addend differs from the target's offset.
typedef enum RelocatedField {
  FIELD_NONE,
  FIELD_8,
  FIELD_16,
  FIELD_32,
  FIELD_WORD,
  FIELD_IGNORED,     // the addend is not an offset from the symbol
  FIELD_ARM_CALL,    // b, bl and blx
  FIELD_THUMB_CALL,  // the same in Thumb-2
  FIELD_ARM_MOVE,    // movw and movt
  FIELD_THUMB_MOVE,  // the same in Thumb-2
  FIELD_ARM_LITERAL, // a word that is loaded and then added to pc
  FIELD_MIPS_JUMP,
  FIELD_MIPS_HIGH, // completed by the next low half for the same symbol
  FIELD_MIPS_LOW,
  FIELD_S390_HALFWORDS // measured from the instruction, which starts two bytes before the field
} RelocatedField;

typedef struct Form {
  uint8_t kind;  // a ReferenceKind
  uint8_t field; // a Field
} Form;

typedef struct Forms {
  const Form *by_type;
  size_t count;
} Forms;

// Empty for a machine without a table.
Forms elf_forms(uint16_t machine);

static inline Form forms_get(Forms forms, uint32_t type) {
  return type < forms.count ? forms.by_type[type] : (Form){REFERENCE_OTHER, FIELD_NONE};
}

static inline size_t elf_relocation_size(const Elf *elf, bool has_addend) {
  return (has_addend ? 3 : 2) * elf_word_size(elf);
}

static inline int64_t elf_signed_word(const Elf *elf, uint64_t word) {
  return elf->wide ? (int64_t)word : (int32_t)word;
}

static inline void elf_split_info(const Elf *elf, uint64_t info, Relocation *relocation) {
  relocation->symbol = (uint32_t)(elf->wide ? info >> 32 : info >> 8);
  relocation->type = (uint32_t)(elf->wide ? info : info & 0xff);
}

static inline Relocation elf_decode_relocation(const Elf *elf, const uint8_t *at, bool has_addend) {
  const size_t word = elf_word_size(elf);
  Relocation relocation = {.offset = elf_word(elf, at), .has_addend = has_addend};
  elf_split_info(elf, elf_word(elf, at + word), &relocation);
  if (elf->machine == EM_MIPS && elf->wide) { // a symbol, then up to three types, the first last
    relocation.symbol = load_u32(at + 8, elf->order);
    relocation.type = at[15];
  }
  if (has_addend)
    relocation.addend = elf_signed_word(elf, elf_word(elf, at + 2 * word));
  return relocation;
}

// The addend of a relocation whose field is at `offset` in `bytes`; 0 if the field is cut off.
int64_t elf_addend(const Elf *elf, const Relocation *relocation, RelocatedField field, Bytes bytes,
                   uint64_t offset);

// The tables that store each relocation as its difference from the one before. False if damaged.
bool elf_unpack_crel(const Elf *elf, Bytes table, Arena *arena, Relocations *relocations);
bool elf_unpack_android(const Elf *elf, Bytes table, bool has_addend, Relocations *relocations);

#endif
