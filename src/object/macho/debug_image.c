// libbfd reads DWARF, but is usually built without Mach-O. An object's DWARF needs no relocation:
// it holds addresses in the object's own layout. So a copy of the file with an ELF header written
// over its start, and ELF tables after its end, is a program whose debug information libbfd can
// read.
#include "object/macho/file.h"

enum {
  ELF_HEADER_SIZE = 64,
  ELF_SECTION_SIZE = 64,
  ELF_EXECUTABLE = 2,
  ELF_PROGBITS = 1,
  ELF_SYMTAB = 2,
  ELF_STRTAB = 3,
  ELF_NOBITS = 8,
  ELF_SYMBOL_SIZE = 24,
  ELF_ALLOC = 2,
  ELF_OBJECT = 1,
  ELF_FUNCTION = 2
};

typedef VEC(uint8_t) Buffer;

typedef struct ElfSection {
  const char *name;
  uint32_t type;
  uint64_t flags;
  uint64_t address;
  uint64_t offset;
  uint64_t size;
  uint32_t link;
} ElfSection;

typedef struct Writer {
  Arena *arena;
  Buffer strings;
  Buffer symbols;
  Buffer sections;
} Writer;

static void put(Arena *arena, Buffer *buffer, uint64_t value, unsigned size) {
  for (; size > 0; size--, value >>= 8)
    VEC_PUSH(arena, buffer, (uint8_t)value);
}

static uint64_t put_string(Writer *writer, const char *text) {
  const uint64_t at = writer->strings.count;
  for (; *text; text++)
    put(writer->arena, &writer->strings, (uint8_t)*text, 1);
  put(writer->arena, &writer->strings, 0, 1);
  return at;
}

static void put_section(Writer *writer, ElfSection section) {
  const bool lists_symbols = section.type == ELF_SYMTAB;
  const uint64_t local_count = lists_symbols ? section.size / ELF_SYMBOL_SIZE : 0;
  const uint64_t fields[] = {put_string(writer, section.name) | (uint64_t)section.type << 32,
                             section.flags,
                             section.address,
                             section.offset,
                             section.size,
                             section.link | local_count << 32,
                             1,
                             lists_symbols ? ELF_SYMBOL_SIZE : 0};
  for (size_t i = 0; i < COUNT_OF(fields); i++)
    put(writer->arena, &writer->sections, fields[i], 8);
}

static ElfSection elf_section(const MachoFile *file, Arena *arena, const Section *section) {
  const char *debug = str_after(section->name, "__DWARF,__");
  const uint8_t *data = section->bytes.data;
  if (str_equal(debug, "debug_str_offs")) // cut to fit Mach-O's 16 letters
    debug = "debug_str_offsets";
  return (ElfSection){.name = debug ? str_format(arena, ".%s", debug) : section->name,
                      .type = data ? ELF_PROGBITS : ELF_NOBITS,
                      .flags = debug ? 0 : ELF_ALLOC,
                      .address = debug ? 0 : section->address,
                      .offset = data ? (uint64_t)(data - file->object->bytes.data) : 0,
                      .size = section->size};
}

static void put_symbols(Writer *writer, MachoFile *file) {
  Error error;
  put(writer->arena, &writer->symbols, 0, ELF_SYMBOL_SIZE);
  VEC_EACH (symbol, &object_contents(file->object)->symbols) {
    if (symbol->place.section == NO_INDEX || symbol->type == TYPE_SECTION || !symbol->name[0])
      continue;
    if (!name_budget_spend(&file->names, strlen(symbol->name), &error))
      return;
    const Section *section = &file->sections.items[symbol->place.section].section;
    put(writer->arena, &writer->symbols, put_string(writer, symbol->name), 4);
    put(writer->arena, &writer->symbols, symbol->type == TYPE_FUNCTION ? ELF_FUNCTION : ELF_OBJECT,
        2);
    put(writer->arena, &writer->symbols, symbol->place.section + 1, 2);
    put(writer->arena, &writer->symbols, section->address + symbol->place.offset, 8);
    put(writer->arena, &writer->symbols, symbol->size, 8);
  }
}

// The machine is left as "none", which every libbfd takes as generic ELF.
static Buffer elf_header(Arena *arena, uint64_t sections_at, uint64_t section_count) {
  const uint64_t fields[] = {0x010102464c457f, // "\177ELF", 64-bit, little-endian, version 1
                             0,
                             ELF_EXECUTABLE | (uint64_t)1 << 32,
                             0,
                             0,
                             sections_at,
                             (uint64_t)ELF_HEADER_SIZE << 32,
                             ELF_SECTION_SIZE << 16 | section_count << 32 |
                                 (section_count - 1) << 48};
  Buffer header = {0};
  for (size_t i = 0; i < COUNT_OF(fields); i++)
    put(arena, &header, fields[i], 8);
  return header;
}

static Bytes assemble(const MachoFile *file, const Writer *writer) {
  const Bytes original = file->object->bytes;
  const Buffer *const tables[] = {&writer->symbols, &writer->strings, &writer->sections};
  const size_t sections_at = original.size + writer->symbols.count + writer->strings.count;
  uint8_t *image = arena_alloc(file->arena, sections_at + writer->sections.count, 1);
  memcpy(image, original.data, original.size);
  size_t size = original.size;
  for (size_t i = 0; i < COUNT_OF(tables); size += tables[i++]->count)
    memcpy(image + size, tables[i]->items, tables[i]->count);
  const Buffer header =
      elf_header(writer->arena, sections_at, writer->sections.count / ELF_SECTION_SIZE);
  memcpy(image, header.items, header.count);
  return (Bytes){image, size};
}

Bytes macho_debug_image(Object *object) {
  MachoFile *file = object->reader_state;
  Writer writer = {.arena = arena_create()};
  put_section(&writer, (ElfSection){.name = ""});
  VEC_EACH (each, &file->sections)
    put_section(&writer, elf_section(file, writer.arena, &each->section));
  put_symbols(&writer, file);
  put_section(&writer, (ElfSection){.name = ".symtab",
                                    .type = ELF_SYMTAB,
                                    .offset = object->bytes.size,
                                    .size = writer.symbols.count,
                                    .link = (uint32_t)file->sections.count + 2});
  put_section(&writer, (ElfSection){.name = ".strtab",
                                    .type = ELF_STRTAB,
                                    .offset = object->bytes.size + writer.symbols.count,
                                    .size = writer.strings.count + sizeof ".strtab"});
  const Bytes image = assemble(file, &writer);
  arena_free(writer.arena);
  return image;
}
