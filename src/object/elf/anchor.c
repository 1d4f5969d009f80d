// Global symbols come last in a symbol table, so more can be appended and no index changes. Every
// ELF linker extracts a member for an undefined symbol. But packagers run `strip --strip-unneeded`,
// which removes one that no relocation uses, so each gets an idle one, in a section that no linker
// puts in its output.
#include "object/anchor.h"

#include "object/elf/elf.h"

#define USES_SECTION ".regaudit.anchors"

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

static void add_section_header(const Elf *elf, Buffer *headers, ElfSection section) {
  const size_t word = elf_word_size(elf);
  const size_t entry = section.type == SHT_SYMTAB ? elf_symbol_size(elf)
                       : section.type == SHT_RELA ? 3 * word
                       : section.type == SHT_REL  ? 2 * word
                                                  : 0;
  buffer_add_number(headers, 4, section.name);
  buffer_add_number(headers, 4, section.type);
  buffer_add_number(headers, word, section.flags);
  buffer_add_zeros(headers, word);
  buffer_add_number(headers, word, section.offset);
  buffer_add_number(headers, word, section.size);
  buffer_add_number(headers, 4, section.link);
  buffer_add_number(headers, 4, section.info);
  buffer_add_number(headers, word, entry || section.type == SHT_NOTE ? word : 1);
  buffer_add_number(headers, word, entry);
}

static ElfSection add_contents(Buffer *file, ElfSection section, Bytes bytes) {
  section.offset = buffer_align(file, 8, 0);
  section.size = bytes.size;
  buffer_add_bytes(file, bytes);
  return section;
}

static size_t file_header_size(const Elf *elf) {
  return 40 + 3 * elf_word_size(elf);
}

// A count that does not fit in the file's header is the size of section 0.
static void add_header_table(const Elf *elf, Buffer *file, Buffer *headers) {
  const size_t word = elf_word_size(elf);
  const size_t count = headers->bytes.count / elf_section_header_size(elf);
  buffer_store(headers, 8 + 3 * word, word, count < SHN_LORESERVE ? 0 : count);
  buffer_store(file, file_header_size(elf) - 4, 2, count < SHN_LORESERVE ? count : 0); // e_shnum
  buffer_store(file, 24 + 2 * word, word, buffer_align(file, 8, 0));                   // e_shoff
  buffer_add_bytes(file, buffer_bytes(headers));
}

// The new file starts with all of the old one. What grows is written again after that.
typedef struct Edit {
  const Elf *elf;
  Buffer *file;
  Buffer headers;
  Buffer *grown; // by section; those without an arena stay as they are
  uint32_t table;
  Error *error;
} Edit;

// NULL if the section cannot be read.
static Buffer *grow(Edit *edit, uint32_t index) {
  Bytes bytes;
  Buffer *contents = &edit->grown[index];
  if (contents->arena)
    return contents;
  if (!elf_section_bytes(edit->elf, index, &bytes, edit->error))
    return NULL;
  *contents = (Buffer){.arena = edit->file->arena, .order = edit->file->order};
  buffer_add_bytes(contents, bytes);
  return contents;
}

static void place_grown_sections(Edit *edit) {
  const size_t word = elf_word_size(edit->elf);
  for (uint32_t i = 0; i < edit->elf->section_count; i++) {
    if (!edit->grown[i].arena)
      continue;
    const ElfSection placed =
        add_contents(edit->file, (ElfSection){0}, buffer_bytes(&edit->grown[i]));
    const size_t fields = i * elf_section_header_size(edit->elf) + 8 + 2 * word;
    buffer_store(&edit->headers, fields, word, placed.offset);
    buffer_store(&edit->headers, fields + word, word, placed.size);
  }
}

// A linker that reads the IR of a fat LTO object would take its symbols from there, and see no
// anchor. Without the first letter of their names, those sections are just excluded data.
static void hide_ir(Edit *edit) {
  static const char *const prefixes[] = {".gnu.lto_", ".llvm.lto", NULL};
  const Elf *elf = edit->elf;
  for (uint32_t i = 0; i < elf->section_count; i++) {
    const ElfSection section = elf_section(elf, i);
    if (str_starts_with_any(elf_section_name(elf, &section), prefixes))
      buffer_store(&edit->headers, i * elf_section_header_size(elf), 4, section.name + 1);
  }
}

// 0 if there is none.
static uint32_t find_section(const Elf *elf, uint32_t type) {
  for (uint32_t i = 1; i < elf->section_count; i++)
    if (elf_section(elf, i).type == type)
      return i;
  return 0;
}

static bool add_symbols(Edit *edit, const Anchors *anchors) {
  const Elf *elf = edit->elf;
  const uint32_t extension = find_section(elf, SHT_SYMTAB_SHNDX);
  Buffer *symbols = grow(edit, edit->table);
  Buffer *strings = grow(edit, elf_section(elf, edit->table).link);
  if (!symbols || !strings || (extension && !grow(edit, extension)))
    return false;
  VEC_EACH (name, &anchors->needed)
    add_symbol(elf, symbols, buffer_add_string(strings, *name), false);
  if (anchors->own)
    add_symbol(elf, symbols, buffer_add_string(strings, anchors->own), true);
  if (extension)
    buffer_add_zeros(&edit->grown[extension], 4 * (anchors->needed.count + (anchors->own != NULL)));
  return true;
}

