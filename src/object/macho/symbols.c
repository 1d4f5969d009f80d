// The symbol table of a relocatable object. Symbols keep their numbers, so that relocations can
// name them; after them comes one symbol for each section, and one for each literal without a
// label.
#include "object/macho/file.h"

bool macho_nlist(const MachoFile *file, uint32_t index, Nlist *entry, Error *error) {
  const uint8_t *at = file->symbols.data + (size_t)index * NLIST_SIZE;
  const uint32_t name = le32(at);
  *entry = (Nlist){.name = "",
                   .type = at[4],
                   .section = at[5],
                   .description = load_u16(at + 6, ORDER_LITTLE),
                   .value = le64(at + 8)};
  if (entry->type & N_STAB)
    return true;
  if (name > 0 && name >= file->strings.size)
    return error_set(error, "the name of symbol %u lies outside the string table", index);
  if (name > 0)
    entry->name = (const char *)file->strings.data + name;
  if ((entry->type & N_TYPE) == N_SECT &&
      (entry->section == 0 || entry->section > file->sections.count))
    return error_set(error, "symbol %u is in section %u, which does not exist", index,
                     entry->section);
  return true;
}

SymbolType macho_type_in(const MachoFile *file, uint32_t section) {
  const Section *home = &file->sections.items[section].section;
  if (home->thread_local)
    return TYPE_THREAD_LOCAL;
  return home->kind == SECTION_CODE ? TYPE_FUNCTION : TYPE_DATA;
}

// An image's header symbol claims the first section but lies before it.
static void place_symbol(const MachoFile *file, const Nlist *entry, Symbol *symbol) {
  const uint32_t index = entry->section - 1U;
  const Section *section = &file->sections.items[index].section;
  if (entry->value - section->address > section->size) {
    symbol->definition = SYMBOL_ABSOLUTE;
    return;
  }
  symbol->definition = SYMBOL_DEFINED;
  symbol->place = (Place){index, entry->value - section->address};
  symbol->type = macho_type_in(file, index);
  // The arm64 assembler marks the start of each section with a label of its own.
  if (symbol->place.offset == 0 && !(entry->type & N_EXT) && str_starts_with(entry->name, "ltmp"))
    symbol->type = TYPE_SECTION;
}

// A definition with both weak bits is one that the linker hides unless another copy is visible.
static void bind_symbol(const Nlist *entry, Symbol *symbol) {
  const bool defined = symbol->definition != SYMBOL_UNDEFINED;
  const unsigned weak_bits = entry->description & (N_WEAK_DEF | N_WEAK_REF);
  const bool weak =
      symbol->definition != SYMBOL_COMMON && weak_bits & (defined ? N_WEAK_DEF : N_WEAK_REF);
  symbol->binding = weak ? BINDING_WEAK : BINDING_STRONG;
  if (entry->type & N_PEXT || (defined && weak_bits == (N_WEAK_DEF | N_WEAK_REF)))
    symbol->visibility = VISIBILITY_HIDDEN;
}

Symbol macho_symbol_of(const MachoFile *file, const Nlist *entry) {
  Symbol symbol = {.name = entry->name, .place = {NO_INDEX, 0}, .global = NO_INDEX};
  if (entry->type & N_STAB)
    return symbol;
  const unsigned type = entry->type & N_TYPE;
  if (type == N_SECT) {
    place_symbol(file, entry, &symbol);
  } else if (type == N_ABS || type == N_INDR) {
    symbol.definition = SYMBOL_ABSOLUTE;
  } else if (entry->value != 0 && !macho_is_image(file)) {
    symbol.definition = SYMBOL_COMMON;
    symbol.type = TYPE_DATA;
    symbol.size = entry->value;
  }
  if (entry->type & N_EXT)
    bind_symbol(entry, &symbol);
  return symbol;
}

bool macho_intern(MachoFile *file, const char *text, Name *name, Error *error) {
  const size_t length = strlen(text);
  if (!name_budget_spend(&file->names, length, error))
    return false;
  *name = names_intern(loader_names(file->object->loader), text, length);
  return true;
}

Global macho_global_of(const Symbol *symbol, Name name, uint32_t index) {
  return (Global){.name = name,
                  .symbol = index,
                  .definition = symbol->definition,
                  .binding = symbol->binding,
                  .visibility = symbol->visibility,
                  .type = symbol->type};
}

static bool is_external(const MachoFile *file, uint32_t index) {
  return (file->symbols.data[(size_t)index * NLIST_SIZE + 4] & (N_STAB | N_EXT)) == N_EXT;
}

bool macho_read_object_globals(MachoFile *file, Globals *globals, Error *error) {
  for (uint32_t i = 0; i < macho_nlist_count(file); i++)
    globals->capacity += is_external(file, i);
  globals->items = ARENA_ARRAY(file->arena, Global, globals->capacity);
  for (uint32_t i = 0; i < macho_nlist_count(file); i++) {
    Nlist entry;
    Name name = NO_NAME;
    if (!is_external(file, i))
      continue;
    if (!macho_nlist(file, i, &entry, error) || !macho_intern(file, entry.name, &name, error))
      return false;
    const Symbol symbol = macho_symbol_of(file, &entry);
    globals->items[globals->count++] = macho_global_of(&symbol, name, i);
  }
  return true;
}

static void add_section_symbols(MachoFile *file) {
  file->first_section_symbol = (uint32_t)file->contents->symbols.count;
  for (uint32_t i = 0; i < file->sections.count; i++)
    VEC_PUSH(file->arena, &file->contents->symbols,
             (Symbol){.name = "",
                      .place = {i, 0},
                      .global = NO_INDEX,
                      .definition = SYMBOL_DEFINED,
                      .type = TYPE_SECTION});
}

bool macho_read_object_symbols(MachoFile *file, Error *error) {
  uint32_t global_count = 0;
  for (uint32_t i = 0; i < macho_nlist_count(file); i++) {
    Nlist entry;
    if (!macho_nlist(file, i, &entry, error))
      return false;
    Symbol symbol = macho_symbol_of(file, &entry);
    if (is_external(file, i))
      symbol.global = global_count++;
    VEC_PUSH(file->arena, &file->contents->symbols, symbol);
  }
  add_section_symbols(file);
  return true;
}

static bool has_description(const Object *object, uint32_t symbol, unsigned bits) {
  const MachoFile *file = object->reader_state;
  return !macho_is_image(file) && symbol < macho_nlist_count(file) &&
         load_u16(file->symbols.data + (size_t)symbol * NLIST_SIZE + 6, ORDER_LITTLE) & bits;
}

bool macho_symbol_is_retained(const Object *object, uint32_t symbol) {
  return has_description(object, symbol, N_NO_DEAD_STRIP | REFERENCED_DYNAMICALLY);
}

bool macho_symbol_is_interior(const Object *object, uint32_t symbol) {
  return has_description(object, symbol, N_ALT_ENTRY);
}
