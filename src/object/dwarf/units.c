// .debug_info is a row of units, each a tree of entries. An entry starts with the number of an
// abbreviation, which lists its tag and the attributes that follow.
#include "object/dwarf/dwarf.h"
#include "object/dwarf/forms.h"

enum {
  UNIT_COMPILE = 1,
  UNIT_PARTIAL = 3,
  UNIT_SKELETON = 4
};

typedef struct Attribute {
  uint32_t name;
  uint32_t form;
  int64_t constant;
} Attribute;

typedef struct Abbreviation {
  uint64_t code;
  uint64_t tag;
  bool has_children;
  VEC(Attribute) attributes;
} Abbreviation;

typedef struct Abbreviations {
  VEC(Abbreviation) list; // by code
} Abbreviations;

static int compare_codes(const void *left, const void *right) {
  return ORDER_OF(((const Abbreviation *)left)->code, ((const Abbreviation *)right)->code);
}

static void read_attributes(DwarfReader *reader, Abbreviation *abbreviation) {
  while (reader_goes_on(reader)) {
    Attribute attribute = {.name = (uint32_t)cursor_uleb(&reader->cursor)};
    attribute.form = (uint32_t)cursor_uleb(&reader->cursor);
    if (attribute.form == 0)
      return;
    if (attribute.form == FORM_IMPLICIT_CONST)
      attribute.constant = cursor_sleb(&reader->cursor);
    VEC_PUSH(reader->unit->dwarf->arena, &abbreviation->attributes, attribute);
  }
}

static const Abbreviations *abbreviations_at(const DwarfUnit *unit, uint64_t offset) {
  Dwarf *dwarf = unit->dwarf;
  void **known = map_slot(dwarf->arena, &dwarf->abbreviations, &offset, sizeof offset);
  if (*known)
    return *known;
  Abbreviations *all = *known = ARENA_NEW(dwarf->arena, Abbreviations);
  DwarfReader reader = reader_at(unit, DEBUG_ABBREV, offset);
  for (uint64_t code; reader_goes_on(&reader) && (code = cursor_uleb(&reader.cursor));) {
    Abbreviation abbreviation = {.code = code, .tag = cursor_uleb(&reader.cursor)};
    abbreviation.has_children = cursor_byte(&reader.cursor) != 0;
    read_attributes(&reader, &abbreviation);
    VEC_PUSH(dwarf->arena, &all->list, abbreviation);
  }
  VEC_SORT(&all->list, compare_codes);
  return all;
}

// Compilers number them from 1 without gaps.
static const Abbreviation *find_abbreviation(const Abbreviations *all, uint64_t code) {
  if (code <= all->list.count && all->list.items[code - 1].code == code)
    return &all->list.items[code - 1];
  const Abbreviation key = {.code = code};
  return all->list.count
             ? bsearch(&key, all->list.items, all->list.count, sizeof key, compare_codes)
             : NULL;
}

// Where an entry keeps the attribute with this number; NULL if it is of no interest.
static Value *slot_for(DwarfEntry *entry, uint32_t name) {
  // clang-format off
  switch (name) {
  case 0x02: return &entry->location;
  case 0x03: return &entry->name;
  case 0x10: return &entry->line_table; // DW_AT_stmt_list
  case 0x11: return &entry->low;
  case 0x12: return &entry->high;
  case 0x1b: return &entry->folder;     // DW_AT_comp_dir
  case 0x31:                            // DW_AT_abstract_origin
  case 0x47: return &entry->origin;     // DW_AT_specification
  case 0x3a: return &entry->declared_file;
  case 0x3b: return &entry->declared_line;
  case 0x55: return &entry->ranges;
  case 0x58: return &entry->call_file;
  case 0x59: return &entry->call_line;
  case 0x72: return &entry->strings_base;
  case 0x73: return &entry->addresses_base;
  case 0x74: return &entry->ranges_base;
  default: return NULL;
  }
  // clang-format on
}

