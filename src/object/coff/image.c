// A DLL or a program in the neutral model. Exports and imports are its dynamic symbols; base
// relocations and import slots are its dynamic relocations. MinGW also leaves a symbol table.
// An import's version is the name of its DLL.
#include "object/coff/image.h"
#include "object/loader.h"

static SymbolType type_at(const CoffImage *image, Place place) {
  const uint32_t flags = coff_section(&image->header, place.section).flags;
  return flags & COFF_EXECUTABLE ? TYPE_FUNCTION : TYPE_DATA;
}

// An export that points into the export table is the name of another DLL's symbol.
static bool export_place(const CoffImage *image, const ImageLinkage *linkage, Place *place) {
  const Bytes table = image_directory(image, DIRECTORY_EXPORTS);
  const Bytes at = image_bytes(image, linkage->address);
  const bool forwarded =
      at.size && table.size && at.data >= table.data && at.data < table.data + table.size;
  return !linkage->dll && !forwarded && image_place(image, linkage->address, place);
}

static bool read_globals(Object *object, Globals *globals, Error *error) {
  const CoffImage *image = object->reader_state;
  if (!image_read_linkages(object, error))
    return false;
  VEC_EACH (linkage, &image->linkages) {
    Global global = {.name = names_intern_str(loader_names(object->loader), linkage->name),
                     .symbol = (uint32_t)globals->count,
                     .definition = linkage->dll ? SYMBOL_UNDEFINED : SYMBOL_ABSOLUTE,
                     .binding = BINDING_STRONG};
    if (linkage->dll)
      global.version = names_intern_str(loader_names(object->loader), linkage->dll);
    Place place;
    if (export_place(image, linkage, &place)) {
      global.definition = SYMBOL_DEFINED;
      global.type = type_at(image, place);
    }
    VEC_PUSH(loader_arena(object->loader), globals, global);
  }
  return true;
}

static void add_dynamic_symbols(Object *object, Contents *contents) {
  const CoffImage *image = object->reader_state;
  const Globals *globals = object_globals(object);
  VEC_EACH (global, globals) {
    const ImageLinkage *linkage = &image->linkages.items[global->symbol];
    Symbol symbol = {.name = linkage->name,
                     .place = {NO_INDEX, 0},
                     .global = global->symbol,
                     .definition = global->definition,
                     .binding = BINDING_STRONG,
                     .type = global->type};
    export_place(image, linkage, &symbol.place);
    VEC_PUSH(loader_arena(object->loader), &contents->symbols, symbol);
  }
}

static void add_table_symbols(Object *object, const CoffTables *tables, Contents *contents) {
  const CoffImage *image = object->reader_state;
  VEC_EACH (raw, &tables->symbols) {
    if (raw->section <= 0 || coff_symbol_is_marker(raw))
      continue;
    const Place place = {(uint32_t)raw->section - 1, raw->value};
    if (place.offset >= contents->sections.items[place.section].size)
      continue;
    const bool underscored = object->machine == MACHINE_X86 && raw->name[0] == '_';
    VEC_PUSH(loader_arena(object->loader), &contents->symbols,
             (Symbol){.name = raw->name + underscored,
                      .place = place,
                      .global = NO_INDEX,
                      .definition = SYMBOL_DEFINED,
                      .binding = raw->storage_class == COFF_CLASS_EXTERNAL ? BINDING_STRONG
                                                                           : BINDING_LOCAL,
                      .type = type_at(image, place)});
  }
}

// Entry `index` of .pdata. On ARM64 the length is packed into it, or starts the unwind record.
static bool function_entry(const Object *object, size_t index, uint32_t *start, uint64_t *size) {
  const CoffImage *image = object->reader_state;
  const bool arm = object->machine == MACHINE_AARCH64;
  const size_t entry_size = arm ? 8 : 12;
  const Bytes table = image_directory(image, DIRECTORY_FUNCTIONS);
  if (!bytes_has(table, index * entry_size, entry_size))
    return false;
  *start = coff_u32(table.data + index * entry_size);
  const uint32_t second = coff_u32(table.data + index * entry_size + 4);
  if (!arm) {
    *size = second > *start ? second - *start : 0;
  } else if (second & 3) {
    *size = (uint64_t)(second >> 2 & 0x7ff) * 4;
  } else {
    const Bytes record = image_bytes(image, second);
    *size = record.size >= 4 ? (uint64_t)(coff_u32(record.data) & 0x3ffff) * 4 : 0;
  }
  return true;
}

static bool find_function(Object *object, Place place, Extent *function) {
  const CoffImage *image = object->reader_state;
  const CoffSection section = coff_section(&image->header, place.section);
  const uint64_t address = section.address + place.offset;
  size_t low = 0;
  size_t high = image_directory(image, DIRECTORY_FUNCTIONS).size / 8;
  while (low < high && object->pointer_size == 8) {
    const size_t middle = low + (high - low) / 2;
    uint32_t start = 0;
    uint64_t size = 0;
    if (!function_entry(object, middle, &start, &size) || address < start) {
      high = middle;
    } else if (address - start >= size) {
      low = middle + 1;
    } else {
      *function = (Extent){{place.section, start - section.address}, size};
      return start >= section.address && function->start.offset + size <= section.size;
    }
  }
  return false;
}

