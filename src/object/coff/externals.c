// The external symbols of an object, and the COMDAT rules that decide between their copies.
//
// COFF has no weak definition. It has the weak external: an undefined symbol with a default. If the
// default is in a section, the pair acts as a weak definition, and if it is absolute zero, as a
// weak reference. Compilers call such defaults ".weak.NAME.SOMETHING"; they are typed as labels.
#include "object/coff/reader.h"
#include "object/loader.h"

static bool read_comdat(CoffObject *coff, const CoffSymbol *symbol, Error *error) {
  const uint32_t section = (uint32_t)symbol->section - 1;
  const uint8_t *record = symbol->auxiliary.data;
  const uint8_t selection = record[14];
  // GNU as writes no selection for some sections that it means to be merged.
  coff->selections[section] = selection ? (CoffSelection)selection : COFF_SELECT_ANY;
  if (selection > COFF_SELECT_LARGEST)
    return error_set(error, "section %u has the unknown COMDAT selection %u", section + 1,
                     selection);
  if (selection != COFF_SELECT_ASSOCIATIVE)
    return true;
  const bool big = coff->header.symbol_size == COFF_BIG_SYMBOL_SIZE;
  const uint32_t parent = coff_u16(record + 12) | (big ? (uint32_t)coff_u16(record + 16) << 16 : 0);
  if (parent == 0 || parent > coff->header.section_count || parent == section + 1)
    return error_set(error, "section %u is associated with section %u, which cannot be",
                     section + 1, parent);
  coff->parents[section] = parent - 1;
  return true;
}

// The first symbol of a COMDAT section is the section's own, and its record holds the selection.
static bool read_comdats(Arena *arena, CoffObject *coff, Error *error) {
  const uint32_t count = coff->header.section_count;
  coff->selections = ARENA_ARRAY(arena, CoffSelection, count);
  coff->parents = ARENA_ARRAY(arena, uint32_t, count);
  for (uint32_t i = 0; i < count; i++)
    coff->parents[i] = NO_INDEX;
  VEC_EACH (symbol, &coff->tables.symbols) {
    if (symbol->section <= 0 || symbol->storage_class != COFF_CLASS_STATIC ||
        !symbol->auxiliary.size || symbol->function)
      continue;
    const uint32_t section = (uint32_t)symbol->section - 1;
    if (coff->selections[section] == COFF_SELECT_NONE &&
        (coff_section(&coff->header, section).flags & COFF_COMDAT) &&
        !read_comdat(coff, symbol, error))
      return false;
  }
  return true;
}

static bool is_weak_external(const CoffSymbol *symbol) {
  return symbol->storage_class == COFF_CLASS_WEAK && symbol->section == COFF_UNDEFINED;
}

static uint32_t default_of(const CoffObject *coff, const CoffSymbol *weak) {
  const uint32_t record = weak->auxiliary.size ? coff_u32(weak->auxiliary.data) : NO_INDEX;
  return record < coff->header.record_count ? coff->tables.symbol_of_record[record] : NO_INDEX;
}

const CoffSymbol *coff_placing_symbol(const CoffObject *coff, const CoffSymbol *symbol) {
  return is_weak_external(symbol) ? &coff->tables.symbols.items[default_of(coff, symbol)] : symbol;
}

SymbolType coff_symbol_type(const CoffObject *coff, const CoffSymbol *symbol) {
  const CoffSymbol *placing = coff_placing_symbol(coff, symbol);
  if (placing->section <= 0)
    return symbol->function ? TYPE_FUNCTION : symbol->value ? TYPE_DATA : TYPE_NONE;
  if (coff_symbol_is_marker(symbol))
    return TYPE_SECTION;
  const uint32_t section = (uint32_t)placing->section - 1;
  if (coff_section(&coff->header, section).flags & (COFF_HAS_CODE | COFF_EXECUTABLE))
    return TYPE_FUNCTION;
  return str_starts_with(coff->tables.section_names[section], ".tls") ? TYPE_THREAD_LOCAL
                                                                      : TYPE_DATA;
}

static Definition definition_of(const CoffSymbol *symbol, const CoffSymbol *placing) {
  if (placing->section > 0)
    return SYMBOL_DEFINED;
  if (symbol != placing)
    return SYMBOL_UNDEFINED;
  if (symbol->section == COFF_UNDEFINED)
    return symbol->value ? SYMBOL_COMMON : SYMBOL_UNDEFINED;
  return SYMBOL_ABSOLUTE;
}

