// The COFF reader, on a small object that is put together here and then damaged field by field.
#include "unit.h"

#include "object/coff/format.h"
#include "object/loader.h"

enum {
  TEXT = 20, // the section headers
  TABLE = 60,
  CODE = 100,
  POINTER = 132,
  RELOCATIONS = 140,
  SYMBOLS = 190,
  STRINGS = SYMBOLS + 9 * COFF_SYMBOL_SIZE,
  SIZE = STRINGS + 24
};

typedef struct Sample {
  uint8_t bytes[SIZE];
} Sample;

static void put(Sample *sample, size_t at, uint32_t value, size_t size) {
  for (size_t i = 0; i < size; i++)
    sample->bytes[at + i] = (uint8_t)(value >> (8 * i));
}

static void put_text(Sample *sample, size_t at, const char *text) {
  for (size_t i = 0; text[i]; i++)
    sample->bytes[at + i] = (uint8_t)text[i];
}

static void put_section(Sample *sample, size_t at, const char *name, const uint32_t fields[5]) {
  put_text(sample, at, name);
  put(sample, at + 16, fields[0], 4); // size, contents, relocations, their count, flags
  put(sample, at + 20, fields[1], 4);
  put(sample, at + 24, fields[2], 4);
  put(sample, at + 32, fields[3], 2);
  put(sample, at + 36, fields[4], 4);
}

static void put_relocation(Sample *sample, size_t index, uint32_t offset, uint32_t record,
                           uint32_t type) {
  const size_t at = RELOCATIONS + index * COFF_RELOCATION_SIZE;
  put(sample, at, offset, 4);
  put(sample, at + 4, record, 4);
  put(sample, at + 8, type, 2);
}

static size_t record_at(size_t record) {
  return SYMBOLS + record * COFF_SYMBOL_SIZE;
}

static void put_symbol(Sample *sample, size_t record, const char *name, uint32_t value,
                       uint32_t section, uint8_t storage_class) {
  put_text(sample, record_at(record), name);
  put(sample, record_at(record) + 8, value, 4);
  put(sample, record_at(record) + 12, section, 2);
  put(sample, record_at(record) + 16, storage_class, 1);
}

// first: call callee; mov __imp_imported(%rip),%rax; movb $0,data+2(%rip).  second: the
// initializer.
static Sample make_sample(void) {
  Sample sample = {{0}};
  put(&sample, 0, COFF_MACHINE_AMD64 | 2 << 16, 4);
  put(&sample, 8, SYMBOLS, 4);
  put(&sample, 12, 9, 4);
  put_section(&sample, TEXT, ".text", (uint32_t[]){32, CODE, RELOCATIONS, 3, 0x60000020});
  put_section(&sample, TABLE, ".CRT$XCC",
              (uint32_t[]){8, POINTER, RELOCATIONS + 30, 1, 0x40000040});
  put(&sample, CODE, 0xe8, 1);
  put(&sample, CODE + 5, 0x058b48, 3);
  put(&sample, CODE + 12, 0x0205c6, 3);
  put(&sample, POINTER, 24, 4);
  put_relocation(&sample, 0, 1, 4, 4);
  put_relocation(&sample, 1, 8, 5, 4);
  put_relocation(&sample, 2, 14, 6, 5);
  put_relocation(&sample, 3, 0, 0, 1);
  put_symbol(&sample, 0, ".text", 0, 1, COFF_CLASS_STATIC);
  put(&sample, record_at(0) + 17, 1, 1);
  put_symbol(&sample, 2, "first", 0, 1, COFF_CLASS_EXTERNAL);
  put_symbol(&sample, 3, "second", 24, 1, COFF_CLASS_STATIC);
  put_symbol(&sample, 4, "callee", 0, 0, COFF_CLASS_EXTERNAL);
  put_symbol(&sample, 5, "", 0, 0, COFF_CLASS_EXTERNAL);
  put(&sample, record_at(5) + 4, 4, 4);
  put_symbol(&sample, 6, "eight_ch", 16, 0, COFF_CLASS_EXTERNAL);
  put_symbol(&sample, 7, "weak", 0, 0, COFF_CLASS_WEAK);
  put(&sample, record_at(7) + 17, 1, 1);
  put(&sample, record_at(8), 2, 4);
  put(&sample, STRINGS, SIZE - STRINGS, 4);
  put_text(&sample, STRINGS + 4, "__imp_imported");
  return sample;
}

static void assert_reference(Object *object, size_t index, ReferenceKind kind, const char *name,
                             int64_t addend) {
  const Reference *reference = &object_references(object, 0)->items[index];
  assert_int_equal(reference->kind, kind);
  assert_string_equal(object_contents(object)->symbols.items[reference->symbol].name, name);
  assert_int_equal(reference->addend, addend);
}

