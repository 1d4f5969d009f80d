// Opening an ELF file: its header, and one pass over the section headers to find the tables.
#include "object/elf/elf.h"

#include "object/lto/lto.h"

enum {
  CLASS_AT = 4,
  ORDER_AT = 5,
  TYPE_AT = 16,
  MACHINE_AT = 18,
  ENTRY_AT = 24,
  CACHE_LINE = 64,
  LARGEST_SMALL_OBJECT = 4096
};

// Each table of a small object is found through another, so its cache misses would come one by one.
static void prefetch_if_small(Bytes bytes) {
  for (size_t at = 0; bytes.size <= LARGEST_SMALL_OBJECT && at < bytes.size; at += CACHE_LINE)
    __builtin_prefetch(bytes.data + at);
}

static bool recognizes(Bytes bytes) {
  return bytes_start_with(bytes, "\177ELF");
}

bool elf_section_bytes(const Elf *elf, uint32_t index, Bytes *bytes, Error *error) {
  if (index >= elf->section_count)
    return error_set(error, "it refers to section %u, but has only %u", index, elf->section_count);
  const ElfSection section = elf_section(elf, index);
  *bytes = (Bytes){0};
  return section.type == SHT_NOBITS || section.type == SHT_NULL || section.size == 0 ||
         bytes_slice(elf->bytes, section.offset, section.size, bytes) ||
         error_set(error, "section %u runs past the end of the file, which may be truncated",
                   index);
}

// With a NUL at its end, every offset into a table gives a terminated string.
static bool read_strings(const Elf *elf, uint32_t index, Bytes *strings, Error *error) {
  if (!elf_section_bytes(elf, index, strings, error))
    return false;
  if (elf_section(elf, index).type != SHT_STRTAB)
    return error_set(error, "section %u is used as a string table, but is not one", index);
  return strings->size == 0 || strings->data[strings->size - 1] == '\0' ||
         error_set(error, "the string table in section %u is not terminated", index);
}

bool elf_read_symbol_table(const Elf *elf, uint32_t index, SymbolTable *table, Error *error) {
  const ElfSection section = elf_section(elf, index);
  Bytes entries;
  if (!elf_section_bytes(elf, index, &entries, error) ||
      !read_strings(elf, section.link, &table->strings, error))
    return false;
  const size_t count = entries.size / elf_symbol_size(elf);
  if (entries.size % elf_symbol_size(elf) != 0 || count >= NO_INDEX / 2)
    return error_set(error, "the symbol table in section %u has an impossible size", index);
  if (section.info > count)
    return error_set(error, "the symbol table in section %u claims %u local symbols of %zu", index,
                     section.info, count);
  table->entries = entries.data;
  table->count = (uint32_t)count;
  table->first_global = section.info;
  return true;
}

// Counts that do not fit the file's header are in the header of section 0.
static bool locate_sections(Elf *elf, Error *error) {
  const uint8_t *header = elf->bytes.data;
  const uint64_t offset = elf_word(elf, header + (elf->wide ? 40 : 32));
  const uint8_t *sizes = header + (elf->wide ? 58 : 46);
  const size_t size = elf_section_header_size(elf);
  if (offset == 0)
    return true;
  if (load_u16(sizes, elf->order) != size)
    return error_set(error, "its section headers have the wrong size");
  const char *const cut =
      "its section headers run past the end of the file, which may be truncated";
  if (!bytes_has(elf->bytes, offset, size))
    return error_set(error, "%s", cut);
  elf->section_headers = header + offset;
  const uint16_t short_count = load_u16(sizes + 2, elf->order);
  const uint64_t count = short_count ? short_count : elf_section(elf, 0).size;
  if (count >= NO_INDEX || !bytes_has(elf->bytes, offset, count * size))
    return error_set(error, "%s", cut);
  elf->section_count = (uint32_t)count;
  const uint16_t short_names = load_u16(sizes + 4, elf->order);
  const uint32_t names = short_names == SHN_XINDEX ? elf_section(elf, 0).link : short_names;
  return names == SHN_UNDEF || read_strings(elf, names, &elf->section_names, error);
}

// A name with a dot or a slash is a file's.
const char *elf_dependent_library(Arena *arena, const char *name) {
  return str_format(arena, "-l%s%s", strpbrk(name, "./") ? ":" : "", name);
}

