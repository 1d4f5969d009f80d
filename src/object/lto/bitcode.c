// LLVM bitcode, from clang's full and thin LTO. Beside its modules it has a symbol table made for
// linkers (llvm/Object/IRSymtab.h): 32-bit little-endian words, in which a string or an array is an
// offset and a count.
#include "object/elf/elf.h"
#include "object/lto/bitstream.h"
#include "object/lto/lto.h"

#include <stdio.h>

// Positions and sizes, in bytes.
enum {
  PRODUCER_AT = 4,
  SYMBOLS_AT = 28,
  EXTRAS_AT = 36,
  TRIPLE_AT = 44,
  LINKER_OPTIONS_AT = 60,
  LIBRARIES_AT = 68,
  HEADER_SIZE = 76,
  STRING_SIZE = 8,
  SYMBOL_IR_NAME_AT = 8,
  SYMBOL_FLAGS_AT = 20,
  SYMBOL_SIZE = 24,
  EXTRA_SIZE = 24, // it ends with the name of the symbol's section
  WIDE_EXTRA_SIZE = 28
};

enum {
  OLDEST_VERSION = 2,     // LLVM 9
  WIDE_EXTRA_VERSION = 4, // LLVM 23
  NEWEST_VERSION = 4
};

enum {
  FLAG_VISIBILITY = 3,
  FLAG_HAS_EXTRA = 1 << 2,
  FLAG_UNDEFINED = 1 << 3,
  FLAG_WEAK = 1 << 4,
  FLAG_COMMON = 1 << 5,
  FLAG_THREAD_LOCAL = 1 << 8,
  FLAG_GLOBAL = 1 << 10,
  FLAG_FOR_LLVM_ONLY = 1 << 11,
  FLAG_EXECUTABLE = 1 << 13
};

typedef struct Bitcode {
  IrOrigin origin;
  BitcodeTables tables;
  Bytes symbols;
  Bytes extras; // one for each symbol with FLAG_HAS_EXTRA, in order
  size_t extra_size;
} Bitcode;

static uint32_t word_at(const uint8_t *at) {
  return load_u32(at, ORDER_LITTLE);
}

static bool span_at(Bytes table, const uint8_t *at, size_t item_size, Bytes *span) {
  return bytes_slice(table, word_at(at), (uint64_t)word_at(at + 4) * item_size, span);
}

// The table's strings are not terminated, so this is a copy. NULL if it is out of range.
static const char *string_at(const Object *object, const uint8_t *at) {
  const Bitcode *bitcode = object->reader_state;
  Bytes text;
  if (!span_at(bitcode->tables.strings, at, 1, &text))
    return NULL;
  return str_copy_n(loader_arena(object->loader), (const char *)text.data, text.size);
}

static Global global_from(uint32_t flags) {
  static const Visibility visibilities[] = {VISIBILITY_DEFAULT, VISIBILITY_HIDDEN,
                                            VISIBILITY_PROTECTED, VISIBILITY_DEFAULT};
  return (Global){.symbol = NO_INDEX,
                  .definition = flags & FLAG_UNDEFINED ? SYMBOL_UNDEFINED
                                : flags & FLAG_COMMON  ? SYMBOL_COMMON
                                                       : SYMBOL_DEFINED,
                  .binding = flags & FLAG_WEAK ? BINDING_WEAK : BINDING_STRONG,
                  .visibility = visibilities[flags & FLAG_VISIBILITY],
                  .type = flags & FLAG_THREAD_LOCAL ? TYPE_THREAD_LOCAL
                          : flags & FLAG_UNDEFINED  ? TYPE_NONE
                          : flags & FLAG_EXECUTABLE ? TYPE_FUNCTION
                                                    : TYPE_DATA};
}

static bool read_globals(Object *object, Globals *globals, Error *error) {
  const Bitcode *bitcode = object->reader_state;
  NameBudget budget = name_budget(bitcode->tables.strings.size);
  for (size_t at = 0; at < bitcode->symbols.size; at += SYMBOL_SIZE) {
    const uint8_t *symbol = bitcode->symbols.data + at;
    const uint32_t flags = word_at(symbol + SYMBOL_FLAGS_AT);
    if ((flags & (FLAG_GLOBAL | FLAG_FOR_LLVM_ONLY)) != FLAG_GLOBAL)
      continue;
    const char *name = string_at(object, symbol);
    if (!name)
      return error_set(error, "the name of bitcode symbol %zu is out of range", at / SYMBOL_SIZE);
    if (!name_budget_spend(&budget, word_at(symbol + 4), error))
      return false;
    Global global = global_from(flags);
    ir_name_global(object, name, &global);
    VEC_PUSH(loader_arena(object->loader), globals, global);
  }
  return true;
}

static bool string_is(const Bitcode *bitcode, const uint8_t *at, const char *text) {
  Bytes string;
  return span_at(bitcode->tables.strings, at, 1, &string) && string.size == strlen(text) &&
         bytes_start_with(string, text);
}

static bool names_a_section(const Bitcode *bitcode, size_t extra) {
  if (!bytes_has(bitcode->extras, extra, bitcode->extra_size))
    return true;
  const uint8_t *section = bitcode->extras.data + extra + bitcode->extra_size - STRING_SIZE;
  return !string_is(bitcode, section, "") && !string_is(bitcode, section, "llvm.metadata");
}

