// What the parts of the Mach-O reader share. The load commands are checked when a file is opened,
// so every Bytes in here lies inside the file.
#ifndef REGAUDIT_OBJECT_MACHO_FILE_H
#define REGAUDIT_OBJECT_MACHO_FILE_H

#include "base/map.h"
#include "object/macho/macho.h"
#include "object/reader.h"

enum {
  POINTER_SIZE = 8,
  NLIST_SIZE = 16,
  RELOCATION_SIZE = 8
};

enum {
  CPU_TYPE_X86_64 = 0x01000007,
  CPU_TYPE_ARM64 = 0x0100000c
};

// The flags of the file header.
enum {
  MH_TWOLEVEL = 0x80,
  MH_SUBSECTIONS_VIA_SYMBOLS = 0x2000,
  MH_DEAD_STRIPPABLE_DYLIB = 0x400000
};

// The low byte of a section's flags.
enum {
  S_REGULAR = 0x0,
  S_ZEROFILL = 0x1,
  S_CSTRING_LITERALS = 0x2,
  S_4BYTE_LITERALS = 0x3,
  S_8BYTE_LITERALS = 0x4,
  S_LITERAL_POINTERS = 0x5,
  S_NON_LAZY_SYMBOL_POINTERS = 0x6,
  S_LAZY_SYMBOL_POINTERS = 0x7,
  S_SYMBOL_STUBS = 0x8,
  S_MOD_INIT_FUNC_POINTERS = 0x9,
  S_MOD_TERM_FUNC_POINTERS = 0xa,
  S_GB_ZEROFILL = 0xc,
  S_16BYTE_LITERALS = 0xe,
  S_THREAD_LOCAL_REGULAR = 0x11,
  S_THREAD_LOCAL_ZEROFILL = 0x12,
  S_THREAD_LOCAL_VARIABLES = 0x13,
  S_THREAD_LOCAL_VARIABLE_POINTERS = 0x14,
  S_INIT_FUNC_OFFSETS = 0x16
};

// The type and description fields of a symbol.
enum {
  N_EXT = 0x01,
  N_TYPE = 0x0e,
  N_PEXT = 0x10,
  N_STAB = 0xe0,
  N_ABS = 0x2,
  N_INDR = 0xa,
  N_SECT = 0xe,
  REFERENCED_DYNAMICALLY = 0x10,
  N_NO_DEAD_STRIP = 0x20,
  N_WEAK_REF = 0x40,
  N_WEAK_DEF = 0x80,
  N_ALT_ENTRY = 0x200
};

typedef struct Nlist {
  const char *name;
  uint64_t value;
  uint16_t description;
  uint8_t type;
  uint8_t section; // counted from 1
} Nlist;

typedef struct Segment {
  uint64_t address;
  Bytes bytes;
} Segment;

typedef struct MachoSection {
  Section section; // with its address, which relocatable objects have too
  Bytes relocations;
  References references;
  bool decoded;
  uint32_t first_symbol; // its run in MachoFile.by_place
  uint32_t symbol_count;
} MachoSection;

// What an image knows of each of its globals.
typedef struct ImageSymbol {
  uint64_t address; // of an export
  uint32_t library; // of an import: counted from 1 in Dynamic.needed
} ImageSymbol;

typedef struct MachoFile {
  Object *object;
  Arena *arena;
  uint32_t flags;
  VEC(Segment) segments;
  VEC(MachoSection) sections;
  uint64_t base; // the address of an image's header
  Bytes symbols;
  Bytes strings;
  Bytes rebases;
  Bytes binds;
  Bytes weak_binds;
  Bytes lazy_binds;
  Bytes chained_fixups;
  Bytes exports;
  Bytes function_starts;
  uint64_t routine; // the address that -init names, or 0

  NameBudget names;

  // Worked out when first needed.
  Contents *contents;
  uint32_t first_section_symbol;
  SymbolIndexes by_place;
  VEC(ImageSymbol) image_symbols;
  Map symbol_by_name; // of an image: Name -> its index in Contents.symbols
  VEC(uint64_t) functions;
  bool functions_read;
  bool *used_symbols;
} MachoFile;

static inline uint32_t le32(const uint8_t *at) {
  return load_u32(at, ORDER_LITTLE);
}

static inline uint64_t le64(const uint8_t *at) {
  return load_u64(at, ORDER_LITTLE);
}

// The low `bits` bits of `value`, as a signed number in two's complement.
static inline uint64_t sign_extend(uint64_t value, unsigned bits) {
  const uint64_t sign = (uint64_t)1 << (bits - 1);
  return ((value & (sign * 2 - 1)) ^ sign) - sign;
}

static inline bool macho_is_image(const MachoFile *file) {
  return file->object->kind != OBJECT_RELOCATABLE;
}

static inline uint32_t macho_nlist_count(const MachoFile *file) {
  return (uint32_t)(file->symbols.size / NLIST_SIZE);
}

// architecture.c. The processor type of an -arch name; 0 if it is not known.
uint32_t macho_cpu_type(const char *architecture);
Machine macho_machine(uint32_t cpu_type);

// load_commands.c
bool macho_read_load_commands(MachoFile *file, Error *error);

// sections.c
bool macho_add_section(MachoFile *file, const uint8_t *header, Error *error);
bool macho_place_of(const MachoFile *file, uint64_t address, Place *place);
const char *macho_section_name(const Section *section); // without its segment
bool macho_may_register(Object *object);

// symbols.c
bool macho_nlist(const MachoFile *file, uint32_t index, Nlist *entry, Error *error);
Symbol macho_symbol_of(const MachoFile *file, const Nlist *entry);
SymbolType macho_type_in(const MachoFile *file, uint32_t section);
bool macho_intern(MachoFile *file, const char *text, Name *name, Error *error);
Global macho_global_of(const Symbol *symbol, Name name, uint32_t index);
bool macho_read_object_globals(MachoFile *file, Globals *globals, Error *error);
bool macho_read_object_symbols(MachoFile *file, Error *error);

// extents.c
void macho_measure_symbols(MachoFile *file);
uint32_t macho_symbol_at(const MachoFile *file, Place place);
uint32_t macho_symbol_starting_at(const MachoFile *file, Place place);
bool macho_find_function(Object *object, Place place, Extent *function);

// image_symbols.c
bool macho_read_image_globals(MachoFile *file, Globals *globals, Error *error);
bool macho_read_image_symbols(MachoFile *file, Error *error);

// Adds an undefined symbol if none has the name. NO_INDEX once the budget for names is spent.
uint32_t macho_image_symbol(MachoFile *file, const char *text);

// relocations.c and fixups.c fill MachoSection.references.
bool macho_decode_relocations(MachoFile *file, uint32_t section, Error *error);
bool macho_decode_fixups(MachoFile *file, Error *error);

// reader.c

// What a pointer in the file points at. `place.section` is NO_INDEX for null and for what another
// file defines.
typedef struct Pointee {
  Place place;
  uint32_t symbol;
} Pointee;

bool macho_follow(MachoFile *file, Place pointer, Pointee *pointee, Error *error);

// initializers.c, objc.c
bool macho_read_initializers(MachoFile *file, Error *error);
bool macho_read_objc(MachoFile *file, Error *error);

#endif
