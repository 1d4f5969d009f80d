// Global symbols come last in a symbol table, so more can be appended and no index changes. Every
// ELF linker extracts a member for an undefined symbol, even if no relocation uses it.
#include "object/anchor.h"

#include "object/elf/elf.h"

enum {
  SHN_ABS = 0xfff1,
  SHT_NOTE = 7,
  GLOBAL_WITHOUT_TYPE = 0x10,
  STV_HIDDEN = 2
};

static void add_symbol(const Elf *elf, Buffer *symbols, size_t name, bool is_defined) {
  buffer_add_number(symbols, 4, name);
  if (!elf->wide)
    buffer_add_zeros(symbols, 8);
  buffer_add_number(symbols, 1, GLOBAL_WITHOUT_TYPE);
  buffer_add_number(symbols, 1, is_defined ? STV_HIDDEN : 0);
  buffer_add_number(symbols, 2, is_defined ? SHN_ABS : SHN_UNDEF);
  if (elf->wide)
    buffer_add_zeros(symbols, 16);
}

static size_t header_offset(const Elf *elf, uint32_t index) {
  return (size_t)(elf->section_headers - elf->bytes.data) + index * elf_section_header_size(elf);
}

static bool copy_section(const Elf *elf, uint32_t index, Buffer *copy, Error *error) {
  Bytes bytes;
  if (!elf_section_bytes(elf, index, &bytes, error))
    return false;
  buffer_add_bytes(copy, bytes);
  return true;
}

static void replace_section(const Elf *elf, uint32_t index, const Buffer *contents, Buffer *file) {
  const size_t word = elf_word_size(elf);
  const size_t fields = header_offset(elf, index) + 8 + 2 * word;
  buffer_align(file, word, 0);
  buffer_store(file, fields, word, buffer_add_bytes(file, buffer_bytes(contents)));
  buffer_store(file, fields + word, word, contents->bytes.count);
}

// A linker that reads the IR of a fat LTO object would take its symbols from there, and see no
// anchor. Without the first letter of their names, those sections are just excluded data.
static void hide_ir(const Elf *elf, Buffer *file) {
  static const char *const prefixes[] = {".gnu.lto_", ".llvm.lto", NULL};
  for (uint32_t i = 0; i < elf->section_count; i++) {
    const ElfSection section = elf_section(elf, i);
    if (str_starts_with_any(elf_section_name(elf, &section), prefixes))
      buffer_store(file, header_offset(elf, i), 4, section.name + 1);
  }
}

// 0 if there is none.
static uint32_t find_section(const Elf *elf, uint32_t type) {
  for (uint32_t i = 1; i < elf->section_count; i++)
    if (elf_section(elf, i).type == type)
      return i;
  return 0;
}

bool elf_add_anchors(Object *object, const Anchors *anchors, Buffer *file, Error *error) {
  const Elf *elf = object->reader_state;
  const uint32_t table = find_section(elf, SHT_SYMTAB);
  const uint32_t extension = find_section(elf, SHT_SYMTAB_SHNDX);
  if (!table)
    return error_set(error, "it has no symbol table");
  const uint32_t string_table = elf_section(elf, table).link;
  Buffer symbols = *file;
  Buffer strings = *file;
  Buffer indexes = *file;
  if (!copy_section(elf, table, &symbols, error) ||
      !copy_section(elf, string_table, &strings, error) ||
      (extension && !copy_section(elf, extension, &indexes, error)))
    return false;
  if (anchors->own)
    add_symbol(elf, &symbols, buffer_add_string(&strings, anchors->own), true);
  VEC_EACH (name, &anchors->needed)
    add_symbol(elf, &symbols, buffer_add_string(&strings, *name), false);
  buffer_add_zeros(&indexes, 4 * (anchors->needed.count + (anchors->own != NULL)));
  buffer_add_bytes(file, elf->bytes);
  replace_section(elf, table, &symbols, file);
  replace_section(elf, string_table, &strings, file);
  if (extension)
    replace_section(elf, extension, &indexes, file);
  hide_ir(elf, file);
  return true;
}

static void add_section_header(const Elf *elf, Buffer *file, ElfSection section) {
  const size_t word = elf_word_size(elf);
  buffer_add_number(file, 4, section.name);
  buffer_add_number(file, 4, section.type);
  buffer_add_number(file, word, section.flags);
  buffer_add_zeros(file, word);
  buffer_add_number(file, word, section.offset);
  buffer_add_number(file, word, section.size);
  buffer_add_number(file, 4, section.link);
  buffer_add_number(file, 4, section.info);
  buffer_add_number(file, word, section.type == SHT_SYMTAB || section.type == SHT_NOTE ? word : 1);
  buffer_add_number(file, word, section.type == SHT_SYMTAB ? elf_symbol_size(elf) : 0);
}

static ElfSection add_contents(Buffer *file, ElfSection section, Bytes bytes) {
  section.offset = buffer_align(file, 8, 0);
  section.size = bytes.size;
  buffer_add_bytes(file, bytes);
  return section;
}

static Bytes properties_of(const Elf *elf) {
  Bytes bytes = {0};
  Error ignored;
  for (uint32_t i = 0; i < elf->section_count; i++) {
    const ElfSection section = elf_section(elf, i);
    if (str_equal(elf_section_name(elf, &section), ".note.gnu.property") &&
        elf_section_bytes(elf, i, &bytes, &ignored))
      return bytes;
  }
  return (Bytes){0};
}

// One object without the two notes would give its program an executable stack, and switch off the
// protection of branches.
Bytes elf_make_empty(Arena *arena, Object *like) {
  static const uint8_t null_symbol[24] = {0};
  const Elf *elf = like->reader_state;
  const size_t word = elf_word_size(elf);
  const size_t header_size = 40 + 3 * word;
  const Bytes properties = properties_of(elf);
  Buffer file = {.arena = arena, .order = elf->order};
  Buffer names = file;
  buffer_add_string(&names, "");
  ElfSection sections[] = {{0},
                           {.type = SHT_STRTAB},
                           {.type = SHT_SYMTAB, .link = 1, .info = 1},
                           {.type = SHT_PROGBITS},
                           {.type = SHT_NOTE, .flags = SHF_ALLOC}};
  const char *const titles[] = {"", ".strtab", ".symtab", ".note.GNU-stack", ".note.gnu.property"};
  const size_t count = COUNT_OF(sections) - (properties.size ? 0 : 1);
  for (size_t i = 1; i < count; i++)
    sections[i].name = (uint32_t)buffer_add_string(&names, titles[i]);
  const Bytes contents[] = {
      {0}, buffer_bytes(&names), {null_symbol, elf_symbol_size(elf)}, {0}, properties};
  buffer_add_bytes(&file, (Bytes){elf->bytes.data, header_size});
  for (size_t i = 1; i < count; i++)
    sections[i] = add_contents(&file, sections[i], contents[i]);
  buffer_store(&file, 24 + 2 * word, word, buffer_align(&file, 8, 0)); // e_shoff
  buffer_store(&file, header_size - 4, 2, count);                      // e_shnum
  buffer_store(&file, header_size - 2, 2, 1);                          // e_shstrndx
  for (size_t i = 0; i < count; i++)
    add_section_header(elf, &file, sections[i]);
  return buffer_bytes(&file);
}
