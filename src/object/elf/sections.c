// Sections and their groups. Two in three sections of a C++ object only list a group's members or
// another section's relocations. Those are left out of its Contents, so indexes differ from ELF's.
#include "object/elf/elf.h"

// Whether `name` is `stem`, or `stem` and then a dot.
static bool has_stem(const char *name, const char *stem) {
  const char *rest = str_after(name, stem);
  return rest && (*rest == '\0' || *rest == '.');
}

static bool is_unwind_table(const char *name) {
  static const char *const prefixes[] = {".eh_frame",  ".gcc_except_table", ".ARM.exidx",
                                         ".ARM.extab", ".sframe",           NULL};
  return name[0] == '.' && name[1] != 'r' && name[1] != 'd' && name[1] != 'b' &&
         str_starts_with_any(name, prefixes);
}

bool elf_is_ordinary_section(const char *name) {
  static const char *const stems[] = {".rodata",
                                      ".data",
                                      ".bss",
                                      ".tdata",
                                      ".tbss",
                                      ".sdata",
                                      ".sbss",
                                      ".srodata",
                                      ".ldata",
                                      ".lbss",
                                      ".lrodata",
                                      ".data1",
                                      ".rodata1",
                                      ".note",
                                      ".got2",
                                      ".toc",
                                      ".opd",
                                      ".reginfo",
                                      ".MIPS",
                                      ".dtors",
                                      ".fini_array",
                                      ".gnu.linkonce",
                                      ".tm_clone_table",
                                      ".stapsdt",
                                      ".debug_gdb_scripts"};
  for (size_t i = 0; i < COUNT_OF(stems); i++)
    if (has_stem(name, stems[i]))
      return true;
  return is_unwind_table(name);
}

static bool is_linker_table(uint32_t type) {
  switch (type) {
  case SHT_STRTAB:
  case SHT_RELA:
  case SHT_HASH:
  case SHT_DYNAMIC:
  case SHT_REL:
  case SHT_DYNSYM:
  case SHT_RELR:
  case SHT_GNU_HASH:
  case SHT_GNU_VERDEF:
  case SHT_GNU_VERNEED:
  case SHT_GNU_VERSYM:
    return true;
  default:
    return false;
  }
}

static SectionKind kind_of(const Elf *elf, const ElfSection *section, const char *name) {
  if (!(section->flags & SHF_ALLOC) || is_linker_table(section->type))
    return SECTION_OTHER;
  if (section->flags & SHF_EXECINSTR)
    return SECTION_CODE;
  if (is_unwind_table(name))
    return SECTION_UNWIND;
  if (elf->image && (has_stem(name, ".got") || has_stem(name, ".plt")))
    return SECTION_SLOTS;
  if (!(section->flags & SHF_WRITE) || has_stem(name, ".data.rel.ro") ||
      has_stem(name, ".ldata.rel.ro") || has_stem(name, ".toc") || has_stem(name, ".got2"))
    return SECTION_CONSTANT;
  return SECTION_DATA;
}

// Linkers gather the tables by name. The type alone also counts: an output section of that type is
// an initializer table to some of them, which their models decide.
static Stage stage_of(const ElfSection *section, const char *name) {
  if ((section->flags & (SHF_ALLOC | SHF_EXECINSTR)) != SHF_ALLOC)
    return STAGE_NONE;
  if (section->type == SHT_PREINIT_ARRAY || has_stem(name, ".preinit_array"))
    return STAGE_PREINIT;
  if (has_stem(name, ".ctors"))
    return STAGE_LEGACY;
  return section->type == SHT_INIT_ARRAY || has_stem(name, ".init_array") ? STAGE_INIT : STAGE_NONE;
}

