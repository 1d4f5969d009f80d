// Opening a COFF file: telling its kind, and reading the little that every link needs at once.
#include "base/windows_words.h"
#include "object/coff/reader.h"
#include "object/lto/lto.h"

void coff_set_machine(Object *object, uint16_t machine) {
  object->format = FORMAT_COFF;
  object->order = ORDER_LITTLE;
  object->format_machine = machine;
  object->pointer_size = machine == COFF_MACHINE_I386 || machine == COFF_MACHINE_THUMB ? 4 : 8;
  object->underscored = machine == COFF_MACHINE_I386;
  if (machine == COFF_MACHINE_I386)
    object->machine = MACHINE_X86;
  else if (machine == COFF_MACHINE_AMD64)
    object->machine = MACHINE_X86_64;
  else
    object->machine = machine == COFF_MACHINE_ARM64 ? MACHINE_AARCH64 : MACHINE_OTHER;
}

bool coff_is_hybrid(const Object *object) {
  return object->format == FORMAT_COFF && (object->format_machine == COFF_MACHINE_ARM64EC ||
                                           object->format_machine == COFF_MACHINE_ARM64X);
}

// .drectve is a piece of a command line, which may have a byte order mark and NULs as padding.
static void read_directives(Object *object, const CoffHeader *header) {
  Arena *arena = loader_arena(object->loader);
  for (uint32_t i = 0; i < header->section_count; i++) {
    if (memcmp(header->sections.data + (size_t)i * COFF_SECTION_HEADER_SIZE, ".drectve",
               COFF_SHORT_NAME_SIZE) != 0)
      continue;
    const Bytes bytes = coff_section(header, i).bytes;
    const size_t skipped = bytes_start_with(bytes, "\xef\xbb\xbf") ? 3 : 0;
    char *text = ARENA_ARRAY(arena, char, bytes.size + 1);
    for (size_t at = skipped; at < bytes.size; at++)
      text[at - skipped] = (char)(bytes.data[at] ? bytes.data[at] : ' ');
    const Strings words = msvc_split(arena, text);
    strings_append(arena, &object->directives, &words);
  }
}

static bool has_slim_marker(Object *object, const CoffHeader *header) {
  CoffTables tables;
  Error ignored; // it will come up again when the symbols are read
  if (!coff_read_tables(loader_arena(object->loader), header, true, &tables, &ignored))
    return false;
  VEC_EACH (symbol, &tables.symbols)
    if (str_equal(symbol->name + (object->underscored && symbol->name[0]), GCC_SLIM_MARKER))
      return true;
  return false;
}

static void detect_gcc_ir(Object *object, const CoffHeader *header) {
  IrSections sections = {0};
  for (uint32_t i = 0; i < header->section_count; i++) {
    char buffer[COFF_SHORT_NAME_SIZE + 1];
    const CoffSection section = coff_section(header, i);
    const char *name = coff_section_name(header, &section, buffer);
    if (name != buffer && str_starts_with(name, GCC_IR_PREFIX))
      VEC_PUSH(loader_arena(object->loader), &sections, (IrSection){name, section.bytes});
  }
  if (sections.count && has_slim_marker(object, header))
    gcc_ir_adopt(object, &sections);
  else if (sections.count)
    object->lto = LTO_FAT;
}

static bool open_file(Object *object, Error *error) {
  if (coff_is_short_import(object->bytes))
    return coff_open_short_import(object, error);
  CoffHeader header;
  if (!coff_read_header(object->bytes, &header, error))
    return false;
  coff_set_machine(object, header.machine);
  if (header.image)
    return coff_open_image(object, &header, error);
  object->kind = OBJECT_RELOCATABLE;
  object->reader = &coff_object_reader;
  coff_detect_long_import(object, &header);
  if (object->kind == OBJECT_STUB)
    return true;
  read_directives(object, &header);
  detect_gcc_ir(object, &header);
  return true;
}

const FileFormat coff_format = {.recognizes = coff_recognizes, .open = open_file};
