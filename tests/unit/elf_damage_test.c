// Each row changes one field of a good x86-64 file, and expects that field's own message.
#include "workshop.h"

typedef enum Part {
  FILE_HEADER,
  SECTION_HEADER,
  SECTION_BODY,
  SECTION_END,  // the offset counts back from it
  DYNAMIC_VALUE // the offset is the tag
} Part;

typedef struct Change {
  Part part;
  const char *section;
  size_t offset;
  size_t size;
  uint64_t value;
  const char *message;
} Change;

static const char source[] =
    "extern \"C\" int puts(const char *); inline int f() { return puts(\"\"); }\n"
    "int v = f();\n";

static uint64_t word_at(const uint8_t *at) {
  return load_u64(at, ORDER_LITTLE);
}

// From the file itself, since the object model leaves some sections out.
static const uint8_t *header_of(const uint8_t *file, const char *section) {
  const uint8_t *header = file + word_at(file + 40);
  const uint8_t *names =
      file + word_at(header + 64 * (size_t)load_u16(file + 62, ORDER_LITTLE) + 24);
  for (unsigned left = load_u16(file + 60, ORDER_LITTLE); left > 0; left--, header += 64)
    if (str_equal((const char *)names + load_u32(header, ORDER_LITTLE), section))
      return header;
  fail_msg("there is no section %s", section);
  return file;
}

static size_t position_of(const Object *good, const Change *change) {
  if (change->part == FILE_HEADER)
    return change->offset;
  const uint8_t *header = header_of(good->bytes.data, change->section);
  if (change->part == SECTION_HEADER)
    return (size_t)(header - good->bytes.data) + change->offset;
  const size_t start = word_at(header + 24);
  const Bytes body = {good->bytes.data + start, word_at(header + 32)};
  if (change->part != DYNAMIC_VALUE)
    return start + (change->part == SECTION_END ? body.size - change->offset : change->offset);
  size_t at = 0;
  while (word_at(body.data + at) != change->offset)
    at += 16;
  return start + at + 8;
}

// Reads everything, and gives whatever was wrong.
static const char *complaints_about(Workshop *shop, Bytes bytes) {
  workshop_reload(shop, NULL);
  const File *file = loader_open_bytes(shop->loader, "bad", bytes);
  if (!file->object)
    return file->failure;
  const Contents *contents = object_contents(file->object);
  for (uint32_t i = 0; i < contents->sections.count; i++)
    object_references(file->object, i);
  const Globals *globals = object_globals(file->object);
  VEC_EACH (global, globals)
    assert_true(global->symbol < contents->symbols.count);
  return problems_of(shop);
}

static void try_changes(Workshop *shop, const char *path, const Change *changes, size_t count) {
  for (const Change *change = changes; change < changes + count; change++) {
    size_t size = 0;
    uint8_t *data = read_copy(shop, path, &size);
    assert_string_equal(complaints_about(shop, (Bytes){data, size}), "");
    const size_t at = position_of(open_object(shop, path), change);
    for (size_t i = 0; i < change->size; i++)
      data[at + i] = (uint8_t)(change->value >> 8 * i);
    assert_has(complaints_about(shop, (Bytes){data, size}), change->message);
  }
}