static bool read_dependent_libraries(const Elf *elf, uint32_t index, Error *error) {
  Bytes names;
  if (!elf_section_bytes(elf, index, &names, error))
    return false;
  if (elf->object->directives.count)
    return error_set(error, "it has two lists of dependent libraries");
  const char *name = NULL;
  for (size_t at = 0; (name = bytes_string(names, at)); at += strlen(name) + 1)
    if (*name)
      VEC_PUSH(elf->arena, &elf->object->directives, elf_dependent_library(elf->arena, name));
  return true;
}

static bool holds_ir(const Elf *elf, const ElfSection *section) {
  const char *name = elf_section_name(elf, section);
  return str_starts_with(name, GCC_IR_PREFIX) || str_equal(name, ".llvm.lto");
}

// The names of data sections that are yet to be looked at. They lie all over the string table, so
// each is fetched while the headers after it are read.
typedef struct DataNames {
  const char *items[32];
  size_t count;
} DataNames;

static void check_data_names(Elf *elf, DataNames *names) {
  for (size_t i = 0; i < names->count && !elf->may_register; i++)
    elf->may_register = !elf_is_ordinary_section(names->items[i]);
  names->count = 0;
}

// It could hold initializers, or entries of a table.
static void note_data(Elf *elf, const ElfSection *section, DataNames *names) {
  elf->may_register = section->type == SHT_INIT_ARRAY || section->type == SHT_PREINIT_ARRAY;
  if (names->count == COUNT_OF(names->items))
    check_data_names(elf, names);
  __builtin_prefetch(names->items[names->count++] = elf_section_name(elf, section));
}

static bool note_section(Elf *elf, uint32_t index, DataNames *names, Error *error) {
  const ElfSection section = elf_section(elf, index);
  if (section.flags & SHF_EXCLUDE && !elf->image && holds_ir(elf, &section))
    elf->object->lto = LTO_FAT;
  if ((section.flags & (SHF_ALLOC | SHF_EXECINSTR)) == SHF_ALLOC && section.size &&
      !elf->may_register)
    note_data(elf, &section, names);
  elf->group_count += section.type == SHT_GROUP;
  switch (section.type) {
  case SHT_SYMTAB:
    return elf_read_symbol_table(elf, index, &elf->symbols, error);
  case SHT_SYMTAB_SHNDX:
    return elf_section_bytes(elf, index, &elf->symbols.section_indexes, error);
  case SHT_LLVM_DEPENDENT_LIBRARIES:
    return read_dependent_libraries(elf, index, error);
  case SHT_DYNSYM:
    elf->dynsym_section = index;
    return true;
  case SHT_DYNAMIC:
    elf->dynamic_section = index;
    return true;
  default:
    return true;
  }
}

static bool note_sections(Elf *elf, Error *error) {
  DataNames names;
  names.count = 0;
  for (uint32_t i = 1; i < elf->section_count; i++)
    if (!note_section(elf, i, &names, error))
      return false;
  check_data_names(elf, &names);
  return true;
}

static bool read_contents(Object *object, Contents *contents, Error *error) {
  Elf *elf = object->reader_state;
  elf->contents = contents;
  prefetch_if_small(elf->bytes);
  return elf_read_sections(elf, contents, error) && elf_read_symbols(elf, contents, error) &&
         elf_read_groups(elf, contents, error) && elf_read_initializers(elf, contents, error);
}

static bool read_image_references(Object *object, uint32_t section, References *references,
                                  Error *error) {
  return elf_read_image_references(object, (Extent){{section, 0}, UINT64_MAX}, references, error);
}

static bool may_register(Object *object) {
  const Elf *elf = object->reader_state;
  return elf->image || elf->may_register;
}

static const ObjectReader relocatable_reader = {.read_globals = elf_read_globals,
                                                .read_contents = read_contents,
                                                .read_references = elf_read_references,
                                                .may_register = may_register,
                                                .add_uses = elf_add_uses};

static const ObjectReader image_reader = {.read_globals = elf_read_globals,
                                          .read_contents = read_contents,
                                          .read_references = read_image_references,
                                          .may_register = may_register,
                                          .find_function = elf_find_function,
                                          .read_references_in = elf_read_image_references};