static bool read_section(const Elf *elf, uint32_t index, Contents *contents, Error *error) {
  Section *section = &contents->sections.items[elf->listed_as[index]];
  const ElfSection header = elf_section(elf, index);
  if (header.name && header.name >= elf->section_names.size)
    return error_set(error, "the name of section %u is out of range", index);
  const bool linked = header.flags & SHF_LINK_ORDER && header.link;
  if (linked && header.link >= elf->section_count)
    return error_set(error, "section %u is tied to section %u, which is missing", index,
                     header.link);
  const char *name = elf_section_name(elf, &header);
  *section = (Section){.name = name,
                       .size = header.size,
                       .address = header.address,
                       .format_flags = header.flags,
                       .format_type = header.type,
                       .group = NO_INDEX,
                       .parent = linked ? elf->listed_as[header.link] : NO_INDEX,
                       .kind = kind_of(elf, &header, name),
                       .stage = stage_of(&header, name),
                       .retained = (header.flags & SHF_GNU_RETAIN) != 0,
                       .thread_local = (header.flags & SHF_TLS) != 0};
  contents->has_undotted_section |=
      (section->kind == SECTION_DATA || section->kind == SECTION_CONSTANT) && name[0] != '.';
  if (header.type != SHT_NOBITS &&
      bytes_slice(elf->bytes, header.offset, header.size, &section->bytes))
    return true;
  return elf_section_bytes(elf, index, &section->bytes, error);
}

static bool note_relocations(const Elf *elf, uint32_t index, Error *error) {
  const uint32_t target = elf_section(elf, index).info;
  if (target == 0 || target >= elf->section_count || elf->listed_as[target] == NO_INDEX)
    return error_set(error, "the relocations in section %u are for section %u, which is missing",
                     index, target);
  uint32_t *table = &elf->relocation_sections[elf->listed_as[target]];
  if (*table)
    return error_set(error, "section %u has two tables of relocations", target);
  *table = index;
  return true;
}

// The part of a segment from `start` to `end`, which must lie on one side of its file size.
static void add_segment_part(const Elf *elf, const ElfSegment *segment, uint64_t start,
                             uint64_t end, SectionKind kind, Contents *contents) {
  static const char *const names[] = {[SECTION_CODE] = "(code segment)",
                                      [SECTION_CONSTANT] = "(read-only segment)",
                                      [SECTION_DATA] = "(data segment)"};
  if (start >= end)
    return;
  Section section = {.name = names[kind],
                     .size = end - start,
                     .address = segment->address + start,
                     .format_flags = SHF_ALLOC,
                     .format_type = start < segment->file_size ? SHT_PROGBITS : SHT_NOBITS,
                     .group = NO_INDEX,
                     .parent = NO_INDEX,
                     .kind = kind};
  if (start < segment->file_size)
    bytes_slice(elf->bytes, segment->offset + start, end - start, &section.bytes);
  VEC_PUSH(elf->arena, &contents->sections, section);
}

static void add_segment(const Elf *elf, const ElfSegment *segment, const ElfSegment *relro,
                        Contents *contents) {
  const SectionKind kind = segment->flags & PF_X   ? SECTION_CODE
                           : segment->flags & PF_W ? SECTION_DATA
                                                   : SECTION_CONSTANT;
  uint64_t fixed = relro && relro->address == segment->address ? relro->memory_size : 0;
  fixed = fixed < segment->file_size ? fixed : segment->file_size;
  add_segment_part(elf, segment, 0, fixed, SECTION_CONSTANT, contents);
  add_segment_part(elf, segment, fixed, segment->file_size, kind, contents);
  add_segment_part(elf, segment, segment->file_size, segment->memory_size, SECTION_DATA, contents);
}

// Few files have so many sections and so long a table that their names could be too much.
static bool check_names(const Elf *elf, const Contents *contents, Error *error) {
  NameBudget budget = name_budget(elf->section_names.size);
  if (elf->section_names.size <= budget.left / elf->section_count)
    return true;
  VEC_EACH (section, &contents->sections)
    if (!name_budget_spend(&budget, strlen(section->name), error))
      return false;
  return true;
}

static bool is_relocation_table(uint32_t type) {
  return type == SHT_RELA || type == SHT_REL || type == SHT_CREL;
}

// Gives how many are listed.
static uint32_t number_sections(Elf *elf) {
  elf->listed_as = ARENA_ARRAY(elf->arena, uint32_t, elf->section_count);
  uint32_t count = 1;
  for (uint32_t i = 1; i < elf->section_count; i++) {
    const uint32_t type = elf_section(elf, i).type;
    const bool is_listed = elf->image || (type != SHT_GROUP && !is_relocation_table(type));
    elf->listed_as[i] = is_listed ? count++ : NO_INDEX;
  }
  return count;
}