static void a_damaged_object_says_what_is_wrong(void **state) {
  static const Change changes[] = {
      {FILE_HEADER, NULL, 4, 1, 3, "its ELF class, 3, is unknown"},
      {FILE_HEADER, NULL, 5, 1, 0, "its ELF byte order, 0, is unknown"},
      {FILE_HEADER, NULL, 16, 2, 4, "its ELF type, 4, is not an object"},
      {FILE_HEADER, NULL, 40, 8, 0, "a relocatable object without section headers"},
      {FILE_HEADER, NULL, 40, 8, UINT64_MAX, "section headers run past the end"},
      {FILE_HEADER, NULL, 58, 2, 40, "section headers have the wrong size"},
      {FILE_HEADER, NULL, 60, 2, 9999, "section headers run past the end"},
      {FILE_HEADER, NULL, 62, 2, 999, "it refers to section 999"},
      {FILE_HEADER, NULL, 62, 2, 1, "section 1 is used as a string table, but is not one"},
      {SECTION_END, ".strtab", 1, 1, 'x', "is not terminated"},
      {SECTION_HEADER, ".text", 0, 4, 99999, "the name of section 2 is out of range"},
      {SECTION_HEADER, ".text", 24, 8, UINT64_MAX, "section 2 runs past the end of the file"},
      {SECTION_HEADER, ".symtab", 32, 8, 25, "has an impossible size"},
      {SECTION_HEADER, ".symtab", 44, 4, 999, "claims 999 local symbols"},
      {SECTION_BODY, ".symtab", 28, 1, 0x10, "symbol 1 is global, but stands among the local ones"},
      {SECTION_END, ".symtab", 24, 4, 99999, "the name of symbol"},
      {SECTION_END, ".symtab", 18, 2, 999, "is in section 999, which is missing"},
      {SECTION_END, ".symtab", 18, 2, 0xffff, "no entry among the extended section indexes"},
      {SECTION_HEADER, ".group", 44, 4, 999, "the group in section 1 is damaged"},
      {SECTION_BODY, ".group", 4, 4, 999, "lists section 999, which is missing"},
      {SECTION_HEADER, ".rela.text", 44, 4, 999, "are for section 999, which is missing"},
      {SECTION_HEADER, ".rela.text", 44, 4, 1, "are for section 1, which is missing"},
      {SECTION_HEADER, ".rela.text", 32, 8, 99999, "section 3 runs past the end of the file"},
      {SECTION_HEADER, ".rela.init_array", 44, 4, 2, "section 2 has two tables of relocations"},
      {SECTION_HEADER, ".rela.text", 32, 8, 25, "the relocations of .text have an impossible size"},
      {SECTION_HEADER, ".rela.text", 4, 4, 0x40000014,
       "the compact relocations of .text are damaged"},
      {SECTION_BODY, ".rela.text", 0, 8, 9999, "relocation 0 of .text lies outside that section"},
      {SECTION_BODY, ".rela.text", 12, 4, 999, "relocation 0 of .text uses symbol 999"},
      {SECTION_BODY, ".rela.init_array", 16, 8, 9999,
       "an initializer in .init_array points outside"},
  };
  write_text("good.cc", source);
  shell(*state, "g++ -c good.cc");
  try_changes(*state, "good.o", changes, COUNT_OF(changes));
}

static void a_damaged_library_says_what_is_wrong(void **state) {
  static const Change changes[] = {
      {FILE_HEADER, NULL, 32, 8, UINT64_MAX, "its program headers are damaged"},
      {FILE_HEADER, NULL, 56, 2, 5000, "more segments than the limit of 4096"},
      {FILE_HEADER, NULL, 96, 8, UINT32_MAX, "segment 0 runs past the end of the file"},
      {DYNAMIC_VALUE, ".dynamic", 1, 8, 99999, "a name in its dynamic section is out of range"},
      {DYNAMIC_VALUE, ".dynamic", 8, 8, 99999, "a table of its dynamic relocations is damaged"},
      {DYNAMIC_VALUE, ".dynamic", 25, 8, 999999, "a table of initializers is outside the image"},
      {DYNAMIC_VALUE, ".dynamic", 27, 8, 9999, "a table of initializers runs past the end"},
      {SECTION_BODY, ".gnu.version", 2, 2, 77, "symbol 1 has version 77, which is missing"},
      {SECTION_BODY, ".gnu.version_r", 8, 4, 99999, "its tables of symbol versions are damaged"},
      {SECTION_BODY, ".rela.plt", 12, 4, 999, "a dynamic relocation uses symbol 999"},
      {SECTION_BODY, ".rela.dyn", 16, 8, 0xabcdef, "initializer at address 0xabcdef is outside"},
  };
  write_text("good.cc", source);
  shell(*state, "g++ -fPIC -shared good.cc -o good.so");
  try_changes(*state, "good.so", changes, COUNT_OF(changes));
}

static void a_cut_anywhere_is_reported(void **state) {
  Workshop *shop = *state;
  write_text("good.cc", source);
  shell(shop, "g++ -c good.cc");
  size_t size = 0;
  const uint8_t *data = read_copy(shop, "good.o", &size);
  for (size_t cut = strlen("\177ELF"); cut < size; cut++)
    assert_has(complaints_about(shop, (Bytes){data, cut}), "truncated");
}

static void overlapping_names_cannot_multiply_the_work(void **state) {
  Workshop *shop = *state;
  shell(shop,
        "{ seq 2000 | sed 's/^/.globl s/'; printf '.globl s%%0100000d\\n' 0; } | as -o long.o");
  Object *good = open_object(shop, "long.o");
  const Bytes symbols = object_contents(good)->sections.items[find_section(good, ".symtab")].bytes;
  size_t size = 0;
  uint8_t *data = read_copy(shop, "long.o", &size);
  uint8_t *table = data + (symbols.data - good->bytes.data);
  for (size_t at = 24; at < symbols.size - 24; at += 24)
    memcpy(table + at, table + symbols.size - 24, 4);
  assert_has(complaints_about(shop, (Bytes){data, size}), "its names overlap past the limit");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      WORKSHOP_TEST(a_damaged_object_says_what_is_wrong),
      WORKSHOP_TEST(a_damaged_library_says_what_is_wrong),
      WORKSHOP_TEST(a_cut_anywhere_is_reported),
      WORKSHOP_TEST(overlapping_names_cannot_multiply_the_work),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