// A symbol with no name in the IR comes from top-level assembly, which could do anything.
static bool may_register(Object *object) {
  const Bitcode *bitcode = object->reader_state;
  size_t extra = 0;
  for (size_t at = 0; at < bitcode->symbols.size; at += SYMBOL_SIZE) {
    const uint8_t *symbol = bitcode->symbols.data + at;
    const uint32_t flags = word_at(symbol + SYMBOL_FLAGS_AT);
    if (string_is(bitcode, symbol + SYMBOL_IR_NAME_AT, "llvm.global_ctors") ||
        (string_is(bitcode, symbol + SYMBOL_IR_NAME_AT, "") && !(flags & FLAG_FOR_LLVM_ONLY)) ||
        (flags & FLAG_HAS_EXTRA && !(flags & FLAG_EXECUTABLE) && names_a_section(bitcode, extra)))
      return true;
    extra += flags & FLAG_HAS_EXTRA ? bitcode->extra_size : 0;
  }
  return false;
}

// Options for a COFF linker, in Windows' quoting.
static void add_linker_options(Object *object, const char *options) {
  Arena *arena = loader_arena(object->loader);
  char *word = arena_alloc(arena, strlen(options) + 1, 1);
  char *end = word;
  bool quoted = false;
  for (const char *at = options; *at || end > word; at += *at != '\0') {
    if (*at == '"') {
      quoted = !quoted;
    } else if (*at && (quoted || *at != ' ')) {
      *end++ = *at;
    } else if (end > word) {
      VEC_PUSH(arena, &object->directives, word);
      word = ++end;
    }
  }
}

static bool add_libraries(Object *object, Bytes libraries) {
  Arena *arena = loader_arena(object->loader);
  for (size_t at = 0; at < libraries.size; at += STRING_SIZE) {
    const char *name = word_at(libraries.data + at + 4) < FILENAME_MAX
                           ? string_at(object, libraries.data + at)
                           : NULL;
    if (!name)
      return false;
    VEC_PUSH(arena, &object->directives, elf_dependent_library(arena, name));
  }
  return true;
}

static bool read_header(Object *object, Bitcode *bitcode) {
  const Bytes table = bitcode->tables.symbols;
  const char *producer = string_at(object, table.data + PRODUCER_AT);
  const char *triple = string_at(object, table.data + TRIPLE_AT);
  const char *options = string_at(object, table.data + LINKER_OPTIONS_AT);
  Bytes libraries;
  bitcode->extra_size = word_at(table.data) < WIDE_EXTRA_VERSION ? EXTRA_SIZE : WIDE_EXTRA_SIZE;
  if (!producer || !triple || !options ||
      !span_at(table, table.data + SYMBOLS_AT, SYMBOL_SIZE, &bitcode->symbols) ||
      !span_at(table, table.data + EXTRAS_AT, bitcode->extra_size, &bitcode->extras) ||
      !span_at(table, table.data + LIBRARIES_AT, STRING_SIZE, &libraries))
    return false;
  bitcode->origin = (IrOrigin){(uint16_t)strtoul(producer, NULL, 10), *triple ? triple : NULL};
  object_set_target(object, triple);
  add_linker_options(object, options);
  return add_libraries(object, libraries);
}

static bool borrow_globals(Object *object, Globals *globals, Error *error) {
  (void)error;
  const Globals *natives = object_globals(object_native(object));
  VEC_EACH (native, natives) {
    Global global = *native;
    global.symbol = NO_INDEX;
    VEC_PUSH(loader_arena(object->loader), globals, global);
  }
  return true;
}

static const ObjectReader table_reader = {.read_globals = read_globals,
                                          .may_register = may_register};
static const ObjectReader borrowing_reader = {.read_globals = borrow_globals};

// Without a table of a known version, only the compiled object can say what the bitcode defines.
static bool open_by_compiling(Object *object, Error *error) {
  const Object *native = object_native(object);
  if (!native)
    return error_set(error, "its bitcode has no symbol table that can be read without compiling");
  object->reader = &borrowing_reader;
  object->format = native->format;
  object->machine = native->machine;
  object->format_machine = native->format_machine;
  object->order = native->order;
  object->pointer_size = native->pointer_size;
  object->underscored = native->underscored;
  object->directives = native->directives;
  return true;
}

static bool open_bitcode(Object *object, Error *error) {
  Bitcode *bitcode = object->reader_state = ARENA_NEW(loader_arena(object->loader), Bitcode);
  object->kind = OBJECT_RELOCATABLE;
  object->lto = LTO_BITCODE;
  object->reader = &table_reader;
  if (!bitstream_find_tables(object->bytes, &bitcode->tables, error))
    return false;
  const Bytes table = bitcode->tables.symbols;
  if (table.size < HEADER_SIZE || word_at(table.data) < OLDEST_VERSION ||
      word_at(table.data) > NEWEST_VERSION)
    return open_by_compiling(object, error);
  return read_header(object, bitcode) ||
         error_set(error, "the header of its bitcode symbol table is damaged");
}

const FileFormat bitcode_format = {.recognizes = bitstream_recognizes, .open = open_bitcode};
