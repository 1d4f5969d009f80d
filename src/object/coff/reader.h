// What the parts of the COFF reader share.
#ifndef REGAUDIT_OBJECT_COFF_READER_H
#define REGAUDIT_OBJECT_COFF_READER_H

#include "object/coff/format.h"

// Object.reader_state of an object or a long import member.
typedef struct CoffObject {
  CoffHeader header;
  CoffTables tables;
  CoffSelection *selections; // by section
  uint32_t *parents;         // by section
  VEC(CoffExternal) externals;
  uint32_t *global_of; // by symbol
  uint32_t *slot_for;  // by symbol: the symbol whose address this slot holds, or NO_INDEX
} CoffObject;

// relocatable.c
extern const ObjectReader coff_object_reader;

// externals.c
bool coff_read_externals(Object *object, Globals *globals, Error *error);

// The symbol that says where `symbol` is: itself, or the default of a weak external.
const CoffSymbol *coff_placing_symbol(const CoffObject *coff, const CoffSymbol *symbol);
SymbolType coff_symbol_type(const CoffObject *coff, const CoffSymbol *symbol);

// references.c
bool coff_read_references(Object *object, uint32_t section, References *references, Error *error);

// sections.c
Section coff_make_section(const char *name, const CoffSection *raw);
Stage coff_stage_of(const char *section_name);
uint32_t coff_priority_of(const char *section_name);

// Whether a symbol names a section or a label, as opposed to a function or a variable.
bool coff_symbol_is_marker(const CoffSymbol *symbol);

// Gives each symbol without a size the distance to the next one, or to the end of its section.
void coff_size_symbols(Arena *arena, Contents *contents);

// import.c
bool coff_open_short_import(Object *object, Error *error);

// Makes a stub of an object that is only a piece of an import table.
void coff_detect_long_import(Object *object, const CoffHeader *header);

// image.c
bool coff_open_image(Object *object, const CoffHeader *header, Error *error);

// open.c
void coff_set_machine(Object *object, uint16_t machine);

#endif
