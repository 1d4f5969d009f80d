// Symbol tables. A symbol of a relocatable object keeps its ELF index, and so does a dynamic one.
#include "object/elf/elf.h"

enum {
  LOOKAHEAD = 16 // symbols
};

typedef struct ElfSymbol {
  uint32_t name;
  uint8_t binding;
  uint8_t type;
  uint8_t visibility;
  uint16_t section;
  uint64_t value;
  uint64_t size;
} ElfSymbol;

static inline ElfSymbol decode(const Elf *elf, const SymbolTable *table, uint32_t index) {
  const uint8_t *at = table->entries + index * elf_symbol_size(elf);
  const uint8_t *info = at + (elf->wide ? 4 : 12);
  const size_t word = elf_word_size(elf);
  return (ElfSymbol){.name = load_u32(at, elf->order),
                     .binding = info[0] >> 4,
                     .type = info[0] & 0xf,
                     .visibility = info[1] & 3,
                     .section = load_u16(info + 2, elf->order),
                     .value = elf_word(elf, at + word),
                     .size = elf_word(elf, at + 2 * word)};
}

static inline Definition definition_of(const Elf *elf, uint16_t section) {
  if (section == SHN_UNDEF)
    return SYMBOL_UNDEFINED;
  if (section < SHN_LORESERVE || section == SHN_XINDEX)
    return SYMBOL_DEFINED;
  if (section == SHN_MIPS_SUNDEFINED && elf->machine == EM_MIPS)
    return SYMBOL_UNDEFINED;
  if (section == SHN_COMMON || (section == SHN_X86_64_LCOMMON && elf->machine == EM_X86_64) ||
      (section == SHN_MIPS_SCOMMON && elf->machine == EM_MIPS))
    return SYMBOL_COMMON;
  return SYMBOL_ABSOLUTE;
}

static Binding binding_of(uint8_t binding) {
  return binding == STB_LOCAL        ? BINDING_LOCAL
         : binding == STB_WEAK       ? BINDING_WEAK
         : binding == STB_GNU_UNIQUE ? BINDING_UNIQUE
                                     : BINDING_STRONG;
}

static const Visibility visibilities[4] = {VISIBILITY_DEFAULT, VISIBILITY_HIDDEN, VISIBILITY_HIDDEN,
                                           VISIBILITY_PROTECTED};

static const SymbolType types[16] = {
    [STT_OBJECT] = TYPE_DATA, [STT_FUNC] = TYPE_FUNCTION,    [STT_SECTION] = TYPE_SECTION,
    [STT_COMMON] = TYPE_DATA, [STT_TLS] = TYPE_THREAD_LOCAL, [STT_GNU_IFUNC] = TYPE_IFUNC};

static const char *name_of(const SymbolTable *table, const ElfSymbol *symbol, uint32_t index,
                           Error *error) {
  if (symbol->name < table->strings.size)
    return (const char *)table->strings.data + symbol->name;
  if (symbol->name == 0)
    return "";
  error_set(error, "the name of symbol %u is out of range", index);
  return NULL;
}

void elf_name_global(Loader *loader, const char *text, size_t length, Global *global) {
  Names *names = loader_names(loader);
  const char *at = length ? memchr(text + 1, '@', length - 1) : NULL;
  if (!at) {
    global->name = names_intern(names, text, length);
    return;
  }
  length = (size_t)(at - text);
  global->name = names_intern(names, str_copy_n(loader_arena(loader), text, length), length);
  const char *version = at + strspn(at, "@");
  global->version = *version ? names_intern_str(names, version) : NO_NAME;
  global->version_hidden = version == at + 1 && *version;
}

static const SymbolTable *linked_table(const Elf *elf) {
  return elf->image ? &elf->image->dynamic_symbols : &elf->symbols;
}

bool elf_has_global(const Elf *elf, const char *name) {
  const SymbolTable *table = linked_table(elf);
  for (uint32_t i = table->first_global; i < table->count; i++) {
    const uint32_t offset = decode(elf, table, i).name;
    if (offset < table->strings.size && str_equal((const char *)table->strings.data + offset, name))
      return true;
  }
  return false;
}

const char *elf_global_text(const Object *object, const Global *global) {
  const Elf *elf = object->reader_state;
  const SymbolTable *table = linked_table(elf);
  const uint32_t offset = decode(elf, table, global->symbol).name;
  return offset < table->strings.size ? (const char *)table->strings.data + offset : NULL;
}

// A library's names lie in another order than its symbols.
static inline void prefetch_name_ahead(const Elf *elf, const SymbolTable *table, uint32_t index) {
  const uint32_t name =
      table->count - index > LOOKAHEAD ? decode(elf, table, index + LOOKAHEAD).name : 0;
  if (name < table->strings.size)
    prefetch_text((const char *)table->strings.data + name, table->strings.size - name);
}

