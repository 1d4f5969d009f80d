// GCC's slim LTO objects. The symbol table is the one that its linker plugin reads: for each symbol
// a name, a COMDAT key, and 14 bytes. `ld -r` joins objects, so each section may come many times.
#include "object/lto/lto.h"

#include "object/unpack.h"

enum {
  FIELDS_SIZE = 14,
  LARGEST_DECLARATIONS = 64 << 20
};

enum {
  KIND_DEFINED,
  KIND_WEAK_DEFINED,
  KIND_UNDEFINED,
  KIND_WEAK_UNDEFINED,
  KIND_COMMON
};

typedef enum Prospect {
  PROSPECT_OPEN,
  PROSPECT_INERT,
  PROSPECT_MAY_REGISTER
} Prospect;

typedef struct GccIr {
  IrOrigin origin;
  IrSections sections;
  Prospect prospect;
} GccIr;

// `kind` is followed by nothing, or by the number of the object that it came from.
static bool section_is(const IrSection *section, const char *kind) {
  const char *rest = str_after(section->name + strlen(GCC_IR_PREFIX), kind);
  return rest && (*rest == '\0' || *rest == '.');
}

static Global global_from(const uint8_t *fields, SymbolType type) {
  static const Visibility visibilities[] = {VISIBILITY_DEFAULT, VISIBILITY_PROTECTED,
                                            VISIBILITY_HIDDEN, VISIBILITY_HIDDEN};
  const uint8_t kind = fields[0];
  const bool undefined = kind == KIND_UNDEFINED || kind == KIND_WEAK_UNDEFINED;
  const bool weak = kind == KIND_WEAK_DEFINED || kind == KIND_WEAK_UNDEFINED;
  return (Global){.symbol = NO_INDEX,
                  .definition = undefined             ? SYMBOL_UNDEFINED
                                : kind == KIND_COMMON ? SYMBOL_COMMON
                                                      : SYMBOL_DEFINED,
                  .binding = weak ? BINDING_WEAK : BINDING_STRONG,
                  .visibility = visibilities[fields[1] & 3],
                  .type = type};
}

// Since GCC 10 a second table has a version byte, and then two bytes for each symbol.
static SymbolType type_of(Bytes types, size_t index) {
  if (!bytes_has(types, 1 + 2 * index, 1) || types.data[0] != 1)
    return TYPE_NONE;
  const uint8_t type = types.data[1 + 2 * index];
  return type == 1 ? TYPE_FUNCTION : type == 2 ? TYPE_DATA : TYPE_NONE;
}

static bool read_table(Object *object, Bytes table, Bytes types, Globals *globals, Error *error) {
  for (size_t at = 0, index = 0; at < table.size; at += FIELDS_SIZE, index++) {
    const char *name = bytes_string(table, at);
    const char *key = name ? bytes_string(table, at += strlen(name) + 1) : NULL;
    if (!key || !bytes_has(table, at += strlen(key) + 1, FIELDS_SIZE))
      return error_set(error, "its GCC LTO symbol table ends inside symbol %zu", index);
    if (table.data[at] > KIND_COMMON)
      return error_set(error, "GCC LTO symbol %zu is of an unknown kind", index);
    Global global = global_from(table.data + at, type_of(types, index));
    // For PE, GCC marks what may be repeated only by its COMDAT key.
    if (*key && object->format == FORMAT_COFF && global.definition == SYMBOL_DEFINED)
      global.binding = BINDING_WEAK;
    ir_name_global(object, name, &global);
    VEC_PUSH(loader_arena(object->loader), globals, global);
  }
  return true;
}

static bool sections_fit(const Object *object, const IrSections *sections) {
  uint64_t total = 0;
  VEC_EACH (section, sections)
    total += section->bytes.size;
  return total <= object->bytes.size;
}

static bool read_globals(Object *object, Globals *globals, Error *error) {
  const IrSections *sections = &((const GccIr *)object->reader_state)->sections;
  if (!sections_fit(object, sections))
    return error_set(error, "its sections overlap");
  bool found = false;
  for (size_t i = 0; i < sections->count; i++) {
    if (!section_is(&sections->items[i], ".symtab"))
      continue;
    found = true;
    const bool typed =
        i + 1 < sections->count && section_is(&sections->items[i + 1], ".ext_symtab");
    if (!read_table(object, sections->items[i].bytes,
                    typed ? sections->items[i + 1].bytes : (Bytes){0}, globals, error))
      return false;
  }
  return found || error_set(error, "it is a GCC LTO object without a symbol table");
}

// The layout of declarations changes with each release, but not their table of identifiers, in
// which each follows its length. C and C++ need an attribute for a constructor or a section; other
// languages do not.
static bool declares_nothing_that_registers(Bytes packed, size_t *budget) {
  static const char *const attributes[] = {"\013constructor", "\017__constructor__", "\007section",
                                           "\013__section__"};
  const size_t capacity = packed.size < *budget / 64 ? 64 * packed.size : *budget;
  uint8_t *buffer = malloc(capacity + 1);
  if (!buffer)
    out_of_memory();
  const Bytes text = {buffer, unpack(packed, buffer, capacity)};
  *budget -= text.size;
  bool inert = bytes_contain(text, "GNU C");
  for (size_t i = 0; i < COUNT_OF(attributes) && inert; i++)
    inert = !bytes_contain(text, attributes[i]);
  free(buffer);
  return inert;
}

// Each function has a section, so those that the compiler makes to construct statics show by name.
static bool is_sign_of_registering(const IrSection *section) {
  static const char *const made[] = {"_GLOBAL__sub_I", "_GLOBAL__I", "_sub_I_", NULL};
  return str_starts_with_any(section->name + strlen(GCC_IR_PREFIX), made) ||
         section_is(section, ".asm");
}

static Prospect judge(const IrSections *sections) {
  VEC_EACH (section, sections)
    if (is_sign_of_registering(section))
      return PROSPECT_MAY_REGISTER;
  size_t budget = LARGEST_DECLARATIONS;
  VEC_EACH (section, sections)
    if (section_is(section, ".decls") && !declares_nothing_that_registers(section->bytes, &budget))
      return PROSPECT_MAY_REGISTER;
  return budget < LARGEST_DECLARATIONS ? PROSPECT_INERT : PROSPECT_MAY_REGISTER;
}

static bool may_register(Object *object) {
  GccIr *ir = object->reader_state;
  if (ir->prospect == PROSPECT_OPEN)
    ir->prospect = judge(&ir->sections);
  return ir->prospect == PROSPECT_MAY_REGISTER;
}

static const ObjectReader reader = {.read_globals = read_globals, .may_register = may_register};

void gcc_ir_adopt(Object *object, const IrSections *sections) {
  GccIr *ir = ARENA_NEW(loader_arena(object->loader), GccIr);
  ir->sections = *sections;
  // The version is in the byte order of the machine that compiled, and below 256.
  VEC_EACH (section, sections)
    if (section_is(section, ".lto") && section->bytes.size >= 2)
      ir->origin.version = section->bytes.data[0] | section->bytes.data[1];
  object->lto = LTO_GCC_SLIM;
  object->reader = &reader;
  object->reader_state = ir;
}
