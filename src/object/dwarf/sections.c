// Finding and unpacking the debug sections.
#include "object/dwarf/dwarf.h"

#include "object/elf/constants.h"
#include "object/macho/macho.h"
#include "object/unpack.h"

enum {
  SECTION_SHIFT = 40,
  LARGEST_BUDGET = 64 << 20,
  LARGEST_RATIO = 200,
  LARGEST_UNPACKED = 256 << 20
};

// Mach-O cuts a section's name at 16 characters.
static const char *const names[DEBUG_KIND_COUNT][3] = {
    [DEBUG_INFO] = {"info"},         [DEBUG_ABBREV] = {"abbrev"},
    [DEBUG_LINE] = {"line"},         [DEBUG_STR] = {"str"},
    [DEBUG_LINE_STR] = {"line_str"}, [DEBUG_STR_OFFSETS] = {"str_offsets", "str_offs"},
    [DEBUG_ADDR] = {"addr"},         [DEBUG_RANGES] = {"ranges"},
    [DEBUG_RNGLISTS] = {"rnglists"}};

// ELF's compression header has a type, the size and an alignment.
static Bytes unpack_section(const Dwarf *dwarf, Bytes bytes) {
  const size_t word = dwarf->object->pointer_size;
  Bytes packed;
  if (bytes.size < 3 * word || !bytes_slice(bytes, 3 * word, bytes.size - 3 * word, &packed))
    return (Bytes){0};
  const ByteOrder order = dwarf->object->order;
  const uint64_t size =
      word == 8 ? load_u64(bytes.data + 8, order) : load_u32(bytes.data + 4, order);
  if (size > LARGEST_UNPACKED || size / LARGEST_RATIO > bytes.size)
    return (Bytes){0};
  uint8_t *buffer = arena_alloc(dwarf->arena, (size_t)size, 1);
  return (Bytes){buffer, unpack(packed, buffer, (size_t)size)};
}

// Sections of the same name in groups hold type units, which describe no code.
static void take_section(Dwarf *dwarf, const Section *section, uint32_t index) {
  const bool elf = dwarf->object->format == FORMAT_ELF;
  const bool macho = dwarf->object->format == FORMAT_MACHO;
  const char *name = str_after(section->name, macho ? "__DWARF,__debug_" : ".debug_");
  for (size_t kind = 0; name && kind < DEBUG_KIND_COUNT; kind++)
    if (section->group == NO_INDEX && str_is_any(name, names[kind]))
      dwarf->sections[kind] =
          (DebugSection){section->bytes, index, elf && section->format_flags & SHF_COMPRESSED};
}

bool dwarf_find_sections(Dwarf *dwarf) {
  Object *object = dwarf->object;
  const Contents *contents = object_contents(object);
  for (uint32_t i = 0; i < contents->sections.count; i++)
    if (contents->sections.items[i].kind == SECTION_OTHER)
      take_section(dwarf, &contents->sections.items[i], i);
  for (size_t kind = 0; kind < DEBUG_KIND_COUNT; kind++)
    if (dwarf->sections[kind].packed)
      dwarf->sections[kind].bytes = unpack_section(dwarf, dwarf->sections[kind].bytes);
  dwarf->relocated = object->format != FORMAT_MACHO && object->kind == OBJECT_RELOCATABLE;
  const uint64_t budget = 8 * (uint64_t)object->bytes.size + (1 << 20);
  dwarf->budget = budget < LARGEST_BUDGET ? budget : LARGEST_BUDGET;
  return dwarf->sections[DEBUG_LINE].bytes.size != 0;
}

uint64_t dwarf_address_of(Object *object, Place place) {
  const Section *section = &object_contents(object)->sections.items[place.section];
  if (section->kind == SECTION_OTHER)
    return place.offset;
  if (object->format == FORMAT_MACHO)
    return macho_section_address(object, place.section) + place.offset;
  if (object->kind != OBJECT_RELOCATABLE)
    return section->address + place.offset;
  return ((uint64_t)place.section << SECTION_SHIFT) + place.offset;
}
