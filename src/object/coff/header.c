// The headers of the three kinds of file: objects, big objects (with 32-bit section numbers) and
// images. They are read in place, for two reasons: libbfd does not show section characteristics or
// data directories, and most archive members never need more than a glance at their section names.
#include "object/coff/format.h"

enum {
  FILE_HEADER_SIZE = 20,
  BIG_HEADER_SIZE = 56,
  IMAGE_POINTER_AT = 0x3c,
  IMAGE_IS_DLL = 0x2000,
  MAGIC_PE32 = 0x10b,
  MAGIC_PE32_PLUS = 0x20b,
  DIRECTORIES_AT_32 = 96,
  DIRECTORIES_AT_64 = 112
};

static bool machine_is_known(uint16_t machine) {
  return machine == COFF_MACHINE_I386 || machine == COFF_MACHINE_AMD64 ||
         machine == COFF_MACHINE_THUMB || machine == COFF_MACHINE_ARM64 ||
         machine == COFF_MACHINE_ARM64EC || machine == COFF_MACHINE_ARM64X;
}

// Import members, big objects and objects of IR start with an impossible ordinary header.
static bool is_anonymous(Bytes bytes) {
  return bytes.size >= 6 && coff_u32(bytes.data) == 0xffff0000;
}

bool coff_is_short_import(Bytes bytes) {
  return is_anonymous(bytes) && coff_u16(bytes.data + 4) == 0;
}

// Where the file header of an image starts; 0 for any other file.
static uint64_t image_header_offset(Bytes bytes) {
  if (!bytes_start_with(bytes, "MZ") || !bytes_has(bytes, IMAGE_POINTER_AT, 4))
    return 0;
  const uint64_t at = coff_u32(bytes.data + IMAGE_POINTER_AT);
  return bytes_has(bytes, at, 4) && memcmp(bytes.data + at, "PE\0\0", 4) == 0 ? at + 4 : 0;
}

// Such an object, made of weak externals alone, has no magic number: it must look right instead.
static bool is_for_any_machine(Bytes bytes) {
  if (bytes.size < FILE_HEADER_SIZE || coff_u16(bytes.data) != COFF_MACHINE_ANY)
    return false;
  const uint64_t tables =
      FILE_HEADER_SIZE + (uint64_t)coff_u16(bytes.data + 2) * COFF_SECTION_HEADER_SIZE;
  const uint64_t symbols = coff_u32(bytes.data + 8);
  const uint64_t count = coff_u32(bytes.data + 12);
  return coff_u16(bytes.data + 16) == 0 && count > 0 && symbols >= tables &&
         bytes_has(bytes, symbols, count * COFF_SYMBOL_SIZE);
}

bool coff_recognizes(Bytes bytes) {
  return (bytes.size >= 2 && machine_is_known(coff_u16(bytes.data))) || is_anonymous(bytes) ||
         image_header_offset(bytes) != 0 || is_for_any_machine(bytes);
}

static bool find_symbols(CoffHeader *header, uint32_t offset, Error *error) {
  if (offset == 0) {
    header->record_count = 0;
    return true;
  }
  const uint64_t size = (uint64_t)header->record_count * header->symbol_size;
  if (!bytes_slice(header->file, offset, size, &header->symbols))
    return error_set(error, "the symbol table runs past the end of the file");
  const uint64_t strings = offset + size;
  if (strings == header->file.size)
    return true;
  if (!bytes_has(header->file, strings, 4) ||
      !bytes_slice(header->file, strings, coff_u32(header->file.data + strings), &header->strings))
    return error_set(error, "the string table runs past the end of the file");
  return true;
}

static bool find_relocations(const CoffHeader *header, const uint8_t *entry, Bytes *relocations) {
  uint64_t offset = coff_u32(entry + 24);
  uint64_t count = header->image ? 0 : coff_u16(entry + 32);
  if (count == UINT16_MAX && (coff_u32(entry + 36) & COFF_MANY_RELOCATIONS)) {
    // The first record holds the real count, which includes itself.
    if (!bytes_has(header->file, offset, COFF_RELOCATION_SIZE))
      return false;
    count = (uint32_t)(coff_u32(header->file.data + offset) - 1);
    offset += COFF_RELOCATION_SIZE;
  }
  return count == 0 || bytes_slice(header->file, offset, count * COFF_RELOCATION_SIZE, relocations);
}

static bool decode_section(const CoffHeader *header, uint32_t index, CoffSection *section) {
  const uint8_t *entry = header->sections.data + (size_t)index * COFF_SECTION_HEADER_SIZE;
  const uint32_t memory_size = coff_u32(entry + 8);
  const uint32_t file_size = coff_u32(entry + 16);
  const uint32_t offset = coff_u32(entry + 20);
  *section = (CoffSection){.name_field = entry,
                           .size = header->image && memory_size ? memory_size : file_size,
                           .address = coff_u32(entry + 12),
                           .flags = coff_u32(entry + 36)};
  const uint32_t stored = file_size < section->size ? file_size : section->size;
  if (offset && stored &&
      !(bytes_has(header->file, offset, file_size) &&
        bytes_slice(header->file, offset, stored, &section->bytes)))
    return false;
  return find_relocations(header, entry, &section->relocations);
}

CoffSection coff_section(const CoffHeader *header, uint32_t index) {
  CoffSection section;
  decode_section(header, index, &section);
  return section;
}

