// Opens a 64-bit Mach-O file and joins the reader's parts to the neutral model.
#include "object/macho/file.h"

enum {
  HEADER_SIZE = 32,
  MH_OBJECT = 1,
  MH_EXECUTE = 2,
  MH_DYLIB = 6,
  MH_BUNDLE = 8,
  MH_DYLIB_STUB = 9
};

// NULL on failure.
static const References *references_of(MachoFile *file, uint32_t section, Error *error) {
  const MachoSection *home = &file->sections.items[section];
  if (!home->decoded && !(macho_is_image(file) ? macho_decode_fixups(file, error)
                                               : macho_decode_relocations(file, section, error)))
    return NULL;
  return &home->references;
}

static int compare_offset(const void *offset, const void *reference) {
  return ORDER_OF(*(const uint64_t *)offset, ((const Reference *)reference)->offset);
}

static Pointee pointee_of(const MachoFile *file, const Reference *reference) {
  Pointee pointee = {{NO_INDEX, 0}, reference->symbol};
  if (reference->symbol == NO_INDEX) {
    macho_place_of(file, (uint64_t)reference->addend, &pointee.place);
  } else {
    const Symbol *symbol = &file->contents->symbols.items[reference->symbol];
    if (symbol->place.section == NO_INDEX)
      return pointee;
    const uint64_t offset = symbol->place.offset + (uint64_t)reference->addend;
    if (offset < file->sections.items[symbol->place.section].section.size)
      pointee.place = (Place){symbol->place.section, offset};
    if (reference->addend == 0 && symbol->type != TYPE_SECTION)
      return pointee;
  }
  pointee.symbol =
      pointee.place.section == NO_INDEX ? NO_INDEX : macho_symbol_starting_at(file, pointee.place);
  return pointee;
}

// A program that is not position-independent has no fixup for a pointer into itself.
static Pointee unrelocated_pointee(const MachoFile *file, Place pointer) {
  const Bytes bytes = file->sections.items[pointer.section].section.bytes;
  Reference reference = {.symbol = NO_INDEX};
  if (file->object->kind == OBJECT_PROGRAM && bytes_has(bytes, pointer.offset, POINTER_SIZE))
    reference.addend = (int64_t)le64(bytes.data + pointer.offset);
  return reference.addend ? pointee_of(file, &reference) : (Pointee){{NO_INDEX, 0}, NO_INDEX};
}

bool macho_follow(MachoFile *file, Place pointer, Pointee *pointee, Error *error) {
  const References *references = references_of(file, pointer.section, error);
  if (!references)
    return false;
  const Reference *found = references->count == 0
                               ? NULL
                               : bsearch(&pointer.offset, references->items, references->count,
                                         sizeof(Reference), compare_offset);
  *pointee = found ? pointee_of(file, found) : unrelocated_pointee(file, pointer);
  return true;
}

static bool read_globals(Object *object, Globals *globals, Error *error) {
  MachoFile *file = object->reader_state;
  return macho_is_image(file) ? macho_read_image_globals(file, globals, error)
                              : macho_read_object_globals(file, globals, error);
}

uint64_t macho_section_address(const Object *object, uint32_t section) {
  const MachoFile *file = object->reader_state;
  return section < file->sections.count ? file->sections.items[section].section.address : 0;
}

// An image's fixups are read here and not later, because they can add symbols.
static bool read_contents(Object *object, Contents *contents, Error *error) {
  MachoFile *file = object->reader_state;
  file->contents = ARENA_NEW(file->arena, Contents);
  VEC_EACH (each, &file->sections) {
    VEC_PUSH(file->arena, &file->contents->sections, each->section);
    if (!macho_is_image(file))
      VEC_LAST(&file->contents->sections).address = 0;
  }
  if (macho_is_image(file)
          ? !macho_read_image_symbols(file, error) || !macho_decode_fixups(file, error)
          : !macho_read_object_symbols(file, error))
    return false;
  macho_measure_symbols(file);
  if (!macho_read_initializers(file, error))
    return false;
  *contents = *file->contents;
  return true;
}

static bool read_references(Object *object, uint32_t section, References *references,
                            Error *error) {
  const References *found = references_of(object->reader_state, section, error);
  if (found)
    *references = *found;
  return found != NULL;
}

static const ObjectReader READER = {.read_globals = read_globals,
                                    .read_contents = read_contents,
                                    .read_references = read_references,
                                    .may_register = macho_may_register,
                                    .find_function = macho_find_function};

static bool recognizes(Bytes bytes) {
  static const char *const MAGICS[] = {"\xcf\xfa\xed\xfe", "\xce\xfa\xed\xfe", "\xfe\xed\xfa\xcf",
                                       "\xfe\xed\xfa\xce"};
  for (size_t i = 0; i < COUNT_OF(MAGICS); i++)
    if (bytes_start_with(bytes, MAGICS[i]))
      return true;
  return false;
}

static bool read_kind(Object *object, uint32_t type, Error *error) {
  if (type == MH_OBJECT)
    object->kind = OBJECT_RELOCATABLE;
  else if (type == MH_EXECUTE)
    object->kind = OBJECT_PROGRAM;
  else if (type == MH_DYLIB || type == MH_BUNDLE || type == MH_DYLIB_STUB)
    object->kind = OBJECT_SHARED;
  else
    return error_set(error, "Mach-O file type %u is no object, library or program", type);
  return true;
}

static bool open_macho(Object *object, Error *error) {
  const Bytes bytes = object->bytes;
  if (!bytes_start_with(bytes, "\xcf\xfa\xed\xfe"))
    return error_set(error, "32-bit and big-endian Mach-O files are not supported");
  if (bytes.size < HEADER_SIZE)
    return error_set(error, "the file ends inside its Mach-O header");
  MachoFile *file = ARENA_NEW(loader_arena(object->loader), MachoFile);
  *file = (MachoFile){.object = object,
                      .arena = loader_arena(object->loader),
                      .names = name_budget(bytes.size),
                      .flags = le32(bytes.data + 24)};
  object->format = FORMAT_MACHO;
  object->format_machine = le32(bytes.data + 4);
  object->machine = macho_machine(object->format_machine);
  object->order = ORDER_LITTLE;
  object->pointer_size = POINTER_SIZE;
  object->underscored = true;
  object->dynamic.symbolic = file->flags & MH_TWOLEVEL;
  object->reader = &READER;
  object->reader_state = file;
  if (object->machine == MACHINE_OTHER)
    return error_set(error, "Mach-O processor type 0x%x is not supported", object->format_machine);
  return read_kind(object, le32(bytes.data + 12), error) && macho_read_load_commands(file, error);
}

const FileFormat macho_format = {.recognizes = recognizes, .open = open_macho};

static bool has_flag(const Object *object, uint32_t flag) {
  return object->reader == &READER && ((const MachoFile *)object->reader_state)->flags & flag;
}

bool macho_splits_at_symbols(const Object *object) {
  return has_flag(object, MH_SUBSECTIONS_VIA_SYMBOLS);
}

bool macho_is_strippable_library(const Object *object) {
  return has_flag(object, MH_DEAD_STRIPPABLE_DYLIB);
}
