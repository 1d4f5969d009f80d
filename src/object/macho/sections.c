// A section is named by its segment and itself, as in "__DATA,__const". Its flags hold a type in
// the low byte and attributes above; what they leave unsaid follows from the conventional names.
#include "object/macho/file.h"

enum {
  NAME_SIZE = 16,
  SECTION_TYPE = 0xff,
  MOST_SECTIONS = 255 // a symbol names its section in one byte
};

#define S_ATTR_INSTRUCTIONS 0x80000400U // "pure" or "some"
#define S_ATTR_NO_DEAD_STRIP 0x10000000U
#define S_ATTR_LIVE_SUPPORT 0x08000000U
#define S_ATTR_DEBUG 0x02000000U

static const char *const UNWIND_NAMES[] = {"__eh_frame", "__compact_unwind", "__unwind_info",
                                           "__gcc_except_tab", NULL};
static const char *const TOOL_SEGMENTS[] = {"__DWARF,", "__LD,", "__LLVM,", "__LLVM_COV,", NULL};
static const char *const CONSTANT_SEGMENTS[] = {"__TEXT,", "__DATA_CONST,", "__AUTH_CONST,", NULL};
static const char *const WRITABLE_OBJC_NAMES[] = {"__objc_data", "__objc_ivar", NULL};
static const char *const CONSTANT_NAMES[] = {"__const", "__const_coal", "__cfstring", NULL};
static const char *const PLAIN_NAMES[] = {"__data",        "__const",      "__bss",
                                          "__common",      "__cfstring",   "__ustring",
                                          "__datacoal_nt", "__const_coal", NULL};
static const char *const LOAD_LISTS[] = {"__objc_classlist", "__objc_nlclslist", "__objc_catlist",
                                         "__objc_nlcatlist", NULL};

const char *macho_section_name(const Section *section) {
  return strchr(section->name, ',') + 1;
}

// Objective-C metadata is filled in by the runtime, but no code of the program writes to it.
static bool is_constant(const Section *section) {
  const char *name = macho_section_name(section);
  return str_starts_with_any(section->name, CONSTANT_SEGMENTS) ||
         str_is_any(name, CONSTANT_NAMES) ||
         (str_starts_with(name, "__objc_") && !str_is_any(name, WRITABLE_OBJC_NAMES));
}

static SectionKind kind_of(const Section *section) {
  if (str_is_any(macho_section_name(section), UNWIND_NAMES))
    return SECTION_UNWIND;
  if (section->format_flags & S_ATTR_DEBUG || str_starts_with_any(section->name, TOOL_SEGMENTS))
    return SECTION_OTHER;
  if (section->format_flags & S_ATTR_INSTRUCTIONS)
    return SECTION_CODE;
  switch (section->format_type) {
  case S_SYMBOL_STUBS:
    return SECTION_CODE;
  case S_NON_LAZY_SYMBOL_POINTERS:
  case S_LAZY_SYMBOL_POINTERS:
  case S_THREAD_LOCAL_VARIABLE_POINTERS:
    return SECTION_SLOTS;
  case S_MOD_INIT_FUNC_POINTERS:
  case S_MOD_TERM_FUNC_POINTERS:
    return SECTION_CONSTANT;
  default:
    return is_constant(section) ? SECTION_CONSTANT : SECTION_DATA;
  }
}

// The linkers take a section for initializers by its name too, whatever its type.
static Stage stage_of(const Section *section) {
  if (section->format_type == S_MOD_INIT_FUNC_POINTERS ||
      section->format_type == S_INIT_FUNC_OFFSETS ||
      str_equal(section->name, "__DATA,__mod_init_func"))
    return STAGE_INIT;
  return str_is_any(macho_section_name(section), LOAD_LISTS) ? STAGE_LOAD : STAGE_NONE;
}

static bool is_zero_filled(uint32_t type) {
  return type == S_ZEROFILL || type == S_GB_ZEROFILL || type == S_THREAD_LOCAL_ZEROFILL;
}

