// Reading the fields of debug sections, and working out what an attribute's value stands for.
#include "object/dwarf/dwarf.h"
#include "object/dwarf/forms.h"

enum {
  OP_ADDR = 0x03,
  OP_ADDRX = 0xa1,
  LONGEST_STRING = 4096 // only paths and the start of a function's name are wanted
};

DwarfReader reader_at(const DwarfUnit *unit, DebugKind kind, uint64_t offset) {
  DwarfReader reader = {unit, kind, {.bytes = unit->dwarf->sections[kind].bytes}};
  reader_skip(&reader, offset);
  return reader;
}

void dwarf_spend(Dwarf *dwarf, uint64_t steps) {
  dwarf->budget -= steps < dwarf->budget ? steps : dwarf->budget;
}

bool reader_goes_on(DwarfReader *reader) {
  dwarf_spend(reader->unit->dwarf, 1);
  reader->cursor.overrun |= reader->unit->dwarf->budget == 0;
  return !reader->cursor.overrun;
}

void reader_skip(DwarfReader *reader, uint64_t size) {
  Cursor *cursor = &reader->cursor;
  cursor->overrun |= !bytes_has(cursor->bytes, cursor->at, size);
  cursor->at = cursor->overrun ? cursor->bytes.size : cursor->at + (size_t)size;
}

uint64_t read_plain(DwarfReader *reader, unsigned size) {
  const size_t at = reader->cursor.at;
  reader_skip(reader, size);
  const bool little = reader->unit->dwarf->object->order == ORDER_LITTLE;
  uint64_t number = 0;
  for (unsigned i = 0; i < size && !reader->cursor.overrun; i++)
    number = number << 8 | reader->cursor.bytes.data[at + (little ? size - 1 - i : i)];
  return number;
}

static uint64_t target_of(const Dwarf *dwarf, const Reference *reference) {
  const Place place = object_contents(dwarf->object)->symbols.items[reference->symbol].place;
  return place.section == NO_INDEX
             ? 0
             : dwarf_address_of(dwarf->object, place) + (uint64_t)reference->addend;
}

// Where the linker may shorten code (RISC-V), a length is a pair of relocations: its two ends.
static uint64_t relocate(const Dwarf *dwarf, DebugKind kind, uint64_t at, uint64_t stored) {
  const DebugSection *section = &dwarf->sections[kind];
  if (!dwarf->relocated || !section->bytes.size)
    return stored;
  const References found = object_references_in(dwarf->object, (Extent){{section->index, at}, 1});
  if (found.count == 0)
    return stored;
  const uint64_t first = target_of(dwarf, &found.items[0]);
  if (found.count == 1)
    return first + (section->packed ? stored : 0);
  const uint64_t second = target_of(dwarf, &found.items[1]);
  return first > second ? first - second : second - first;
}

uint64_t read_relocated(DwarfReader *reader, unsigned size) {
  const uint64_t at = reader->cursor.at;
  return relocate(reader->unit->dwarf, reader->kind, at, read_plain(reader, size));
}

uint64_t read_relocated_uleb(DwarfReader *reader) {
  const uint64_t at = reader->cursor.at;
  return relocate(reader->unit->dwarf, reader->kind, at, cursor_uleb(&reader->cursor));
}

uint8_t read_length(DwarfReader *reader) {
  uint64_t length = read_relocated(reader, 4);
  const uint8_t offset_size = length == UINT32_MAX ? 8 : 4;
  if (offset_size == 8)
    length = read_plain(reader, 8);
  if (bytes_has(reader->cursor.bytes, reader->cursor.at, length))
    reader->cursor.bytes.size = reader->cursor.at + (size_t)length;
  else
    reader->cursor.overrun = true;
  return offset_size;
}

const char *read_string(DwarfReader *reader) {
  const size_t start = reader->cursor.at;
  const char *text = bytes_string(reader->cursor.bytes, start);
  reader_skip(reader, text ? strlen(text) + 1 : UINT64_MAX);
  dwarf_spend(reader->unit->dwarf, (reader->cursor.at - start) / 64);
  return text ? text : "";
}

// 0 for a form that is not a number of a fixed size.
static unsigned fixed_size(const DwarfUnit *unit, uint64_t form) {
  static const uint8_t sizes[] = {
      [FORM_DATA1] = 1,  [FORM_DATA2] = 2,    [FORM_DATA4] = 4,    [FORM_DATA8] = 8,
      [FORM_REF1] = 1,   [FORM_REF2] = 2,     [FORM_REF4] = 4,     [FORM_REF8] = 8,
      [FORM_STRX1] = 1,  [FORM_STRX2] = 2,    [FORM_STRX3] = 3,    [FORM_STRX4] = 4,
      [FORM_ADDRX1] = 1, [FORM_ADDRX2] = 2,   [FORM_ADDRX3] = 3,   [FORM_ADDRX4] = 4,
      [FORM_FLAG] = 1,   [FORM_REF_SUP4] = 4, [FORM_REF_SUP8] = 8, [FORM_REF_SIG8] = 8,
      [FORM_DATA16] = 16};
  switch (form) {
  case FORM_ADDR:
    return unit->address_size;
  case FORM_REF_ADDR:
    return unit->version == 2 ? unit->address_size : unit->offset_size;
  case FORM_STRP:
  case FORM_LINE_STRP:
  case FORM_STRP_SUP:
  case FORM_SEC_OFFSET:
  case FORM_GNU_REF_ALT:
  case FORM_GNU_STRP_ALT:
    return unit->offset_size;
  default:
    return form < COUNT_OF(sizes) ? sizes[form] : 0;
  }
}