// In a stripped image the next symbol may be many functions away, so an export of code must not
// reach to it: it gets its size from the unwind table, or else covers only its start.
static void size_exported_code(Object *object, Contents *contents) {
  VEC_EACH (symbol, &contents->symbols) {
    Extent function;
    if (symbol->type != TYPE_FUNCTION)
      continue;
    const bool listed = find_function(object, symbol->place, &function) &&
                        function.start.offset == symbol->place.offset;
    symbol->size = listed ? function.size : 0;
  }
}

// The first import whose slot is at or after `address`, as an index of symbols.
static size_t first_import(const CoffImage *image, uint64_t address) {
  size_t low = image->export_count;
  size_t high = image->linkages.count;
  while (low < high) {
    const size_t middle = low + (high - low) / 2;
    if (image->linkages.items[middle].address < address)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

// MinGW imports a variable by pointing at its slot, or a little past it, and its runtime patches
// such pointers from a list in .rdata. No header names that list. After a head of 0, 0 and 1, each
// entry is a slot, a field, and the field's size in bits.
static void find_pseudo_relocations(Object *object, Bytes data) {
  enum {
    ENTRY_SIZE = 12
  };
  static const uint8_t head[ENTRY_SIZE] = {[8] = 1};
  CoffImage *image = object->reader_state;
  bool is_in_list = false;
  for (size_t at = 0; bytes_has(data, at, ENTRY_SIZE); at += is_in_list ? ENTRY_SIZE : 4) {
    const uint8_t *entry = data.data + at;
    const size_t index = is_in_list ? first_import(image, coff_u32(entry)) : image->linkages.count;
    const bool is_entry =
        index < image->linkages.count && image->linkages.items[index].address == coff_u32(entry);
    if (is_entry)
      pair_map_put(loader_arena(object->loader), &image->patched_fields, coff_u32(entry + 4), 0,
                   &image->linkages.items[index]);
    is_in_list = is_entry || memcmp(entry, head, sizeof head) == 0;
  }
}

static bool read_contents(Object *object, Contents *contents, Error *error) {
  Arena *arena = loader_arena(object->loader);
  const CoffImage *image = object->reader_state;
  CoffTables tables;
  if (!coff_read_tables(arena, &image->header, true, &tables, error) ||
      !image_read_pointers(object, error))
    return false;
  for (uint32_t i = 0; i < image->header.section_count; i++) {
    const CoffSection raw = coff_section(&image->header, i);
    VEC_PUSH(arena, &contents->sections, coff_make_section(tables.section_names[i], &raw));
    VEC_LAST(&contents->sections).address = image->header.image_base + raw.address;
    if (str_equal(tables.section_names[i], ".rdata") && object_globals(object)->count)
      find_pseudo_relocations(object, raw.bytes);
  }
  add_dynamic_symbols(object, contents);
  add_table_symbols(object, &tables, contents);
  coff_size_symbols(arena, contents);
  if (tables.symbols.count == 0)
    size_exported_code(object, contents);
  image_find_initializers(object, contents);
  return true;
}

static Reference make_pointer(const CoffImage *image, uint32_t field, uint64_t offset,
                              uint64_t target) {
  const ImageLinkage *import = pair_map_get(&image->patched_fields, field, 0);
  return (Reference){
      .offset = offset,
      .addend = (int64_t)(import ? target - import->address : image->header.image_base + target),
      .symbol = import ? (uint32_t)(import - image->linkages.items) : NO_INDEX,
      .kind = REFERENCE_ABSOLUTE};
}

static bool read_references(Object *object, uint32_t index, References *references, Error *error) {
  (void)error;
  Arena *arena = loader_arena(object->loader);
  const CoffImage *image = object->reader_state;
  const CoffSection section = coff_section(&image->header, index);
  const uint64_t end = (uint64_t)section.address + section.size;
  for (size_t i = image_first_pointer(image, section.address);
       i < image->pointers.count && image->pointers.items[i] < end; i++) {
    const uint32_t field = image->pointers.items[i];
    uint64_t target = 0;
    if (image_follow(object, field, &target))
      VEC_PUSH(arena, references, make_pointer(image, field, field - section.address, target));
  }
  for (size_t i = first_import(image, section.address);
       i < object_globals(object)->count && image->linkages.items[i].address < end; i++)
    VEC_PUSH(arena, references,
             (Reference){.offset = image->linkages.items[i].address - section.address,
                         .symbol = (uint32_t)i,
                         .kind = REFERENCE_ABSOLUTE});
  return true;
}

static const ObjectReader image_reader = {.read_globals = read_globals,
                                          .read_contents = read_contents,
                                          .read_references = read_references,
                                          .find_function = find_function};

bool coff_open_image(Object *object, const CoffHeader *header, Error *error) {
  uint64_t end = 0;
  for (uint32_t i = 0; i < header->section_count; i++) {
    const CoffSection section = coff_section(header, i);
    if (section.address < end)
      return error_set(error, "section %u starts before the one before it ends", i + 1);
    end = (uint64_t)section.address + section.size;
  }
  CoffImage *image = ARENA_NEW(loader_arena(object->loader), CoffImage);
  *image = (CoffImage){.header = *header, .budget = name_budget(header->file.size)};
  object->kind = header->dll ? OBJECT_SHARED : OBJECT_PROGRAM;
  object->image_base = header->image_base;
  object->underscored = false;
  object->dynamic.symbolic = true;
  object->reader = &image_reader;
  object->reader_state = image;
  return image_read_needed(object, error);
}