// The two names fill their fields without a NUL when they are 16 bytes long.
static const char *full_name(Arena *arena, const uint8_t *header) {
  const size_t length = strnlen((const char *)header, NAME_SIZE);
  const size_t segment_length = strnlen((const char *)header + NAME_SIZE, NAME_SIZE);
  char *name = arena_alloc(arena, segment_length + length + 2, 1);
  memcpy(name, header + NAME_SIZE, segment_length);
  name[segment_length] = ',';
  memcpy(name + segment_length + 1, header, length);
  return name;
}

static Section describe(Arena *arena, const uint8_t *header) {
  const uint32_t flags = le32(header + 64);
  const uint32_t type = flags & SECTION_TYPE;
  Section section = {.name = full_name(arena, header),
                     .address = le64(header + 32),
                     .size = le64(header + 40),
                     .format_flags = flags,
                     .format_type = type,
                     .group = NO_INDEX,
                     .parent = NO_INDEX};
  section.kind = kind_of(&section);
  section.stage = stage_of(&section);
  section.retained = flags & S_ATTR_NO_DEAD_STRIP || type == S_MOD_TERM_FUNC_POINTERS;
  section.thread_local = type >= S_THREAD_LOCAL_REGULAR && type <= S_THREAD_LOCAL_VARIABLES;
  return section;
}

bool macho_add_section(MachoFile *file, const uint8_t *header, Error *error) {
  if (file->sections.count == MOST_SECTIONS)
    return error_set(error, "more than %d sections", MOST_SECTIONS);
  const Bytes bytes = file->object->bytes;
  MachoSection added = {.section = describe(file->arena, header)};
  Section *section = &added.section;
  if (section->size > UINT64_MAX - section->address)
    return error_set(error, "section %s runs past the end of the address space", section->name);
  if (section->size > 0 && !is_zero_filled(section->format_type) &&
      !bytes_slice(bytes, le32(header + 48), section->size, &section->bytes))
    return error_set(error, "section %s runs past the end of the file", section->name);
  const uint64_t size = (uint64_t)le32(header + 60) * RELOCATION_SIZE;
  if (size > 0 && !bytes_slice(bytes, le32(header + 56), size, &added.relocations))
    return error_set(error, "the relocations of %s run past the end of the file", section->name);
  VEC_PUSH(file->arena, &file->sections, added);
  return true;
}

bool macho_place_of(const MachoFile *file, uint64_t address, Place *place) {
  for (uint32_t i = 0; i < file->sections.count; i++) {
    const Section *section = &file->sections.items[i].section;
    if (address - section->address < section->size) {
      *place = (Place){i, address - section->address};
      return true;
    }
  }
  return false;
}

bool macho_section_could_be_table(const Section *section) {
  const char *name = macho_section_name(section);
  return (section->kind == SECTION_DATA || section->kind == SECTION_CONSTANT) &&
         section->format_type == S_REGULAR && !str_is_any(name, PLAIN_NAMES) &&
         !str_starts_with(name, "__objc_") && !str_starts_with(name, "__swift") &&
         !str_ends_with(name, "_swiftt");
}

bool macho_may_register(Object *object) {
  const MachoFile *file = object->reader_state;
  VEC_EACH (each, &file->sections)
    if (each->section.size > 0 &&
        (each->section.stage || macho_section_could_be_table(&each->section)))
      return true;
  return file->routine != 0;
}

// In bitcode, the name of the list is in the string table as plain text.
static bool names_category_list(Bytes bytes) {
  for (size_t at = 0; at < bytes.size; at++)
    if (bytes.data[at] == 'O' &&
        bytes_start_with((Bytes){bytes.data + at, bytes.size - at}, "OBJC_LABEL_CATEGORY_$"))
      return true;
  return false;
}

bool macho_has_runtime_metadata(const Object *object) {
  if (object->lto == LTO_BITCODE)
    return names_category_list(object->bytes);
  const MachoFile *file = object->reader_state;
  VEC_EACH (each, &file->sections)
    if (str_equal(each->section.name, "__DATA,__objc_catlist") ||
        str_starts_with(each->section.name, "__TEXT,__swift"))
      return true;
  return false;
}

bool macho_section_follows_targets(const Section *section) {
  return section->format_flags & S_ATTR_LIVE_SUPPORT;
}