// An archive's index lists a member's definitions in their order, and has been interned. To see
// that a name is the next one there is much cheaper than to intern it again.
static bool take_listed_name(IndexRun *listing, Bytes strings, uint32_t offset, Name *name) {
  if (listing->count == 0)
    return false;
  const IndexEntry *entry = listing->entries++;
  const char *text = listing->text;
  const size_t size = (size_t)entry->length + 1;
  listing->text += size;
  listing->count--;
  *name = entry->name;
  return !entry->has_version && bytes_has(strings, offset, size) &&
         memcmp(strings.data + offset, text, size) == 0;
}

typedef struct Namer {
  Loader *loader;
  const SymbolTable *table;
  IndexRun listing;
  bool may_have_versions; // in the names themselves
  NameBudget budget;
  NameBatch batch;
} Namer;

static bool name_global(Namer *namer, const ElfSymbol *symbol, Global *global, Error *error) {
  if (global->definition != SYMBOL_UNDEFINED &&
      take_listed_name(&namer->listing, namer->table->strings, symbol->name, &global->name))
    return true;
  const char *name = name_of(namer->table, symbol, global->symbol, error);
  const size_t length = name ? strlen(name) : 0;
  if (!name || !name_budget_spend(&namer->budget, length, error))
    return false;
  if (namer->may_have_versions && memchr(name, '@', length))
    elf_name_global(namer->loader, name, length, global);
  else
    name_batch_add(&namer->batch, name, length, &global->name);
  return true;
}

static bool is_weak_c_function(const SymbolTable *table, const ElfSymbol *symbol,
                               const Global *global) {
  return global->binding == BINDING_WEAK && global->definition == SYMBOL_DEFINED &&
         global->type != TYPE_DATA && bytes_has(table->strings, symbol->name, 2) &&
         memcmp(table->strings.data + symbol->name, "_Z", 2) != 0;
}

// All of an image's names are about to be read, out of order. This one pass in order brings them
// into the cache far sooner.
static bool may_have_versions(const Elf *elf, const SymbolTable *table) {
  return !elf->image ||
         (table->strings.size && memchr(table->strings.data, '@', table->strings.size));
}

bool elf_read_globals(Object *object, Globals *globals, Error *error) {
  const Elf *elf = object->reader_state;
  const SymbolTable *table = linked_table(elf);
  globals->capacity = table->count - table->first_global;
  globals->items = ARENA_ARRAY(elf->arena, Global, globals->capacity);
  Namer namer = {.loader = object->loader,
                 .table = table,
                 .listing = object->listing ? *object->listing : (IndexRun){0},
                 .may_have_versions = may_have_versions(elf, table),
                 .budget = name_budget(table->strings.size),
                 .batch.names = loader_names(object->loader)};
  for (uint32_t i = table->first_global; i < table->count; i++) {
    prefetch_name_ahead(elf, table, i);
    const ElfSymbol symbol = decode(elf, table, i);
    if (symbol.binding == STB_LOCAL)
      continue;
    Global *global = &globals->items[globals->count++];
    *global = (Global){.symbol = i,
                       .definition = definition_of(elf, symbol.section),
                       .binding = binding_of(symbol.binding),
                       .visibility = visibilities[symbol.visibility],
                       .type = types[symbol.type]};
    if (!name_global(&namer, &symbol, global, error))
      return false;
    object->has_weak_c_function |= is_weak_c_function(table, &symbol, global);
  }
  name_batch_flush(&namer.batch);
  return !elf->image || elf_apply_versions(elf, globals, error);
}

static bool is_function(const ElfSymbol *symbol) {
  return symbol->type == STT_FUNC || symbol->type == STT_GNU_IFUNC;
}

// The lowest bit of a function's value selects Thumb or microMIPS code.
static uint64_t address_of(const Elf *elf, const ElfSymbol *symbol) {
  if ((elf->machine == EM_ARM || elf->machine == EM_MIPS) && is_function(symbol))
    return symbol->value & ~(uint64_t)1;
  const ElfSegment *tls =
      elf->image && symbol->type == STT_TLS ? elf_find_segment(elf, PT_TLS) : NULL;
  return tls ? tls->address + symbol->value : symbol->value;
}

static bool section_of(const Elf *elf, const SymbolTable *table, uint32_t index, uint16_t field,
                       uint32_t *section, Error *error) {
  *section = field;
  if (field == SHN_XINDEX) {
    if (!bytes_has(table->section_indexes, 4 * (uint64_t)index, 4))
      return error_set(error, "symbol %u has no entry among the extended section indexes", index);
    *section = load_u32(table->section_indexes.data + 4 * (size_t)index, elf->order);
  }
  return *section < elf->section_count ||
         error_set(error, "symbol %u is in section %u, which is missing", index, *section);
}