static Value read_block(DwarfReader *reader, Value value, unsigned length_size) {
  value.form = FORM_BLOCK;
  value.number = length_size ? read_plain(reader, length_size) : cursor_uleb(&reader->cursor);
  value.at = reader->cursor.at;
  reader_skip(reader, value.number);
  return value;
}

static Value read_variable(DwarfReader *reader, Value value) {
  switch (value.form) {
  case FORM_BLOCK1:
    return read_block(reader, value, 1);
  case FORM_BLOCK2:
    return read_block(reader, value, 2);
  case FORM_BLOCK4:
    return read_block(reader, value, 4);
  case FORM_BLOCK:
  case FORM_EXPRLOC:
    return read_block(reader, value, 0);
  case FORM_STRING:
    read_string(reader);
    return value;
  case FORM_FLAG_PRESENT:
  case FORM_IMPLICIT_CONST:
    return value;
  default: // every other form of DWARF 5 is one LEB128 number
    reader->cursor.overrun |= value.form > FORM_ADDRX4 && value.form != FORM_GNU_ADDR_INDEX &&
                              value.form != FORM_GNU_STR_INDEX;
    value.number = cursor_uleb(&reader->cursor);
    return value;
  }
}

Value read_value(DwarfReader *reader, uint64_t form) {
  if (form == FORM_INDIRECT)
    form = cursor_uleb(&reader->cursor);
  Value value = {.form = (uint16_t)form, .kind = reader->kind, .at = reader->cursor.at};
  const unsigned size = fixed_size(reader->unit, form);
  if (size == 0)
    return read_variable(reader, value);
  value.number = read_plain(reader, size);
  return value;
}

uint64_t value_number(const DwarfUnit *unit, Value value) {
  return fixed_size(unit, value.form) ? relocate(unit->dwarf, value.kind, value.at, value.number)
                                      : value.number;
}

static const char *string_at(const DwarfUnit *unit, DebugKind kind, uint64_t offset) {
  Bytes rest = unit->dwarf->sections[kind].bytes;
  if (offset < rest.size && rest.size - offset > LONGEST_STRING)
    rest.size = (size_t)offset + LONGEST_STRING;
  return bytes_string(rest, offset);
}

const char *value_string(const DwarfUnit *unit, Value value) {
  if (value.form == FORM_STRING)
    return string_at(unit, value.kind, value.at);
  if (value.form == FORM_STRP || value.form == FORM_LINE_STRP)
    return string_at(unit, value.form == FORM_STRP ? DEBUG_STR : DEBUG_LINE_STR,
                     value_number(unit, value));
  if (value.form != FORM_STRX && (value.form < FORM_STRX1 || value.form > FORM_STRX4))
    return NULL;
  DwarfReader offsets =
      reader_at(unit, DEBUG_STR_OFFSETS, unit->strings_base + value.number * unit->offset_size);
  const uint64_t offset = read_relocated(&offsets, unit->offset_size);
  return offsets.cursor.overrun ? NULL : string_at(unit, DEBUG_STR, offset);
}

bool value_is_address(Value value) {
  return value.form == FORM_ADDR || value.form == FORM_ADDRX ||
         (value.form >= FORM_ADDRX1 && value.form <= FORM_ADDRX4);
}

uint64_t indexed_address(const DwarfUnit *unit, uint64_t index) {
  DwarfReader reader =
      reader_at(unit, DEBUG_ADDR, unit->addresses_base + index * unit->address_size);
  return read_relocated(&reader, unit->address_size);
}

uint64_t value_address(const DwarfUnit *unit, Value value) {
  if (!value_is_address(value))
    return 0;
  return value.form == FORM_ADDR ? value_number(unit, value) : indexed_address(unit, value.number);
}

uint64_t value_entry(const DwarfUnit *unit, Value value) {
  if (value.form == FORM_REF_ADDR)
    return value_number(unit, value);
  return value.form >= FORM_REF1 && value.form <= FORM_REF_UDATA ? unit->offset + value.number : 0;
}

uint64_t value_location(const DwarfUnit *unit, Value value) {
  if (value.form != FORM_BLOCK || value.number == 0)
    return 0;
  DwarfReader reader = reader_at(unit, value.kind, value.at);
  const uint8_t operation = cursor_byte(&reader.cursor);
  const uint64_t address = operation == OP_ADDR ? read_relocated(&reader, unit->address_size)
                           : operation == OP_ADDRX
                               ? indexed_address(unit, cursor_uleb(&reader.cursor))
                               : 0;
  return reader.cursor.at == value.at + value.number ? address : 0;
}
