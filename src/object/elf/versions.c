// The versions of an image's dynamic symbols. Each symbol has a 16-bit number, which one of two
// linked lists names: the versions that the image defines, or those that it needs of each library.
#include "object/elf/elf.h"

enum {
  VERSION_HIDDEN = 0x8000,
  FIRST_NAMED_VERSION = 2, // 0 is local, and 1 is global with no version
  DEFINITION_SIZE = 20,
  NEED_SIZE = 16,
  NEED_IS_WEAK = 2
};

typedef struct VersionNames {
  const Elf *elf;
  VEC(Name) by_number;
  NameBudget budget;
  size_t entries;
  Name latest;
} VersionNames;

static bool add_version(VersionNames *versions, uint16_t number, uint32_t name) {
  const Elf *elf = versions->elf;
  const char *text = bytes_string(elf->image->dynamic_symbols.strings, name);
  Error ignored;
  if (!text || ++versions->entries > VERSION_HIDDEN ||
      !name_budget_spend(&versions->budget, strlen(text), &ignored))
    return false;
  number &= VERSION_HIDDEN - 1;
  while (versions->by_number.count <= number)
    VEC_PUSH(elf->arena, &versions->by_number, NO_NAME);
  versions->latest = names_intern_str(loader_names(elf->object->loader), text);
  versions->by_number.items[number] = versions->latest;
  return true;
}

static bool read_definitions(VersionNames *versions, ElfRegion region) {
  const ByteOrder order = versions->elf->order;
  const Bytes table = elf_bytes_from(versions->elf, region.address);
  uint64_t next = 1;
  for (uint64_t at = 0, i = 0; i < region.size && next; i++, at += next) {
    if (!bytes_has(table, at, DEFINITION_SIZE))
      return false;
    const uint64_t name_at = at + load_u32(table.data + at + 12, order);
    if (!bytes_has(table, name_at, 4) ||
        !add_version(versions, load_u16(table.data + at + 4, order),
                     load_u32(table.data + name_at, order)))
      return false;
    VEC_PUSH(versions->elf->arena, &versions->elf->object->dynamic.versions, versions->latest);
    next = load_u32(table.data + at + 16, order);
  }
  return true;
}

static bool read_needs_of_library(VersionNames *versions, Bytes table, uint64_t start) {
  const Elf *elf = versions->elf;
  const ByteOrder order = elf->order;
  const size_t count = load_u16(table.data + start + 2, order);
  const char *soname =
      bytes_string(elf->image->dynamic_symbols.strings, load_u32(table.data + start + 4, order));
  uint64_t at = start + load_u32(table.data + start + 8, order);
  uint64_t next = 1;
  for (size_t i = 0; i < count && next; i++, at += next) {
    if (!bytes_has(table, at, NEED_SIZE) ||
        !add_version(versions, load_u16(table.data + at + 6, order),
                     load_u32(table.data + at + 8, order)))
      return false;
    if (soname && !(load_u16(table.data + at + 4, order) & NEED_IS_WEAK))
      VEC_PUSH(elf->arena, &elf->object->dynamic.version_needs,
               (VersionNeed){soname, versions->latest});
    next = load_u32(table.data + at + 12, order);
  }
  return true;
}

static bool read_needs(VersionNames *versions, ElfRegion region) {
  const ByteOrder order = versions->elf->order;
  const Bytes table = elf_bytes_from(versions->elf, region.address);
  uint64_t next = 1;
  for (uint64_t at = 0, i = 0; i < region.size && next; i++, at += next) {
    if (!bytes_has(table, at, NEED_SIZE) || !read_needs_of_library(versions, table, at))
      return false;
    next = load_u32(table.data + at + 12, order);
  }
  return true;
}

bool elf_apply_versions(const Elf *elf, Globals *globals, Error *error) {
  const ElfImage *image = elf->image;
  if (!image->versions.address)
    return true;
  const Bytes numbers = elf_bytes_from(elf, image->versions.address);
  VersionNames versions = {.elf = elf, .budget = name_budget(0)};
  if (numbers.size / 2 < image->dynamic_symbols.count ||
      !read_definitions(&versions, image->defined_versions) ||
      !read_needs(&versions, image->needed_versions))
    return error_set(error, "its tables of symbol versions are damaged");
  VEC_EACH (global, globals) {
    const uint16_t field = load_u16(numbers.data + 2 * (size_t)global->symbol, elf->order);
    const unsigned number = field & (VERSION_HIDDEN - 1);
    if (number < FIRST_NAMED_VERSION)
      continue;
    if (number >= versions.by_number.count || versions.by_number.items[number] == NO_NAME)
      return error_set(error, "symbol %u has version %u, which is missing", global->symbol, number);
    global->version = versions.by_number.items[number];
    global->version_hidden = (field & VERSION_HIDDEN) != 0;
  }
  return true;
}
