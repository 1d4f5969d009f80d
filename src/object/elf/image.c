// Opening a linked image the way the dynamic loader does: by its segments and its dynamic section.
// Section headers, which may have been stripped, are used only where they are there.
#include "object/elf/elf.h"

enum {
  // Real images have about a dozen. Finding an address walks them all.
  MOST_SEGMENTS = 4096
};

static ElfSegment decode_segment(const Elf *elf, const uint8_t *at) {
  const size_t word = elf_word_size(elf);
  return (ElfSegment){.type = load_u32(at, elf->order),
                      .flags = load_u32(at + (elf->wide ? 4 : 24), elf->order),
                      .offset = elf_word(elf, at + word),
                      .address = elf_word(elf, at + 2 * word),
                      .file_size = elf_word(elf, at + 4 * word),
                      .memory_size = elf_word(elf, at + 5 * word),
                      .alignment = elf_word(elf, at + (elf->wide ? 48 : 28))};
}

static bool read_segments(const Elf *elf, Error *error) {
  const uint64_t offset = elf_word(elf, elf->bytes.data + (elf->wide ? 32 : 28));
  const uint8_t *sizes = elf->bytes.data + (elf->wide ? 54 : 42);
  const size_t size = elf->wide ? 56 : 32;
  const size_t count = load_u16(sizes + 2, elf->order);
  if (count > MOST_SEGMENTS)
    return error_set(error, "it has more segments than the limit of %d", MOST_SEGMENTS);
  if (count &&
      (load_u16(sizes, elf->order) != size || !bytes_has(elf->bytes, offset, count * size)))
    return error_set(error, "its program headers are damaged or truncated");
  for (size_t i = 0; i < count; i++) {
    const ElfSegment segment = decode_segment(elf, elf->bytes.data + offset + i * size);
    if (segment.type == PT_LOAD && segment.file_size &&
        !bytes_has(elf->bytes, segment.offset, segment.file_size))
      return error_set(error, "segment %zu runs past the end of the file, which may be truncated",
                       i);
    if (segment.type == PT_TLS)
      elf->object->thread_block =
          (ThreadBlock){segment.address, segment.memory_size, segment.alignment};
    VEC_PUSH(elf->arena, &elf->image->segments, segment);
  }
  return true;
}

const ElfSegment *elf_find_segment(const Elf *elf, uint32_t type) {
  VEC_EACH (segment, &elf->image->segments)
    if (segment->type == type)
      return segment;
  return NULL;
}

Bytes elf_bytes_from(const Elf *elf, uint64_t address) {
  Bytes bytes = {0};
  VEC_EACH (segment, &elf->image->segments) {
    const uint64_t skipped = address - segment->address;
    if (segment->type == PT_LOAD && skipped < segment->file_size &&
        bytes_slice(elf->bytes, segment->offset + skipped, segment->file_size - skipped, &bytes))
      return bytes;
  }
  // An interface stub has no segments; its addresses are offsets.
  if (elf->image->segments.count == 0 && address < elf->bytes.size)
    bytes_slice(elf->bytes, address, elf->bytes.size - address, &bytes);
  return bytes;
}

// Where the value of a tag that locates a table is kept; NULL for any other tag.
static uint64_t *field_for(ElfImage *image, uint64_t tag) {
  const struct {
    uint32_t address_tag;
    uint32_t size_tag;
    ElfRegion *region;
  } regions[] = {
      {DT_STRTAB, DT_STRSZ, &image->strings},
      {DT_SYMTAB, DT_NULL, &image->symbols},
      {DT_HASH, DT_NULL, &image->hash},
      {DT_GNU_HASH, DT_NULL, &image->gnu_hash},
      {DT_VERSYM, DT_NULL, &image->versions},
      {DT_VERDEF, DT_VERDEFNUM, &image->defined_versions},
      {DT_VERNEED, DT_VERNEEDNUM, &image->needed_versions},
      {DT_REL, DT_RELSZ, &image->rel},
      {DT_RELA, DT_RELASZ, &image->rela},
      {DT_RELR, DT_RELRSZ, &image->relr},
      {DT_ANDROID_RELR, DT_ANDROID_RELRSZ, &image->relr},
      {DT_ANDROID_REL, DT_ANDROID_RELSZ, &image->packed_rel},
      {DT_ANDROID_RELA, DT_ANDROID_RELASZ, &image->packed_rela},
      {DT_JMPREL, DT_PLTRELSZ, &image->plt_relocations},
      {DT_INIT, DT_NULL, &image->init},
      {DT_INIT_ARRAY, DT_INIT_ARRAYSZ, &image->init_array},
      {DT_PREINIT_ARRAY, DT_PREINIT_ARRAYSZ, &image->preinit_array},
  };
  for (size_t i = 0; i < COUNT_OF(regions); i++) {
    if (tag == regions[i].address_tag)
      return &regions[i].region->address;
    if (tag == regions[i].size_tag)
      return &regions[i].region->size;
  }
  return NULL;
}

// Older linkers mark a position-independent program only by the slot that debuggers use.
static void take_number(const Elf *elf, uint64_t tag, uint64_t value) {
  uint64_t *field = field_for(elf->image, tag);
  if (field)
    *field = value;
  else if (tag == DT_PLTREL)
    elf->image->plt_is_rela = value == DT_RELA;
  else if (tag == DT_SYMBOLIC || (tag == DT_FLAGS && value & DF_SYMBOLIC))
    elf->object->dynamic.symbolic = true;
  else if (tag == DT_DEBUG || (tag == DT_FLAGS_1 && value & DF_1_PIE))
    elf->object->kind = OBJECT_PROGRAM;
}