// Linkers and assemblers may define a symbol outside the section that it names; it has no place.
static bool place_symbol(const Elf *elf, const SymbolTable *table, uint32_t index,
                         const ElfSymbol *raw, Extent *extent, Error *error) {
  const uint64_t address = address_of(elf, raw);
  if (elf->section_count == 0) {
    if (raw->type != STT_TLS)
      object_place_of(elf->object, address, &extent->start);
  } else {
    uint32_t section = 0;
    if (!section_of(elf, table, index, raw->section, &section, error))
      return false;
    section = elf->listed_as[section];
    const uint64_t start = elf->image ? elf->contents->sections.items[section].address : 0;
    if (section != NO_INDEX && address - start <= elf->contents->sections.items[section].size)
      extent->start = (Place){section, address - start};
  }
  if (extent->start.section == NO_INDEX)
    return true;
  const uint64_t room =
      elf->contents->sections.items[extent->start.section].size - extent->start.offset;
  extent->size = extent->size < room ? extent->size : room;
  return true;
}

// $a, $t, $x and $d tell a disassembler what follows; they name nothing.
static bool is_mapping_symbol(const Elf *elf, const ElfSymbol *raw, const char *name) {
  return (elf->machine == EM_AARCH64 || elf->machine == EM_ARM || elf->machine == EM_RISCV) &&
         raw->type == 0 && raw->binding == STB_LOCAL && name[0] == '$';
}

static bool read_symbol(const Elf *elf, const SymbolTable *table, uint32_t index,
                        Contents *contents, Error *error) {
  const ElfSymbol raw = decode(elf, table, index);
  const char *name = name_of(table, &raw, index, error);
  if (!name)
    return false;
  if (raw.binding != STB_LOCAL && index < table->first_global)
    return error_set(error, "symbol %u is global, but stands among the local ones", index);
  if (raw.type == STT_FILE && !elf->image && !contents->source_file && *name)
    contents->source_file = name;
  const Definition definition = definition_of(elf, raw.section);
  Extent extent = {{NO_INDEX, raw.section == SHN_UNDEF ? 0 : raw.value}, raw.size};
  if (definition == SYMBOL_DEFINED && !place_symbol(elf, table, index, &raw, &extent, error))
    return false;
  const bool is_astray = definition == SYMBOL_DEFINED && extent.start.section == NO_INDEX;
  contents->symbols.items[contents->symbols.count++] =
      (Symbol){.name = is_mapping_symbol(elf, &raw, name) ? "" : name,
               .place = extent.start,
               .size = extent.size,
               .global = NO_INDEX,
               .definition = (is_astray ? SYMBOL_ABSOLUTE : definition) & 3U,
               .binding = binding_of(raw.binding),
               .visibility = visibilities[raw.visibility],
               .type = types[raw.type]};
  if (elf->machine == EM_RISCV && elf->object->kind == OBJECT_PROGRAM &&
      str_equal(name, "__global_pointer$"))
    elf->object->global_pointer = raw.value;
  if (elf->modes && (is_function(&raw) || is_mapping_symbol(elf, &raw, name)))
    elf_note_mode(elf, extent.start, is_function(&raw) ? raw.value & 1 : name[1] == 't');
  return true;
}

static bool read_table(const Elf *elf, const SymbolTable *table, Contents *contents, Error *error) {
  for (uint32_t i = 0; i < table->count; i++)
    if (!read_symbol(elf, table, i, contents, error))
      return false;
  return true;
}

// An image's full table spells versions too, where its globals cannot say which.
static bool drop_versions(const Elf *elf, Contents *contents, size_t first, Error *error) {
  NameBudget budget = name_budget(elf->symbols.strings.size);
  for (size_t i = first; i < contents->symbols.count; i++) {
    Symbol *symbol = &contents->symbols.items[i];
    if (i + LOOKAHEAD < contents->symbols.count)
      __builtin_prefetch(symbol[LOOKAHEAD].name);
    const size_t length = strcspn(symbol->name, "@");
    if (!name_budget_spend(&budget, length, error))
      return false;
    if (length && symbol->name[length])
      symbol->name = str_copy_n(elf->arena, symbol->name, length);
  }
  return true;
}

static void link_globals(Object *object, Contents *contents) {
  const Globals *globals = object_globals(object);
  const Names *names = loader_names(object->loader);
  for (uint32_t i = 0; i < globals->count; i++) {
    const Global *global = &globals->items[i];
    contents->symbols.items[global->symbol].global = i;
    if (global->version != NO_NAME)
      contents->symbols.items[global->symbol].name = names_text(names, global->name);
  }
}

bool elf_read_symbols(const Elf *elf, Contents *contents, Error *error) {
  const SymbolTable *linked = linked_table(elf);
  contents->symbols.capacity = (size_t)linked->count + (elf->image ? elf->symbols.count : 0);
  contents->symbols.items = ARENA_ARRAY(elf->arena, Symbol, contents->symbols.capacity);
  if (!read_table(elf, linked, contents, error))
    return false;
  link_globals(elf->object, contents);
  return !elf->image ||
         (read_table(elf, &elf->symbols, contents, error) &&
          drop_versions(elf, contents, (size_t)linked->count + elf->symbols.first_global, error));
}
