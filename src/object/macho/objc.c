// Objective-C registers without any symbol being referenced. The runtime walks lists that the
// compiler leaves in each object: it calls +load on the classes of __objc_nlclslist, and attaches
// the categories of __objc_catlist to their classes, calling their +load too.
#include "object/macho/file.h"

// Offsets in the runtime's 64-bit structures.
enum {
  CLASS_METACLASS = 0,
  CLASS_DATA = 32,
  CLASS_DATA_FLAGS = 7, // Swift keeps flags in the low bits of that pointer
  DATA_NAME = 24,
  DATA_METHODS = 32,
  CATEGORY_NAME = 0,
  CATEGORY_CLASS = 8,
  CATEGORY_INSTANCE_METHODS = 16,
  CATEGORY_CLASS_METHODS = 24,
  LIST_HEADER_SIZE = 8,
  METHOD_SIZE = 24,
  METHOD_CODE = 16,
  RELATIVE_METHOD_SIZE = 12,
  RELATIVE_METHOD_CODE = 8,
  LONGEST_NAME = 4096
};

#define LIST_IS_RELATIVE 0x80000000U

// The first failure sticks, and every step after it leads nowhere.
typedef struct Walk {
  MachoFile *file;
  Error *error;
  bool failed;
  uint64_t methods_left; // lists may be shared, and must not be walked again and again
} Walk;

static const Pointee NOWHERE = {{NO_INDEX, 0}, NO_INDEX};

static Pointee field(Walk *walk, Pointee structure, uint64_t offset) {
  Pointee pointee = NOWHERE;
  const Place pointer = {structure.place.section, structure.place.offset + offset};
  if (!walk->failed && pointer.section != NO_INDEX)
    walk->failed = !macho_follow(walk->file, pointer, &pointee, walk->error);
  return walk->failed ? NOWHERE : pointee;
}

static Bytes bytes_at(const Walk *walk, Place place) {
  Bytes rest = {0};
  if (place.section != NO_INDEX) {
    const Bytes bytes = walk->file->sections.items[place.section].section.bytes;
    bytes_slice(bytes, place.offset, bytes.size - place.offset, &rest);
  }
  return rest;
}

static const char *text_at(const Walk *walk, Pointee text) {
  Bytes bytes = bytes_at(walk, text.place);
  bytes.size = bytes.size < LONGEST_NAME ? bytes.size : LONGEST_NAME;
  const char *found = bytes_string(bytes, 0);
  return found ? found : "";
}

// A 32-bit distance from the field itself, as linkers write method lists for recent systems.
static Pointee relative_field(const Walk *walk, Place place, uint64_t offset) {
  const Section *section = &walk->file->sections.items[place.section].section;
  const uint64_t at = place.offset + offset;
  const uint64_t address = section->address + at + sign_extend(le32(section->bytes.data + at), 32);
  Pointee pointee = NOWHERE;
  if (macho_place_of(walk->file, address, &pointee.place))
    pointee.symbol = macho_symbol_starting_at(walk->file, pointee.place);
  return pointee;
}

static void add_method(const Walk *walk, Category *category, const char *selector, Place code) {
  if (category->selectors.count == 0)
    category->first_method = code;
  VEC_PUSH(walk->file->arena, &category->selectors, selector);
}

// Returns the code of +load, and adds the other methods to `category`.
static Pointee read_methods(Walk *walk, Pointee list, Category *category) {
  const Bytes bytes = bytes_at(walk, list.place);
  if (bytes.size < LIST_HEADER_SIZE)
    return NOWHERE;
  const bool relative = le32(bytes.data) & LIST_IS_RELATIVE;
  const uint64_t size = relative ? RELATIVE_METHOD_SIZE : METHOD_SIZE;
  const uint64_t count = le32(bytes.data + 4);
  if (!bytes_has(bytes, LIST_HEADER_SIZE, count * size) || count > walk->methods_left) {
    walk->failed = !error_set(walk->error, "an Objective-C method list has an impossible length");
    return NOWHERE;
  }
  walk->methods_left -= count;
  Pointee load = NOWHERE;
  for (uint64_t at = LIST_HEADER_SIZE; at < LIST_HEADER_SIZE + count * size; at += size) {
    const Pointee name =
        relative ? field(walk, relative_field(walk, list.place, at), 0) : field(walk, list, at);
    const Pointee code = relative ? relative_field(walk, list.place, at + RELATIVE_METHOD_CODE)
                                  : field(walk, list, at + METHOD_CODE);
    if (str_equal(text_at(walk, name), "load"))
      load = code;
    else
      add_method(walk, category, text_at(walk, name), code.place);
  }
  return load;
}

static void add_load_method(Walk *walk, Place entry, Pointee code) {
  if (code.place.section != NO_INDEX)
    VEC_PUSH(walk->file->arena, &walk->file->contents->initializers,
             (Initializer){entry, code.place, code.symbol, DEFAULT_PRIORITY, STAGE_LOAD});
}

static Pointee class_data(Walk *walk, Pointee class) {
  Pointee data = field(walk, class, CLASS_DATA);
  data.place.offset &= ~(uint64_t)CLASS_DATA_FLAGS;
  return data;
}

static void read_class(Walk *walk, Place entry, Pointee class) {
  const Pointee data = class_data(walk, field(walk, class, CLASS_METACLASS));
  Category others = {0};
  add_load_method(walk, entry, read_methods(walk, field(walk, data, DATA_METHODS), &others));
}

static const char *class_name(Walk *walk, Pointee class) {
  if (class.place.section != NO_INDEX || class.symbol == NO_INDEX)
    return text_at(walk, field(walk, class_data(walk, class), DATA_NAME));
  const char *symbol = walk->file->contents->symbols.items[class.symbol].name;
  const char *name = str_after(symbol, "_OBJC_CLASS_$_");
  return name ? name : symbol;
}

static void read_category(Walk *walk, Place entry, Pointee record) {
  const Pointee class = field(walk, record, CATEGORY_CLASS);
  Category category = {.entry = entry,
                       .record = record.place,
                       .first_method = NOWHERE.place,
                       .name = text_at(walk, field(walk, record, CATEGORY_NAME)),
                       .class_name = class_name(walk, class),
                       .class_symbol = class.symbol};
  read_methods(walk, field(walk, record, CATEGORY_INSTANCE_METHODS), &category);
  add_load_method(walk, entry,
                  read_methods(walk, field(walk, record, CATEGORY_CLASS_METHODS), &category));
  VEC_PUSH(walk->file->arena, &walk->file->contents->categories, category);
}

static void read_lists(Walk *walk, const char *name, void (*read)(Walk *, Place, Pointee)) {
  for (uint32_t i = 0; i < walk->file->sections.count; i++) {
    const Section *section = &walk->file->sections.items[i].section;
    if (!str_equal(macho_section_name(section), name))
      continue;
    for (uint64_t at = 0; at + POINTER_SIZE <= section->bytes.size; at += POINTER_SIZE) {
      const Pointee item = field(walk, (Pointee){{i, at}, NO_INDEX}, 0);
      if (item.place.section != NO_INDEX)
        read(walk, (Place){i, at}, item);
    }
  }
}

bool macho_read_objc(MachoFile *file, Error *error) {
  Walk walk = {file, error, false, file->object->bytes.size / RELATIVE_METHOD_SIZE};
  read_lists(&walk, "__objc_nlclslist", read_class);
  read_lists(&walk, "__objc_catlist", read_category);
  return !walk.failed;
}