static bool take_string(const Elf *elf, uint64_t tag, uint64_t value, NameBudget *budget,
                        Error *error) {
  if (tag != DT_NEEDED && tag != DT_SONAME && tag != DT_RPATH && tag != DT_RUNPATH)
    return true;
  const char *text = bytes_string(elf->image->dynamic_symbols.strings, value);
  if (!text)
    return error_set(error, "a name in its dynamic section is out of range");
  Dynamic *dynamic = &elf->object->dynamic;
  Strings *folders = tag == DT_RPATH ? &dynamic->rpath : &dynamic->runpath;
  if (tag == DT_NEEDED)
    VEC_PUSH(elf->arena, &dynamic->needed, text);
  else if (tag == DT_SONAME)
    dynamic->soname = text;
  else
    *folders = str_split(elf->arena, text, ':');
  return name_budget_spend(budget, strlen(text), error);
}

static bool locate_strings(const Elf *elf, Error *error) {
  ElfImage *image = elf->image;
  if (elf->dynsym_section)
    return elf_read_symbol_table(elf, elf->dynsym_section, &image->dynamic_symbols, error);
  Bytes *strings = &image->dynamic_symbols.strings;
  return (bytes_slice(elf_bytes_from(elf, image->strings.address), 0, image->strings.size,
                      strings) &&
          (strings->size == 0 || strings->data[strings->size - 1] == '\0')) ||
         error_set(error, "its dynamic string table is damaged");
}

static bool read_dynamic(const Elf *elf, Bytes table, Error *error) {
  const size_t word = elf_word_size(elf);
  size_t end = 0;
  for (; end + 2 * word <= table.size && elf_word(elf, table.data + end) != DT_NULL;
       end += 2 * word)
    take_number(elf, elf_word(elf, table.data + end), elf_word(elf, table.data + end + word));
  if (!locate_strings(elf, error))
    return false;
  NameBudget budget = name_budget(0);
  for (size_t at = 0; at < end; at += 2 * word)
    if (!take_string(elf, elf_word(elf, table.data + at), elf_word(elf, table.data + at + word),
                     &budget, error))
      return false;
  return true;
}

// The last symbol ends the chain of the bucket that starts last. 0 if the table is damaged.
static uint64_t count_by_gnu_hash(const Elf *elf, Bytes table) {
  if (table.size < 16)
    return 0;
  const uint64_t first_hashed = load_u32(table.data + 4, elf->order);
  const uint64_t buckets = 16 + (uint64_t)load_u32(table.data + 8, elf->order) * elf_word_size(elf);
  const uint64_t chains = buckets + 4 * (uint64_t)load_u32(table.data, elf->order);
  if (chains > table.size)
    return 0;
  uint64_t last = 0;
  for (uint64_t at = buckets; at < chains; at += 4)
    if (load_u32(table.data + at, elf->order) > last)
      last = load_u32(table.data + at, elf->order);
  if (last < first_hashed)
    return first_hashed;
  for (uint64_t at = chains + 4 * (last - first_hashed); bytes_has(table, at, 4); at += 4, last++)
    if (load_u32(table.data + at, elf->order) & 1)
      return last + 1;
  return 0;
}

// GNU ld writes one fixed table for an image that exports nothing, which gives no count. The
// symbols then reach to the strings, which it puts next.
static uint64_t count_symbols(const Elf *elf) {
  const ElfImage *image = elf->image;
  const Bytes hash = elf_bytes_from(elf, image->hash.address);
  if (image->hash.address && hash.size >= 16)
    return elf->machine == EM_S390 ? elf_word(elf, hash.data + elf_word_size(elf))
                                   : load_u32(hash.data + 4, elf->order);
  const uint64_t count = count_by_gnu_hash(elf, elf_bytes_from(elf, image->gnu_hash.address));
  if (count == 1 && image->gnu_hash.address < image->symbols.address &&
      image->symbols.address < image->strings.address)
    return (image->strings.address - image->symbols.address) / elf_symbol_size(elf);
  return count;
}

// Only the hash tables tell the dynamic loader how many symbols there are.
static bool locate_symbols(const Elf *elf, Error *error) {
  ElfImage *image = elf->image;
  if (elf->dynsym_section || !image->symbols.address)
    return true;
  const uint64_t count = count_symbols(elf);
  const Bytes entries = elf_bytes_from(elf, image->symbols.address);
  if (count == 0 || count > entries.size / elf_symbol_size(elf) || count >= NO_INDEX / 2)
    return error_set(error, "its hash table does not give the number of its dynamic symbols");
  image->dynamic_symbols.entries = entries.data;
  image->dynamic_symbols.count = (uint32_t)count;
  return true;
}

static bool locate_dynamic(const Elf *elf, Bytes *table, Error *error) {
  if (elf->dynamic_section)
    return elf_section_bytes(elf, elf->dynamic_section, table, error);
  const ElfSegment *segment = elf_find_segment(elf, PT_DYNAMIC);
  return !segment || segment->file_size == 0 ||
         bytes_slice(elf->bytes, segment->offset, segment->file_size, table) ||
         error_set(error, "its dynamic section runs past the end of the file");
}

bool elf_open_image(Elf *elf, Error *error) {
  Bytes table = {0};
  return read_segments(elf, error) && locate_dynamic(elf, &table, error) &&
         read_dynamic(elf, table, error) && locate_symbols(elf, error);
}