static void gives_the_neutral_model(void **state) {
  (void)state;
  const Sample sample = make_sample();
  Loader *loader = loader_create(&(LoaderOptions){0});
  Object *object = loader_open_bytes(loader, "x.obj", (Bytes){sample.bytes, SIZE})->object;
  const Contents *contents = object_contents(object);
  assert_int_equal(object_references(object, 0)->count, 3);
  assert_reference(object, 0, REFERENCE_CALL, "callee", -4);
  assert_reference(object, 1, REFERENCE_SLOT, "imported", -4);
  assert_reference(object, 2, REFERENCE_RELATIVE, "eight_ch", 2 - 5);
  assert_int_equal(contents->symbols.items[1].size, 24);
  assert_int_equal(contents->symbols.items[2].size, 8);
  assert_int_equal(contents->symbols.items[5].definition, SYMBOL_COMMON);
  assert_int_equal(contents->symbols.items[6].definition, SYMBOL_DEFINED);
  assert_int_equal(contents->symbols.items[6].binding, BINDING_WEAK);
  assert_int_equal(contents->initializers.count, 1);
  assert_string_equal(contents->symbols.items[contents->initializers.items[0].symbol].name,
                      "second");
  assert_true(contents->initializers.items[0].priority < DEFAULT_PRIORITY);
  assert_int_equal(loader_problems(loader)->list.count, 0);
  loader_free(loader);
}

static void libbfd_and_direct_reading_agree(void **state) {
  const Sample sample = make_sample();
  CoffHeader header;
  CoffTables tables[2];
  CoffRelocations relocations[2] = {{0}};
  Error error;
  assert_true(coff_read_header((Bytes){sample.bytes, SIZE}, &header, &error));
  for (size_t i = 0; i < 2; i++) {
    assert_true(coff_read_tables(*state, &header, i == 1, &tables[i], &error));
    assert_true(coff_read_relocations(*state, &header, &tables[i], 0, &relocations[i], &error));
    assert_int_equal(tables[i].through_bfd, i == 1);
    assert_string_equal(tables[i].section_names[1], ".CRT$XCC");
    assert_int_equal(relocations[i].count, 3);
  }
  for (size_t i = 0; i < tables[0].symbols.count; i++) {
    assert_string_equal(tables[0].symbols.items[i].name, tables[1].symbols.items[i].name);
    assert_int_equal(tables[0].symbols.items[i].section, tables[1].symbols.items[i].section);
    assert_int_equal(tables[0].symbols.items[i].value, tables[1].symbols.items[i].value);
  }
  for (size_t i = 0; i < relocations[0].count; i++) {
    assert_int_equal(relocations[0].items[i].offset, relocations[1].items[i].offset);
    assert_int_equal(relocations[0].items[i].symbol, relocations[1].items[i].symbol);
    assert_int_equal(relocations[0].items[i].type, relocations[1].items[i].type);
  }
}

static const char *complaint(Arena *arena, Bytes bytes) {
  Loader *loader = loader_create(&(LoaderOptions){0});
  const File *file = loader_open_bytes(loader, "x.obj", bytes);
  if (file->object && object_contents(file->object)->sections.count)
    object_references(file->object, 0);
  const Problems *problems = loader_problems(loader);
  const char *text = problems->list.count ? problems->list.items[0].message : file->failure;
  text = str_copy(arena, text ? text : "");
  loader_free(loader);
  return text;
}

static void each_damaged_field_has_its_message(void **state) {
  const struct {
    size_t at;
    size_t size;
    uint32_t value;
    const char *message;
  } damages[] = {{2, 2, 900, "section table runs past"},
                 {12, 4, 0x7fffffff, "symbol table runs past"},
                 {STRINGS, 4, 999, "string table runs past"},
                 {TEXT + 16, 4, 0xffffffff, "section 1 runs past"},
                 {TEXT + 32, 2, 999, "section 1 runs past"},
                 {TABLE, 4, '/' | '9' << 8 | '9' << 16, "name of section 2 lies outside"},
                 {record_at(5) + 4, 4, 999, "name of symbol 5 lies outside"},
                 {record_at(2) + 12, 2, 7, "section 7, which does not exist"},
                 {record_at(2) + 8, 4, 33, "first lies past the end"},
                 {record_at(7) + 17, 1, 2, "records of symbol 7 run past"},
                 {record_at(8), 4, 1, "default of weak external weak"},
                 {RELOCATIONS, 4, 30, "relocation past its end"},
                 {RELOCATIONS + 4, 4, 1, "names symbol 1, which does not exist"},
                 {RELOCATIONS + 4, 4, 99, "names symbol 99, which does not exist"},
                 {RELOCATIONS + 8, 2, 0x77, "unknown type 0x77"}};
  for (size_t i = 0; i < COUNT_OF(damages); i++) {
    Sample sample = make_sample();
    put(&sample, damages[i].at, damages[i].value, damages[i].size);
    const char *text = complaint(*state, (Bytes){sample.bytes, SIZE});
    if (!strstr(text, damages[i].message))
      fail_msg("wanted '%s', got '%s'", damages[i].message, text);
  }
}

static void no_truncation_goes_unnoticed(void **state) {
  const Sample sample = make_sample();
  for (size_t size = 2; size < SIZE; size++)
    assert_string_not_equal(complaint(*state, (Bytes){sample.bytes, size}), "");
}

static void intermediate_code_is_refused(void **state) {
  const uint8_t header[64] = {0, 0, 0xff, 0xff, 1, 0, 0x64, 0x86};
  assert_non_null(strstr(complaint(*state, (Bytes){header, sizeof header}), "/GL"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      ARENA_TEST(gives_the_neutral_model), ARENA_TEST(libbfd_and_direct_reading_agree),
      ARENA_TEST(each_damaged_field_has_its_message), ARENA_TEST(no_truncation_goes_unnoticed),
      ARENA_TEST(intermediate_code_is_refused)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
