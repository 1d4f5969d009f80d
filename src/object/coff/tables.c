// Section names, symbols and relocations. libbfd reads them where it can; it hides storage classes
// and auxiliary records, so those always come from the bytes. Three kinds of file are decoded here
// in full, because libbfd cannot serve them:
//   - ARM and ARM64 files, whose targets Debian's build for x86-64 lacks;
//   - objects with many COMDATs. Version 2.40 walks the symbol table once for each, so that 8,000
//     cost 0.75 s, fifteen times as much as 2,000;
//   - files that it refuses, since it does not say what is wrong with them.
#include "object/coff/format.h"

enum {
  MOST_BFD_STEPS = 50000, // COMDATs times symbols
  FUNCTION_TYPE = 2,
  LAST_SECTION_NUMBER = 0xfeff // of an ordinary object; those above are negative
};

static const uint8_t *record_at(const CoffHeader *header, uint32_t record) {
  return header->symbols.data + (size_t)record * header->symbol_size;
}

static bool check_name(const CoffHeader *header, uint32_t record, NameBudget *budget,
                       Error *error) {
  const uint8_t *field = record_at(header, record);
  if (coff_u32(field) != 0 || coff_u32(field + 4) == 0)
    return true;
  const char *name = bytes_string(header->strings, coff_u32(field + 4));
  return name ? name_budget_spend(budget, strlen(name), error)
              : error_set(error, "the name of symbol %u lies outside the string table", record);
}

static bool list_symbols(Arena *arena, const CoffHeader *header, CoffTables *tables, Error *error) {
  tables->symbol_of_record = ARENA_ARRAY(arena, uint32_t, header->record_count);
  tables->symbols.items = ARENA_ARRAY(arena, CoffSymbol, header->record_count);
  NameBudget budget = name_budget(header->strings.size);
  for (uint32_t record = 0; record < header->record_count; record++) {
    const uint8_t *end = record_at(header, record + 1);
    const uint8_t extra = end[-1];
    if (extra >= header->record_count - record)
      return error_set(error, "the records of symbol %u run past the end of the table", record);
    if (!check_name(header, record, &budget, error))
      return false;
    tables->symbol_of_record[record] = (uint32_t)tables->symbols.count;
    tables->symbols.items[tables->symbols.count++] =
        (CoffSymbol){.auxiliary = {end, (size_t)extra * header->symbol_size},
                     .storage_class = end[-2],
                     .function = (end[-4] >> 4 & 3) == FUNCTION_TYPE};
    for (uint8_t i = 0; i < extra; i++)
      tables->symbol_of_record[++record] = NO_INDEX;
  }
  return true;
}

static const char *symbol_name(Arena *arena, const CoffHeader *header, const uint8_t *record) {
  const char *field = (const char *)record;
  if (coff_u32(record) != 0)
    return memchr(field, 0, COFF_SHORT_NAME_SIZE) ? field
                                                  : str_copy_n(arena, field, COFF_SHORT_NAME_SIZE);
  const uint32_t offset = coff_u32(record + 4);
  return offset ? bytes_string(header->strings, offset) : "";
}

static int32_t section_number(const CoffHeader *header, const uint8_t *record) {
  if (header->symbol_size == COFF_BIG_SYMBOL_SIZE)
    return (int32_t)coff_u32(record + 12);
  const uint16_t number = coff_u16(record + 12);
  return number > LAST_SECTION_NUMBER ? (int16_t)number : number;
}

static bool decode_symbols(Arena *arena, const CoffHeader *header, CoffTables *tables,
                           Error *error) {
  VEC_EACH (symbol, &tables->symbols) {
    const uint8_t *record = symbol->auxiliary.data - header->symbol_size;
    const size_t number = (size_t)(record - header->symbols.data) / header->symbol_size;
    symbol->name = symbol_name(arena, header, record);
    symbol->value = coff_u32(record + 8);
    symbol->section = section_number(header, record);
    // Stripping debug sections from an image can leave their symbols behind.
    if (symbol->section > (int64_t)header->section_count && header->image)
      symbol->section = COFF_DEBUG;
    if (symbol->section > (int64_t)header->section_count)
      return error_set(error, "symbol %zu is in section %d, which does not exist", number,
                       symbol->section);
  }
  return true;
}

static void decode_section_names(Arena *arena, const CoffHeader *header, CoffTables *tables) {
  for (uint32_t i = 0; i < header->section_count; i++) {
    char buffer[COFF_SHORT_NAME_SIZE + 1];
    const CoffSection section = coff_section(header, i);
    const char *name = coff_section_name(header, &section, buffer);
    tables->section_names[i] = name == buffer ? str_copy(arena, name) : name;
  }
}

static bool bfd_is_fast_enough(const CoffHeader *header) {
  uint64_t steps = 0;
  for (uint32_t i = 0; i < header->section_count && steps <= MOST_BFD_STEPS; i++)
    steps += coff_section(header, i).flags & COFF_COMDAT ? header->record_count : 0;
  return steps <= MOST_BFD_STEPS;
}

bool coff_read_tables(Arena *arena, const CoffHeader *header, bool allow_bfd, CoffTables *tables,
                      Error *error) {
  *tables = (CoffTables){.section_names = ARENA_ARRAY(arena, const char *, header->section_count)};
  if (!list_symbols(arena, header, tables, error))
    return false;
  tables->through_bfd =
      allow_bfd && bfd_is_fast_enough(header) && coff_bfd_read_names(arena, header, tables);
  if (tables->through_bfd)
    return true;
  decode_section_names(arena, header, tables);
  return decode_symbols(arena, header, tables, error);
}

static bool decode_relocations(Arena *arena, const CoffHeader *header, const CoffTables *tables,
                               uint32_t index, CoffRelocations *relocations, Error *error) {
  const CoffSection section = coff_section(header, index);
  for (size_t at = 0; at < section.relocations.size; at += COFF_RELOCATION_SIZE) {
    const uint8_t *entry = section.relocations.data + at;
    const uint32_t record = coff_u32(entry + 4);
    if (record >= header->record_count || tables->symbol_of_record[record] == NO_INDEX)
      return error_set(error, "relocation %zu of section %s names symbol %u, which does not exist",
                       at / COFF_RELOCATION_SIZE, tables->section_names[index], record);
    VEC_PUSH(arena, relocations,
             (CoffRelocation){.offset = coff_u32(entry) - section.address,
                              .symbol = tables->symbol_of_record[record],
                              .type = coff_u16(entry + 8)});
  }
  return true;
}

bool coff_read_relocations(Arena *arena, const CoffHeader *header, CoffTables *tables,
                           uint32_t section, CoffRelocations *relocations, Error *error) {
  if (tables->through_bfd && !tables->relocations)
    tables->through_bfd = coff_bfd_read_relocations(arena, header, tables);
  // libbfd reads all sections at once, so it is spared the bulky ones that no program holds.
  if (!tables->through_bfd || (coff_section(header, section).flags & COFF_DISCARDABLE))
    return decode_relocations(arena, header, tables, section, relocations, error);
  *relocations = tables->relocations[section];
  return true;
}