static CoffExternal make_external(Names *names, const CoffObject *coff, const CoffSymbol *symbol) {
  const CoffSymbol *placing = coff_placing_symbol(coff, symbol);
  CoffExternal external = {.name = names_intern_str(names, symbol->name),
                           .section = NO_INDEX,
                           .weak = symbol->storage_class == COFF_CLASS_WEAK};
  if (placing != symbol)
    external.default_name = names_intern_str(names, placing->name);
  if (placing->section > 0) {
    external.section = (uint32_t)placing->section - 1;
    external.section_size = coff_section(&coff->header, external.section).size;
    external.selection = coff->selections[external.section];
  } else if (placing->section == COFF_UNDEFINED) {
    external.fallback = external.default_name;
  }
  return external;
}

static Global make_global(Object *object, const CoffSymbol *symbol, const CoffExternal *external) {
  const CoffObject *coff = object->reader_state;
  const Definition definition = definition_of(symbol, coff_placing_symbol(coff, symbol));
  const char *imported = str_after(symbol->name, COFF_IMPORT_PREFIX);
  const bool repeatable = external->selection > COFF_SELECT_ONLY;
  return (Global){.name = imported && definition == SYMBOL_UNDEFINED
                              ? names_intern_str(loader_names(object->loader), imported)
                              : external->name,
                  .symbol = object->kind == OBJECT_STUB
                                ? NO_INDEX
                                : (uint32_t)(symbol - coff->tables.symbols.items),
                  .definition = definition,
                  .binding = external->weak || repeatable ? BINDING_WEAK : BINDING_STRONG,
                  .type = coff_symbol_type(coff, symbol)};
}

// A .refptr slot is a private copy in effect: the object also names the symbol that it points at.
static bool is_external(const CoffSymbol *symbol) {
  return (symbol->storage_class == COFF_CLASS_EXTERNAL ||
          symbol->storage_class == COFF_CLASS_WEAK) &&
         symbol->section != COFF_DEBUG &&
         (symbol->section == COFF_UNDEFINED || !str_starts_with(symbol->name, ".refptr."));
}

static bool check_symbols(const CoffObject *coff, Error *error) {
  VEC_EACH (symbol, &coff->tables.symbols) {
    if (is_weak_external(symbol) && default_of(coff, symbol) == NO_INDEX)
      return error_set(error, "the default of weak external %s does not exist", symbol->name);
    if (symbol->section > 0 &&
        symbol->value > coff_section(&coff->header, (uint32_t)symbol->section - 1).size &&
        (!coff_symbol_is_marker(symbol) || is_external(symbol)))
      return error_set(error, "symbol %s lies past the end of its section", symbol->name);
  }
  return true;
}

bool coff_read_externals(Object *object, Globals *globals, Error *error) {
  Arena *arena = loader_arena(object->loader);
  CoffObject *coff = ARENA_NEW(arena, CoffObject);
  if (!coff_read_header(object->bytes, &coff->header, error) ||
      !coff_read_tables(arena, &coff->header, true, &coff->tables, error) ||
      !read_comdats(arena, coff, error) || !check_symbols(coff, error))
    return false;
  object->reader_state = coff;
  coff->global_of = ARENA_ARRAY(arena, uint32_t, coff->tables.symbols.count);
  for (size_t i = 0; i < coff->tables.symbols.count; i++) {
    const CoffSymbol *symbol = &coff->tables.symbols.items[i];
    coff->global_of[i] = is_external(symbol) ? (uint32_t)globals->count : NO_INDEX;
    if (coff->global_of[i] == NO_INDEX)
      continue;
    VEC_PUSH(arena, &coff->externals, make_external(loader_names(object->loader), coff, symbol));
    VEC_PUSH(arena, globals, make_global(object, symbol, &VEC_LAST(&coff->externals)));
  }
  return true;
}

CoffExternal coff_external(Object *object, const Global *global) {
  if (object->reader && object->reader->read_globals == coff_read_externals) {
    const CoffObject *coff = object->reader_state;
    return coff->externals.items[global - object_globals(object)->items];
  }
  // In IR a weak definition is an inline function or the like, which becomes a COMDAT.
  const bool weak = global->binding == BINDING_WEAK;
  const bool defined = global->definition != SYMBOL_UNDEFINED;
  return (CoffExternal){.name = global->name,
                        .section = NO_INDEX,
                        .selection = weak && defined ? COFF_SELECT_ANY : COFF_SELECT_NONE,
                        .weak = weak && !defined};
}