const Elf *elf_of(const Object *object) {
  if (object->reader != &relocatable_reader && object->reader != &image_reader)
    object_contents((Object *)object);
  return object->reader_state;
}

static Machine machine_of(uint16_t machine) {
  switch (machine) {
  case EM_386:
  case EM_IAMCU:
    return MACHINE_X86;
  case EM_X86_64:
    return MACHINE_X86_64;
  case EM_AARCH64:
    return MACHINE_AARCH64;
  default:
    return MACHINE_OTHER;
  }
}

static bool read_identity(Elf *elf, Error *error) {
  const uint8_t *header = elf->bytes.data;
  elf->wide = elf->bytes.size > CLASS_AT && header[CLASS_AT] == 2;
  if (elf->bytes.size < (elf->wide ? 64U : 52U))
    return error_set(error, "it is truncated inside its ELF header");
  if (header[CLASS_AT] != 1 && header[CLASS_AT] != 2)
    return error_set(error, "its ELF class, %u, is unknown", header[CLASS_AT]);
  if (header[ORDER_AT] != 1 && header[ORDER_AT] != 2)
    return error_set(error, "its ELF byte order, %u, is unknown", header[ORDER_AT]);
  elf->order = header[ORDER_AT] == 1 ? ORDER_LITTLE : ORDER_BIG;
  elf->machine = load_u16(header + MACHINE_AT, elf->order);
  const uint16_t type = load_u16(header + TYPE_AT, elf->order);
  if (type != ET_REL && type != ET_EXEC && type != ET_DYN)
    return error_set(error, "its ELF type, %u, is not an object, a library or a program", type);
  Object *object = elf->object;
  object->format = FORMAT_ELF;
  object->kind = type == ET_REL   ? OBJECT_RELOCATABLE
                 : type == ET_DYN ? OBJECT_SHARED
                                  : OBJECT_PROGRAM;
  object->has_fixed_addresses = type == ET_EXEC;
  object->entry =
      elf->wide ? load_u64(header + ENTRY_AT, elf->order) : load_u32(header + ENTRY_AT, elf->order);
  object->machine = machine_of(elf->machine);
  object->format_machine = elf->machine;
  object->order = elf->order;
  object->pointer_size = (uint8_t)elf_word_size(elf);
  return true;
}

static bool adopt_gcc_ir(const Elf *elf, Error *error) {
  IrSections sections = {0};
  for (uint32_t i = 1; i < elf->section_count; i++) {
    const ElfSection header = elf_section(elf, i);
    IrSection section = {.name = elf_section_name(elf, &header)};
    if (!str_starts_with(section.name, GCC_IR_PREFIX))
      continue;
    if (!elf_section_bytes(elf, i, &section.bytes, error))
      return false;
    VEC_PUSH(elf->arena, &sections, section);
  }
  gcc_ir_adopt(elf->object, &sections);
  return true;
}

static bool open_elf(Object *object, Error *error) {
  Arena *arena = loader_arena(object->loader);
  Elf *elf = object->reader_state = ARENA_NEW(arena, Elf);
  *elf = (Elf){.object = object, .arena = arena, .bytes = object->bytes};
  prefetch_if_small(elf->bytes);
  if (!read_identity(elf, error) || !locate_sections(elf, error))
    return false;
  if (elf->machine == EM_ARM) {
    elf->modes = ARENA_NEW(arena, ArmModes);
    elf->search_budget = ARENA_NEW(arena, uint64_t);
    *elf->search_budget = 64 * (uint64_t)elf->bytes.size;
  }
  if (object->kind != OBJECT_RELOCATABLE)
    elf->image = ARENA_NEW(arena, ElfImage);
  else if (elf->section_count == 0)
    return error_set(error, "it is a relocatable object without section headers");
  if (!note_sections(elf, error))
    return false;
  object->reader = elf->image ? &image_reader : &relocatable_reader;
  if (object->lto == LTO_FAT && elf_has_global(elf, GCC_SLIM_MARKER))
    return adopt_gcc_ir(elf, error);
  return !elf->image || elf_open_image(elf, error);
}

const FileFormat elf_format = {.recognizes = recognizes, .open = open_elf};
