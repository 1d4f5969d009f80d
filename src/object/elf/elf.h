// The ELF reader. It reads any machine, class and byte order straight from the mapped file: each
// header or table entry is decoded on demand into one of the class-neutral records below.
#ifndef REGAUDIT_OBJECT_ELF_ELF_H
#define REGAUDIT_OBJECT_ELF_ELF_H

#include "object/elf/constants.h"
#include "object/reader.h"

typedef struct ElfSection {
  uint32_t name;
  uint32_t type;
  uint64_t flags;
  uint64_t address;
  uint64_t offset;
  uint64_t size;
  uint32_t link;
  uint32_t info;
} ElfSection;

typedef struct ElfSegment {
  uint32_t type;
  uint32_t flags;
  uint64_t offset;
  uint64_t address;
  uint64_t file_size;
  uint64_t memory_size;
  uint64_t alignment;
} ElfSegment;

typedef struct SymbolTable {
  const uint8_t *entries;
  uint32_t count;
  uint32_t first_global;
  Bytes strings;         // ends in NUL
  Bytes section_indexes; // for the symbols whose own field says SHN_XINDEX
} SymbolTable;

// A table that the dynamic section locates.
typedef struct ElfRegion {
  uint64_t address;
  uint64_t size;
} ElfRegion;

// What only a linked image has. An address of 0 stands for an absent table.
typedef struct ElfImage {
  VEC(ElfSegment) segments;
  SymbolTable dynamic_symbols;
  ElfRegion strings, symbols, hash, gnu_hash;
  ElfRegion versions, defined_versions, needed_versions;
  ElfRegion rel, rela, relr, plt_relocations, packed_rel, packed_rela;
  ElfRegion init, init_array, preinit_array;
  bool plt_is_rela;
  struct ImageRelocations *relocations;
} ElfImage;

// The places where ARM or Thumb code is known to start.
typedef struct ArmModes {
  VEC(uint64_t) marks;
  bool is_sorted;
} ArmModes;

typedef struct Elf {
  Object *object;
  Arena *arena;
  Bytes bytes;
  ByteOrder order;
  bool wide; // ELFCLASS64
  bool may_register;
  uint16_t machine;
  const uint8_t *section_headers;
  uint32_t section_count;
  Bytes section_names; // ends in NUL
  SymbolTable symbols; // .symtab
  uint32_t group_count;
  uint32_t dynsym_section;
  uint32_t dynamic_section;
  uint32_t *listed_as;           // by ELF index: the index in Contents.sections, or NO_INDEX
  uint32_t *relocation_sections; // by index in Contents.sections: an ELF index, or 0 for none
  uint64_t *search_budget;       // instructions that may still be read to explain ARM literals
  ArmModes *modes;               // NULL on other machines
  const Contents *contents;      // once they are read
  ElfImage *image;               // NULL for a relocatable object
} Elf;

extern const FileFormat elf_format;

static inline uint64_t elf_word(const Elf *elf, const uint8_t *at) {
  return elf->wide ? load_u64(at, elf->order) : load_u32(at, elf->order);
}

static inline size_t elf_word_size(const Elf *elf) {
  return elf->wide ? 8 : 4;
}

static inline size_t elf_symbol_size(const Elf *elf) {
  return elf->wide ? 24 : 16;
}

static inline size_t elf_section_header_size(const Elf *elf) {
  return elf->wide ? 64 : 40;
}

// `index` must be below section_count. Inlined, it decodes only the fields that its caller uses.
static inline __attribute__((always_inline)) ElfSection elf_section(const Elf *elf,
                                                                    uint32_t index) {
  const uint8_t *at = elf->section_headers + index * elf_section_header_size(elf);
  const size_t word = elf_word_size(elf);
  return (ElfSection){.name = load_u32(at, elf->order),
                      .type = load_u32(at + 4, elf->order),
                      .flags = elf_word(elf, at + 8),
                      .address = elf_word(elf, at + 8 + word),
                      .offset = elf_word(elf, at + 8 + 2 * word),
                      .size = elf_word(elf, at + 8 + 3 * word),
                      .link = load_u32(at + 8 + 4 * word, elf->order),
                      .info = load_u32(at + 12 + 4 * word, elf->order)};
}

// "" if it is out of range.
static inline const char *elf_section_name(const Elf *elf, const ElfSection *section) {
  return section->name < elf->section_names.size
             ? (const char *)elf->section_names.data + section->name
             : "";
}

// header.c
// For any ELF object, also one that is so far known only from its archive's summary.
const Elf *elf_of(const Object *object);
bool elf_section_bytes(const Elf *elf, uint32_t index, Bytes *bytes, Error *error);
bool elf_read_symbol_table(const Elf *elf, uint32_t index, SymbolTable *table, Error *error);

// The linker option for a library that `#pragma comment(lib, ...)` names.
const char *elf_dependent_library(Arena *arena, const char *name);

// image.c
bool elf_open_image(Elf *elf, Error *error);
// From `address` to the end of the file's bytes for it; empty if there are none.
Bytes elf_bytes_from(const Elf *elf, uint64_t address);
const ElfSegment *elf_find_segment(const Elf *elf, uint32_t type);

// sections.c
bool elf_read_sections(Elf *elf, Contents *contents, Error *error);
bool elf_read_groups(const Elf *elf, Contents *contents, Error *error);
// Whether the name is one that compilers give to ordinary data, and so not a table's.
bool elf_is_ordinary_section(const char *name);

// symbols.c
bool elf_read_globals(Object *object, Globals *globals, Error *error);
bool elf_read_symbols(const Elf *elf, Contents *contents, Error *error);
bool elf_has_global(const Elf *elf, const char *name);
// Where the object itself spells the name, with any version. NULL if it has none.
const char *elf_global_text(const Object *object, const Global *global);
// Splits "f@V" or "f@@V" into the global's name and version.
void elf_name_global(Loader *loader, const char *text, size_t length, Global *global);

// variants.c
void elf_note_mode(const Elf *elf, Place place, bool is_thumb);

// versions.c
bool elf_apply_versions(const Elf *elf, Globals *globals, Error *error);

// initializers.c
bool elf_read_initializers(const Elf *elf, Contents *contents, Error *error);

// relocations.c, image_relocations.c
bool elf_read_references(Object *object, uint32_t section, References *references, Error *error);
bool elf_add_uses(Object *object, uint32_t section, Uses *uses);
bool elf_read_image_references(Object *object, Extent extent, References *references, Error *error);

// unwind.c
bool elf_find_function(Object *object, Place place, Extent *function);

#endif