static bool find_sections(CoffHeader *header, uint64_t offset, Error *error) {
  const uint64_t size = (uint64_t)header->section_count * COFF_SECTION_HEADER_SIZE;
  if (!bytes_slice(header->file, offset, size, &header->sections) || !header->sections.data)
    return error_set(error, "the section table runs past the end of the file");
  uint64_t claimed = 0;
  for (uint32_t i = 0; i < header->section_count; i++) {
    CoffSection section;
    if (!decode_section(header, i, &section))
      return error_set(error, "section %u runs past the end of the file", i + 1);
    claimed += section.bytes.size + section.relocations.size;
  }
  // Sections that share their bytes could make a small file cost as much as a huge one.
  return claimed <= header->file.size || error_set(error, "its sections overlap");
}

static bool read_optional_header(CoffHeader *header, Bytes optional, Error *error) {
  const uint16_t magic = optional.size >= 2 ? coff_u16(optional.data) : 0;
  const size_t directories = magic == MAGIC_PE32 ? DIRECTORIES_AT_32 : DIRECTORIES_AT_64;
  if ((magic != MAGIC_PE32 && magic != MAGIC_PE32_PLUS) || optional.size < directories)
    return error_set(error, "the optional header is neither PE32 nor PE32+");
  header->entry_point = coff_u32(optional.data + 16);
  header->image_base = magic == MAGIC_PE32 ? coff_u32(optional.data + 28)
                                           : load_u64(optional.data + 24, ORDER_LITTLE);
  const uint64_t size = (uint64_t)coff_u32(optional.data + directories - 4) * 8;
  return bytes_slice(optional, directories, size, &header->directories) ||
         error_set(error, "the data directories run past the end of the optional header");
}

static bool read_ordinary_header(CoffHeader *header, uint64_t offset, Error *error) {
  Bytes optional;
  if (!bytes_has(header->file, offset, FILE_HEADER_SIZE))
    return error_set(error, "the file ends inside its COFF header");
  const uint8_t *at = header->file.data + offset;
  if (!bytes_slice(header->file, offset + FILE_HEADER_SIZE, coff_u16(at + 16), &optional))
    return error_set(error, "the file ends inside its optional header");
  header->machine = coff_u16(at);
  header->section_count = coff_u16(at + 2);
  header->record_count = coff_u32(at + 12);
  header->symbol_size = COFF_SYMBOL_SIZE;
  header->image = offset != 0;
  header->dll = header->image && (coff_u16(at + 18) & IMAGE_IS_DLL);
  return (!header->image || read_optional_header(header, optional, error)) &&
         find_sections(header, offset + FILE_HEADER_SIZE + optional.size, error) &&
         find_symbols(header, coff_u32(at + 8), error);
}

static bool read_big_header(CoffHeader *header, Error *error) {
  static const uint8_t big_object_id[] = {0xc7, 0xa1, 0xba, 0xd1, 0xee, 0xba, 0xa9, 0x4b,
                                          0xaf, 0x20, 0xfa, 0xf6, 0x6a, 0xa4, 0xdc, 0xb8};
  const uint8_t *at = header->file.data;
  if (header->file.size < BIG_HEADER_SIZE)
    return error_set(error, "the file ends inside its COFF header");
  if (memcmp(at + 12, big_object_id, sizeof big_object_id) != 0)
    return error_set(error, "it holds MSVC's intermediate code (/GL), which only link.exe reads");
  header->machine = coff_u16(at + 6);
  header->section_count = coff_u32(at + 44);
  header->record_count = coff_u32(at + 52);
  header->symbol_size = COFF_BIG_SYMBOL_SIZE;
  return find_sections(header, BIG_HEADER_SIZE, error) &&
         find_symbols(header, coff_u32(at + 48), error);
}

// "/123" in decimal, or "//AAAAB7" in base 64 for offsets that would not fit.
static bool long_name_offset(const char *field, uint64_t *offset) {
  static const char base64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const bool wide = field[1] == '/';
  const char *digits = wide ? base64 : "0123456789";
  *offset = 0;
  for (const char *at = field + (wide ? 2 : 1); *at; at++) {
    const char *digit = strchr(digits, *at);
    if (!digit)
      return false;
    *offset = *offset * strlen(digits) + (uint64_t)(digit - digits);
  }
  return true;
}

const char *coff_section_name(const CoffHeader *header, const CoffSection *section,
                              char buffer[COFF_SHORT_NAME_SIZE + 1]) {
  memcpy(buffer, section->name_field, COFF_SHORT_NAME_SIZE);
  buffer[COFF_SHORT_NAME_SIZE] = '\0';
  uint64_t offset = 0;
  // A stripped image may have lost the table that its long names point into.
  if (buffer[0] != '/' || (header->image && !header->strings.size) ||
      !long_name_offset(buffer, &offset))
    return buffer;
  return bytes_string(header->strings, offset);
}

static bool check_name_sizes(const CoffHeader *header, Error *error) {
  NameBudget budget = name_budget(header->strings.size);
  for (uint32_t i = 0; i < header->section_count; i++) {
    char buffer[COFF_SHORT_NAME_SIZE + 1];
    const CoffSection section = {.name_field =
                                     header->sections.data + (size_t)i * COFF_SECTION_HEADER_SIZE};
    const char *name =
        *section.name_field == '/' ? coff_section_name(header, &section, buffer) : "";
    if (!name)
      return error_set(error, "the name of section %u lies outside the string table", i + 1);
    if (!name_budget_spend(&budget, strlen(name), error))
      return false;
  }
  return true;
}

bool coff_read_header(Bytes bytes, CoffHeader *header, Error *error) {
  *header = (CoffHeader){.file = bytes};
  return (is_anonymous(bytes) ? read_big_header(header, error)
                              : read_ordinary_header(header, image_header_offset(bytes), error)) &&
         check_name_sizes(header, error);
}
