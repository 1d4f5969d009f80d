// The members of import libraries, which are stubs: they define `__imp_f`, the slot that Windows
// fills when it loads the DLL, and for a function also `f`, which jumps through that slot.
//
// A short member is a 20-byte header and two names. It is read directly, since libbfd invents a
// whole object around it that no longer names the DLL. A long member, as GNU tools write them, is
// an object that holds a piece of the import table. It refers to a head member, and that to a tail
// member, which alone has the DLL's name.
#include "object/coff/reader.h"
#include "object/loader.h"

enum {
  SHORT_HEADER_SIZE = 20,
  IMPORT_CODE = 0,
  IMPORT_DATA = 1,
  LONGEST_THUNK = 16
};

static bool read_short_globals(Object *object, Globals *globals, Error *error) {
  (void)error;
  Arena *arena = loader_arena(object->loader);
  Names *names = loader_names(object->loader);
  const char *name = (const char *)object->bytes.data + SHORT_HEADER_SIZE;
  const unsigned type = object->bytes.data[18] & 3U;
  Global global = {.name =
                       names_intern_str(names, str_format(arena, COFF_IMPORT_PREFIX "%s", name)),
                   .symbol = NO_INDEX,
                   .definition = SYMBOL_DEFINED,
                   .binding = BINDING_STRONG,
                   .type = TYPE_DATA};
  VEC_PUSH(arena, globals, global);
  if (type != IMPORT_DATA) {
    global.name = names_intern_str(names, name);
    global.type = type == IMPORT_CODE ? TYPE_FUNCTION : TYPE_DATA;
    VEC_PUSH(arena, globals, global);
  }
  return true;
}

static bool never_registers(Object *object) {
  (void)object;
  return false;
}

static const ObjectReader short_reader = {.read_globals = read_short_globals,
                                          .may_register = never_registers};

static const ObjectReader long_reader = {.read_globals = coff_read_externals,
                                         .may_register = never_registers};

bool coff_open_short_import(Object *object, Error *error) {
  const char *symbol = bytes_string(object->bytes, SHORT_HEADER_SIZE);
  const char *dll =
      symbol ? bytes_string(object->bytes, SHORT_HEADER_SIZE + strlen(symbol) + 1) : NULL;
  if (!dll)
    return error_set(error, "the import member ends before the name of its DLL");
  coff_set_machine(object, coff_u16(object->bytes.data + 6));
  object->kind = OBJECT_STUB;
  object->reader = &short_reader;
  object->dynamic.soname = dll;
  return true;
}

// The digit of .idata$N, or 0 for any other section.
static uint8_t import_part(const CoffSection *section) {
  return memcmp(section->name_field, ".idata$", 7) == 0 ? section->name_field[7] : 0;
}

static bool may_be_in_stub(const CoffSection *section) {
  return section->size == 0 || memcmp(section->name_field, ".debug$", 7) == 0 ||
         (memcmp(section->name_field, ".text", 6) == 0 && section->size <= LONGEST_THUNK);
}

void coff_detect_long_import(Object *object, const CoffHeader *header) {
  const char *dll = NULL;
  bool imports = false;
  bool descriptor = false;
  for (uint32_t i = 0; i < header->section_count; i++) {
    const CoffSection section = coff_section(header, i);
    const uint8_t part = import_part(&section);
    if (!part && !may_be_in_stub(&section))
      return;
    imports |= part != 0;
    descriptor |= part == '2';
    // Microsoft's tools put the name beside the descriptor instead of in a tail member.
    if (part == (descriptor ? '6' : '7') && !section.relocations.size)
      dll = bytes_string(section.bytes, 0);
  }
  if (!imports)
    return;
  object->kind = OBJECT_STUB;
  object->reader = &long_reader;
  object->dynamic.soname = dll && *dll ? dll : NULL;
}