bool read_entry(DwarfReader *reader, DwarfEntry *entry) {
  *entry = (DwarfEntry){0};
  const uint64_t code = cursor_uleb(&reader->cursor);
  if (code == 0)
    return reader_goes_on(reader);
  const Abbreviation *abbreviation = find_abbreviation(reader->unit->abbreviations, code);
  if (!abbreviation)
    return false;
  entry->tag = abbreviation->tag;
  entry->has_children = abbreviation->has_children;
  for (size_t i = 0; i < abbreviation->attributes.count && reader_goes_on(reader); i++) {
    const Attribute *attribute = &abbreviation->attributes.items[i];
    Value value = read_value(reader, attribute->form);
    if (attribute->form == FORM_IMPLICIT_CONST)
      value.number = (uint64_t)attribute->constant;
    Value *slot = slot_for(entry, attribute->name);
    if (slot)
      *slot = value;
  }
  return reader_goes_on(reader);
}

// False for a unit that describes no code.
static bool read_header(DwarfReader *reader, DwarfUnit *unit) {
  unit->version = (uint16_t)read_plain(reader, 2);
  const uint64_t type = unit->version >= 5 ? read_plain(reader, 1) : UNIT_COMPILE;
  if (unit->version >= 5)
    unit->address_size = cursor_byte(&reader->cursor);
  const uint64_t abbreviations = read_relocated(reader, unit->offset_size);
  if (unit->version < 5)
    unit->address_size = cursor_byte(&reader->cursor);
  unit->split = type == UNIT_SKELETON;
  reader_skip(reader, unit->split ? 8 : 0);
  if (unit->version < 2 || unit->version > 5 || unit->address_size < 2 || unit->address_size > 8 ||
      (type != UNIT_COMPILE && type != UNIT_PARTIAL && type != UNIT_SKELETON))
    return false;
  unit->abbreviations = abbreviations_at(unit, abbreviations);
  unit->first_entry = reader->cursor.at;
  return true;
}

// The bases come first, since the other attributes may be indexes from them.
static void take_root(DwarfUnit *unit, const DwarfEntry *root) {
  unit->strings_base = value_number(unit, root->strings_base);
  unit->addresses_base = value_number(unit, root->addresses_base);
  unit->ranges_base = value_number(unit, root->ranges_base);
  unit->base_address = value_address(unit, root->low);
  unit->folder = value_string(unit, root->folder);
  unit->has_line_table = root->line_table.form != 0;
  unit->line_table = value_number(unit, root->line_table);
  entry_add_ranges(unit, root, (Range){.offset = unit->offset}, &unit->dwarf->unit_ranges);
}

void dwarf_read_units(Dwarf *dwarf) {
  for (uint64_t offset = 0; offset < dwarf->sections[DEBUG_INFO].bytes.size;) {
    DwarfUnit unit = {.dwarf = dwarf, .offset = offset};
    DwarfReader reader = reader_at(&unit, DEBUG_INFO, offset);
    unit.offset_size = read_length(&reader);
    if (!reader_goes_on(&reader))
      break;
    offset = unit.end = reader.cursor.bytes.size;
    DwarfEntry root;
    if (!read_header(&reader, &unit) || !read_entry(&reader, &root))
      continue;
    take_root(&unit, &root);
    VEC_PUSH(dwarf->arena, &dwarf->units, unit);
  }
  ranges_sort(&dwarf->unit_ranges);
}

static int compare_offset_to_unit(const void *key, const void *item) {
  const uint64_t offset = *(const uint64_t *)key;
  const DwarfUnit *unit = item;
  return offset < unit->offset ? -1 : offset >= unit->end;
}

DwarfUnit *dwarf_unit_at(const Dwarf *dwarf, uint64_t offset) {
  if (dwarf->units.count == 0)
    return NULL;
  return bsearch(&offset, dwarf->units.items, dwarf->units.count, sizeof(DwarfUnit),
                 compare_offset_to_unit);
}
