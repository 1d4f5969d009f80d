// The contents of a COFF object: sections, symbols, groups and initializers.
#include "object/coff/reader.h"
#include "object/loader.h"

static void read_sections(Arena *arena, const CoffObject *coff, Contents *contents) {
  for (uint32_t i = 0; i < coff->header.section_count; i++) {
    const CoffSection raw = coff_section(&coff->header, i);
    Section section = coff_make_section(coff->tables.section_names[i], &raw);
    section.format_type = coff->selections[i];
    section.parent = coff->parents[i];
    VEC_PUSH(arena, &contents->sections, section);
  }
}

static Symbol make_symbol(Object *object, const Contents *contents, uint32_t index) {
  const CoffObject *coff = object->reader_state;
  const CoffSymbol *raw = &coff->tables.symbols.items[index];
  const CoffSymbol *placing = coff_placing_symbol(coff, raw);
  Symbol symbol = {.name = raw->storage_class == COFF_CLASS_FILE ? "" : raw->name,
                   .place = {NO_INDEX, 0},
                   .global = coff->global_of[index],
                   .definition = placing->section > 0 ? SYMBOL_DEFINED : SYMBOL_ABSOLUTE,
                   .type = coff_symbol_type(coff, raw)};
  if (placing->section > 0) {
    const uint32_t section = (uint32_t)placing->section - 1;
    const uint64_t size = contents->sections.items[section].size;
    symbol.place = (Place){section, placing->value < size ? placing->value : size};
  }
  if (symbol.global != NO_INDEX) {
    const Global *global = &object_globals(object)->items[symbol.global];
    symbol.name = names_text(loader_names(object->loader), global->name);
    symbol.definition = global->definition;
    symbol.binding = global->binding;
    symbol.type = global->type;
    symbol.size = global->definition == SYMBOL_COMMON ? raw->value : 0;
  }
  return symbol;
}

static void join_group(Arena *arena, Contents *contents, uint32_t section, uint32_t group) {
  contents->sections.items[section].group = group;
  VEC_PUSH(arena, &contents->groups.items[group].sections, section);
}

// A COMDAT is known by its first external symbol. Associated sections join their parent's group.
static void read_groups(Arena *arena, Contents *contents) {
  VEC_EACH (symbol, &contents->symbols) {
    if (symbol->global == NO_INDEX || symbol->place.section == NO_INDEX)
      continue;
    const Section *section = &contents->sections.items[symbol->place.section];
    if (section->group != NO_INDEX || section->format_type <= COFF_SELECT_ONLY ||
        section->format_type == COFF_SELECT_ASSOCIATIVE)
      continue;
    VEC_PUSH(arena, &contents->groups, (Group){.signature = symbol->name});
    join_group(arena, contents, symbol->place.section, (uint32_t)contents->groups.count - 1);
  }
  for (uint32_t i = 0; i < contents->sections.count; i++) {
    const uint32_t parent = contents->sections.items[i].parent;
    if (parent != NO_INDEX && contents->sections.items[parent].group != NO_INDEX)
      join_group(arena, contents, i, contents->sections.items[parent].group);
  }
}

// The name fills the records after the .file symbol; GNU as puts a long one among the strings.
static const char *source_file(Arena *arena, const CoffObject *coff) {
  VEC_EACH (symbol, &coff->tables.symbols) {
    const Bytes field = symbol->auxiliary;
    if (symbol->storage_class != COFF_CLASS_FILE || !field.size)
      continue;
    if (coff_u32(field.data) == 0)
      return bytes_string(coff->header.strings, coff_u32(field.data + 4));
    return str_copy_n(arena, (const char *)field.data,
                      strnlen((const char *)field.data, field.size));
  }
  return NULL;
}

static Initializer make_initializer(const Contents *contents, uint32_t table,
                                    const Reference *reference) {
  const Section *section = &contents->sections.items[table];
  const Symbol *target = &contents->symbols.items[reference->symbol];
  const bool named = target->type != TYPE_SECTION && reference->addend == 0;
  Place function = target->place;
  function.offset += (uint64_t)reference->addend;
  if (function.section != NO_INDEX &&
      function.offset >= contents->sections.items[function.section].size)
    function = (Place){NO_INDEX, 0};
  return (Initializer){.entry = {table, reference->offset},
                       .function = function,
                       .symbol = named ? reference->symbol : NO_INDEX,
                       .priority = coff_priority_of(section->name),
                       .stage = section->stage};
}

static bool read_initializers(Object *object, Contents *contents, Error *error) {
  Arena *arena = loader_arena(object->loader);
  for (uint32_t i = 0; i < contents->sections.count; i++) {
    References references = {0};
    if (contents->sections.items[i].stage == STAGE_NONE)
      continue;
    if (!coff_read_references(object, i, &references, error))
      return false;
    VEC_EACH (reference, &references)
      if (reference->kind == REFERENCE_ABSOLUTE)
        VEC_PUSH(arena, &contents->initializers, make_initializer(contents, i, reference));
  }
  return true;
}

static bool read_contents(Object *object, Contents *contents, Error *error) {
  Arena *arena = loader_arena(object->loader);
  const CoffObject *coff = object->reader_state;
  read_sections(arena, coff, contents);
  for (uint32_t i = 0; i < coff->tables.symbols.count; i++)
    VEC_PUSH(arena, &contents->symbols, make_symbol(object, contents, i));
  coff_size_symbols(arena, contents);
  read_groups(arena, contents);
  contents->source_file = source_file(arena, coff);
  return read_initializers(object, contents, error);
}

static bool may_register(Object *object) {
  CoffHeader header;
  Error error;
  if (!coff_read_header(object->bytes, &header, &error))
    return true;
  for (uint32_t i = 0; i < header.section_count; i++) {
    char buffer[COFF_SHORT_NAME_SIZE + 1];
    const CoffSection section = coff_section(&header, i);
    const char *name = coff_section_name(&header, &section, buffer);
    if (coff_stage_of(name) != STAGE_NONE ||
        (!(section.flags & COFF_HAS_CODE) && !coff_section_is_standard(name)))
      return true;
  }
  return false;
}

const ObjectReader coff_object_reader = {.read_globals = coff_read_externals,
                                         .read_contents = read_contents,
                                         .read_references = coff_read_references,
                                         .may_register = may_register};
