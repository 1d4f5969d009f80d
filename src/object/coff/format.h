// The layout of COFF and PE files, and their three tables in decoded form.
#ifndef REGAUDIT_OBJECT_COFF_FORMAT_H
#define REGAUDIT_OBJECT_COFF_FORMAT_H

#include "object/coff/coff.h"
#include "object/reader.h"

enum {
  COFF_MACHINE_ANY = 0,
  COFF_MACHINE_I386 = 0x14c,
  COFF_MACHINE_THUMB = 0x1c4,
  COFF_MACHINE_AMD64 = 0x8664,
  COFF_MACHINE_ARM64EC = 0xa641,
  COFF_MACHINE_ARM64X = 0xa64e,
  COFF_MACHINE_ARM64 = 0xaa64
};

// Section characteristics.
#define COFF_HAS_CODE 0x20U
#define COFF_INFORMATION 0x200U
#define COFF_REMOVED 0x800U
#define COFF_COMDAT 0x1000U
#define COFF_MANY_RELOCATIONS 0x1000000U
#define COFF_DISCARDABLE 0x2000000U
#define COFF_EXECUTABLE 0x20000000U
#define COFF_WRITABLE 0x80000000U

// Storage classes.
enum {
  COFF_CLASS_EXTERNAL = 2,
  COFF_CLASS_STATIC = 3,
  COFF_CLASS_LABEL = 6,
  COFF_CLASS_FILE = 103,
  COFF_CLASS_WEAK = 105
};

// Section numbers that name no section.
enum {
  COFF_UNDEFINED = 0,
  COFF_ABSOLUTE = -1,
  COFF_DEBUG = -2
};

enum {
  COFF_SECTION_HEADER_SIZE = 40,
  COFF_SYMBOL_SIZE = 18,
  COFF_BIG_SYMBOL_SIZE = 20,
  COFF_RELOCATION_SIZE = 10,
  COFF_SHORT_NAME_SIZE = 8
};

// Where the tables lie. All are checked to be inside the file.
typedef struct CoffHeader {
  Bytes file;
  Bytes sections;
  Bytes symbols;
  Bytes strings;
  Bytes directories; // of an image
  uint64_t image_base;
  uint32_t entry_point;
  uint32_t section_count;
  uint32_t record_count; // of the symbol table, auxiliary records included
  uint16_t machine;
  uint8_t symbol_size;
  bool image;
  bool dll;
} CoffHeader;

// A section header, read in place.
typedef struct CoffSection {
  const uint8_t *name_field;
  Bytes bytes;
  Bytes relocations;
  uint32_t size;
  uint32_t address;
  uint32_t flags;
} CoffSection;

typedef struct CoffSymbol {
  const char *name;
  Bytes auxiliary; // the records that follow it
  uint32_t value;
  int32_t section; // counted from 1
  uint8_t storage_class;
  bool function;
} CoffSymbol;

typedef struct CoffRelocation {
  uint32_t offset;
  uint32_t symbol; // in CoffTables.symbols
  uint16_t type;
} CoffRelocation;

typedef VEC(CoffRelocation) CoffRelocations;

typedef struct CoffTables {
  const char **section_names;
  VEC(CoffSymbol) symbols;      // without auxiliary records
  uint32_t *symbol_of_record;   // NO_INDEX for an auxiliary record
  CoffRelocations *relocations; // by section, once libbfd has read them
  bool through_bfd;
} CoffTables;

static inline uint16_t coff_u16(const uint8_t *at) {
  return load_u16(at, ORDER_LITTLE);
}

static inline uint32_t coff_u32(const uint8_t *at) {
  return load_u32(at, ORDER_LITTLE);
}

static inline uint64_t coff_pointer(const uint8_t *at, size_t size) {
  return size == sizeof(uint64_t) ? load_u64(at, ORDER_LITTLE) : coff_u32(at);
}

// header.c
bool coff_recognizes(Bytes bytes);
bool coff_is_short_import(Bytes bytes);
bool coff_read_header(Bytes bytes, CoffHeader *header, Error *error);
CoffSection coff_section(const CoffHeader *header, uint32_t index);

// `buffer` receives a name that fits in the header.
const char *coff_section_name(const CoffHeader *header, const CoffSection *section,
                              char buffer[COFF_SHORT_NAME_SIZE + 1]);

// tables.c. With `allow_bfd` false, everything is decoded directly.
bool coff_read_tables(Arena *arena, const CoffHeader *header, bool allow_bfd, CoffTables *tables,
                      Error *error);
bool coff_read_relocations(Arena *arena, const CoffHeader *header, CoffTables *tables,
                           uint32_t section, CoffRelocations *relocations, Error *error);

// libbfd's part. The first fills in the names of sections, and the name, section and value of each
// symbol. Each gives false if libbfd lacks the target or refuses the file.
bool coff_bfd_read_names(Arena *arena, const CoffHeader *header, CoffTables *tables);
bool coff_bfd_read_relocations(Arena *arena, const CoffHeader *header, CoffTables *tables);

#endif
