// Source lines from DWARF 2 to 5, read through the format-neutral model, so that relocations are
// applied for every machine. A line is a courtesy: damage gives no line, and is not reported.
//
// An address is one number. In an ELF or COFF object, whose sections all start at 0, its top
// bits are the section's index.
#ifndef REGAUDIT_OBJECT_DWARF_DWARF_H
#define REGAUDIT_OBJECT_DWARF_DWARF_H

#include "base/map.h"
#include "object/describe.h"
#include "object/leb128.h"

typedef enum DebugKind {
  DEBUG_INFO,
  DEBUG_ABBREV,
  DEBUG_LINE,
  DEBUG_STR,
  DEBUG_LINE_STR,
  DEBUG_STR_OFFSETS,
  DEBUG_ADDR,
  DEBUG_RANGES,
  DEBUG_RNGLISTS,
  DEBUG_KIND_COUNT
} DebugKind;

typedef struct DebugSection {
  Bytes bytes; // unpacked
  uint32_t index;
  bool packed;
} DebugSection;

// The addresses from `start` up to `end` belong to a line, a unit or an entry.
typedef struct Range {
  uint64_t start;
  uint64_t end;
  union {
    struct {
      uint32_t file;
      uint32_t line;
    };
    uint64_t offset; // in .debug_info
  };
} Range;

typedef VEC(Range) Ranges;

typedef struct SourceFile {
  const char *folder; // NULL for the compiler's own
  const char *name;
  const char *path; // as it is shown; NULL until asked for
} SourceFile;

typedef struct Dwarf Dwarf;

// What one source file compiled to.
typedef struct DwarfUnit {
  Dwarf *dwarf;
  uint64_t offset;
  uint64_t first_entry;
  uint64_t end;
  uint16_t version;
  uint8_t address_size;
  uint8_t offset_size;
  const struct Abbreviations *abbreviations;
  uint64_t base_address, strings_base, addresses_base, ranges_base;
  const char *folder;
  uint64_t line_table;
  bool split; // its entries are in another file (-gsplit-dwarf)
  bool has_line_table, lines_read, entries_read;
  VEC(SourceFile) files;
  Ranges lines;
  Ranges inlined; // with the file and line of the call
} DwarfUnit;

struct Dwarf {
  Object *object; // that holds the sections: perhaps a separate debug file
  Arena *arena;
  DebugSection sections[DEBUG_KIND_COUNT];
  bool relocated;
  // Units may share tables, so a small file could ask for endless work. Each step costs one.
  uint64_t budget;
  Map abbreviations; // by offset
  VEC(DwarfUnit) units;
  Ranges unit_ranges;
  Map declarations; // from an address to the offset of its variable's or function's entry
  bool all_entries_read;
};

typedef struct DwarfReader {
  const DwarfUnit *unit;
  DebugKind kind;
  Cursor cursor;
} DwarfReader;

// An attribute as it is stored; what it means is worked out only if it is wanted.
typedef struct Value {
  uint16_t form; // 0 if the entry lacks the attribute
  DebugKind kind;
  uint64_t at;
  uint64_t number; // before relocation; a block's size
} Value;

typedef struct DwarfEntry {
  uint64_t tag; // 0 for the end of a list of children
  bool has_children;
  Value name, origin, location, low, high, ranges;
  Value declared_file, declared_line, call_file, call_line;
  Value folder, line_table, strings_base, addresses_base, ranges_base;
} DwarfEntry;

// debug_file.c
// NULL if the image names none, or it is not there.
Object *dwarf_debug_file(Object *image);

// sections.c
// False if the object has no line table.
bool dwarf_find_sections(Dwarf *dwarf);
uint64_t dwarf_address_of(Object *object, Place place);

// values.c
void dwarf_spend(Dwarf *dwarf, uint64_t steps);
DwarfReader reader_at(const DwarfUnit *unit, DebugKind kind, uint64_t offset);
// Spends one step. False once the reader has run out of bytes, or the budget is gone.
bool reader_goes_on(DwarfReader *reader);
void reader_skip(DwarfReader *reader, uint64_t size);
uint64_t read_plain(DwarfReader *reader, unsigned size);
uint64_t read_relocated(DwarfReader *reader, unsigned size);
uint64_t read_relocated_uleb(DwarfReader *reader);
// Reads the length that starts a unit or a table, and narrows the reader to it.
uint8_t read_length(DwarfReader *reader);
const char *read_string(DwarfReader *reader);
Value read_value(DwarfReader *reader, uint64_t form);
uint64_t value_number(const DwarfUnit *unit, Value value);
const char *value_string(const DwarfUnit *unit, Value value);
bool value_is_address(Value value);
uint64_t value_address(const DwarfUnit *unit, Value value);
uint64_t indexed_address(const DwarfUnit *unit, uint64_t index);
// The offset in .debug_info of the entry that it refers to; 0 if it is in another file.
uint64_t value_entry(const DwarfUnit *unit, Value value);
// The address of a variable whose location is a fixed one; 0 otherwise.
uint64_t value_location(const DwarfUnit *unit, Value value);

// units.c
void dwarf_read_units(Dwarf *dwarf);
bool read_entry(DwarfReader *reader, DwarfEntry *entry);
// The unit that holds an offset of .debug_info, or NULL.
DwarfUnit *dwarf_unit_at(const Dwarf *dwarf, uint64_t offset);

// ranges.c
void ranges_add(Dwarf *dwarf, Ranges *ranges, Range range);
// Appends `meaning` once for each range of the entry's code.
void entry_add_ranges(const DwarfUnit *unit, const DwarfEntry *entry, Range meaning,
                      Ranges *ranges);
void ranges_sort(Ranges *ranges);
const Range *ranges_find(const Ranges *ranges, uint64_t address);

// lines.c
void unit_read_lines(DwarfUnit *unit);

#endif