static bool read_unlisted(const Elf *elf, uint32_t index, Bytes *bytes, Error *error) {
  return elf_section_bytes(elf, index, bytes, error) &&
         (elf_section(elf, index).type == SHT_GROUP || note_relocations(elf, index, error));
}

// `total` is increased by the bytes of the sections that are not listed.
static bool read_from_headers(Elf *elf, Contents *contents, uint64_t *total, Error *error) {
  const uint32_t count = number_sections(elf);
  contents->sections.items = ARENA_ARRAY(elf->arena, Section, count);
  contents->sections.count = contents->sections.capacity = count;
  contents->sections.items[0] = (Section){.name = "", .group = NO_INDEX, .parent = NO_INDEX};
  elf->relocation_sections = ARENA_ARRAY(elf->arena, uint32_t, count);
  for (uint32_t i = 1; i < elf->section_count; i++) {
    Bytes unlisted = {0};
    if (elf->listed_as[i] == NO_INDEX ? !read_unlisted(elf, i, &unlisted, error)
                                      : !read_section(elf, i, contents, error))
      return false;
    *total += unlisted.size;
  }
  return check_names(elf, contents, error);
}

bool elf_read_sections(Elf *elf, Contents *contents, Error *error) {
  uint64_t total = 0;
  if (elf->section_count == 0) {
    const ElfSegment *relro = elf_find_segment(elf, PT_GNU_RELRO);
    VEC_EACH (segment, &elf->image->segments)
      if (segment->type == PT_LOAD)
        add_segment(elf, segment, relro, contents);
  } else if (!read_from_headers(elf, contents, &total, error)) {
    return false;
  }
  // Sections that share their bytes would multiply all later work.
  VEC_EACH (section, &contents->sections)
    total += section->bytes.size;
  return total / 2 <= elf->bytes.size || error_set(error, "its sections overlap");
}

static const char *signature_of(const Contents *contents, const Symbol *symbol) {
  if (symbol->type == TYPE_SECTION && symbol->place.section != NO_INDEX)
    return contents->sections.items[symbol->place.section].name;
  return symbol->name;
}

// A group without the COMDAT flag is never merged with another, so it gets a signature of its own.
static bool read_group(const Elf *elf, uint32_t index, Contents *contents, Error *error) {
  Bytes words;
  if (!elf_section_bytes(elf, index, &words, error))
    return false;
  const uint32_t symbol = elf_section(elf, index).info;
  if (words.size < 4 || symbol >= contents->symbols.count)
    return error_set(error, "the group in section %u is damaged", index);
  Group group = {.signature = signature_of(contents, &contents->symbols.items[symbol])};
  if (!(load_u32(words.data, elf->order) & GRP_COMDAT))
    group.signature = str_format(elf->arena, "(group %u of object %u)", index, elf->object->id);
  group.sections.capacity = words.size / 4 - 1;
  group.sections.items = ARENA_ARRAY(elf->arena, uint32_t, group.sections.capacity);
  for (size_t i = 0; i < group.sections.capacity; i++) {
    const uint32_t member = load_u32(words.data + 4 * (i + 1), elf->order);
    if (member >= elf->section_count)
      return error_set(error, "the group in section %u lists section %u, which is missing", index,
                       member);
    const uint32_t listed = elf->listed_as[member];
    if (listed == NO_INDEX)
      continue;
    group.sections.items[group.sections.count++] = listed;
    contents->sections.items[listed].group = (uint32_t)contents->groups.count;
  }
  contents->groups.items[contents->groups.count++] = group;
  return true;
}

bool elf_read_groups(const Elf *elf, Contents *contents, Error *error) {
  if (elf->image)
    return true;
  contents->groups.capacity = elf->group_count;
  contents->groups.items = ARENA_ARRAY(elf->arena, Group, contents->groups.capacity);
  for (uint32_t i = 1; i < elf->section_count && contents->groups.count < elf->group_count; i++)
    if (elf_section(elf, i).type == SHT_GROUP && !read_group(elf, i, contents, error))
      return false;
  return true;
}