// Type 0 does nothing on every processor. 64-bit MIPS puts the symbol first in either byte order.
static void add_idle_relocation(const Elf *elf, Buffer *relocations, uint64_t symbol,
                                bool is_rela) {
  const size_t word = elf_word_size(elf);
  const bool comes_low = elf->machine == EM_MIPS && elf->order == ORDER_LITTLE;
  buffer_add_zeros(relocations, word);
  buffer_add_number(relocations, word, symbol << (!elf->wide ? 8 : comes_low ? 0 : 32));
  buffer_add_zeros(relocations, is_rela ? word : 0);
}

static uint32_t section_of_names(const Elf *elf) {
  const uint16_t index = load_u16(elf->bytes.data + file_header_size(elf) - 2, elf->order);
  return index == SHN_XINDEX ? elf_section(elf, 0).link : index;
}

static bool add_uses(Edit *edit, size_t count) {
  static const uint8_t blank[8] = {0};
  const Elf *elf = edit->elf;
  const bool is_rela =
      elf->wide || (elf->machine != EM_386 && elf->machine != EM_ARM && elf->machine != EM_MIPS);
  Buffer *names = grow(edit, section_of_names(elf));
  if (!names)
    return false;
  Buffer relocations = {.arena = names->arena, .order = elf->order};
  for (size_t i = 0; i < count; i++)
    add_idle_relocation(elf, &relocations, elf->symbols.count + i, is_rela);
  const ElfSection uses = {.name = (uint32_t)buffer_add_string(names, USES_SECTION),
                           .type = SHT_PROGBITS,
                           .flags = SHF_EXCLUDE};
  const ElfSection table = {.name = (uint32_t)buffer_add_string(
                                names, is_rela ? ".rela" USES_SECTION : ".rel" USES_SECTION),
                            .type = is_rela ? SHT_RELA : SHT_REL,
                            .link = edit->table,
                            .info = elf->section_count};
  add_section_header(elf, &edit->headers,
                     add_contents(edit->file, uses, (Bytes){blank, sizeof blank}));
  add_section_header(elf, &edit->headers,
                     add_contents(edit->file, table, buffer_bytes(&relocations)));
  return true;
}

bool elf_add_anchors(Object *object, const Anchors *anchors, Buffer *file, Error *error) {
  const Elf *elf = elf_of(object);
  Edit edit = {.elf = elf,
               .file = file,
               .headers = *file,
               .grown = ARENA_ARRAY(file->arena, Buffer, elf->section_count),
               .table = find_section(elf, SHT_SYMTAB),
               .error = error};
  if (!edit.table || !elf->section_names.size)
    return error_set(error, "it has no symbol table, or no names for its sections");
  buffer_add_bytes(file, elf->bytes);
  buffer_add_bytes(&edit.headers, (Bytes){elf->section_headers,
                                          elf->section_count * elf_section_header_size(elf)});
  if (!add_symbols(&edit, anchors) ||
      (anchors->needed.count && !add_uses(&edit, anchors->needed.count)))
    return false;
  hide_ir(&edit);
  place_grown_sections(&edit);
  add_header_table(elf, file, &edit.headers);
  return true;
}

typedef struct NewSection {
  const char *name;
  ElfSection header;
  Bytes contents;
} NewSection;

static bool copy_note(const Elf *elf, const char *name, NewSection *copy) {
  Error ignored;
  for (uint32_t i = 0; i < elf->section_count; i++) {
    const ElfSection section = elf_section(elf, i);
    if (str_equal(elf_section_name(elf, &section), name)) {
      *copy = (NewSection){name, {.type = section.type, .flags = section.flags & SHF_ALLOC}, {0}};
      return elf_section_bytes(elf, i, &copy->contents, &ignored);
    }
  }
  return false;
}

// One object without the two notes would give its program an executable stack, and switch off the
// protection of branches. But where no other has the first, as in firmware, GNU ld warns of it.
Bytes elf_make_empty(Arena *arena, Object *like) {
  static const uint8_t null_symbol[24] = {0};
  const Elf *elf = elf_of(like);
  NewSection sections[5] = {
      {"", {0}, {0}},
      {".strtab", {.type = SHT_STRTAB}, {0}},
      {".symtab", {.type = SHT_SYMTAB, .link = 1, .info = 1}, {null_symbol, elf_symbol_size(elf)}}};
  size_t count = 3;
  count += copy_note(elf, ".note.GNU-stack", &sections[count]);
  count += copy_note(elf, ".note.gnu.property", &sections[count]);
  Buffer file = {.arena = arena, .order = elf->order};
  Buffer names = file;
  Buffer headers = file;
  for (size_t i = 0; i < count; i++)
    sections[i].header.name = (uint32_t)buffer_add_string(&names, sections[i].name);
  sections[1].contents = buffer_bytes(&names);
  buffer_add_bytes(&file, (Bytes){elf->bytes.data, file_header_size(elf)});
  buffer_store(&file, file_header_size(elf) - 2, 2, 1); // e_shstrndx
  for (size_t i = 0; i < count; i++)
    add_section_header(elf, &headers,
                       i ? add_contents(&file, sections[i].header, sections[i].contents)
                         : sections[i].header);
  add_header_table(elf, &file, &headers);
  return buffer_bytes(&file);
}
