// The dynamic relocations of a linked image, found by address. A large library has millions, and an
// audit asks about few. Linkers put the relative ones first and in order, so that run is searched
// where it lies, as is a RELR table; only the rest are decoded and sorted.
#include "object/elf/relocation.h"
#include "object/sorted.h"

enum {
  MOST_RUNS = 4 // a search visits each
};

typedef struct Run {
  const uint8_t *entries;
  size_t count;
  bool has_addends;
} Run;

typedef struct ImageRelocations {
  VEC(Run) runs;
  Relocations rest;
  Bytes relr;
  uint64_t *relr_starts; // the first address that each RELR word can cover
  bool damaged;
} ImageRelocations;

// One question: the references whose fields lie from `start` up to `end`, in one section.
typedef struct Query {
  const Elf *elf;
  const Section *section;
  Forms forms;
  uint64_t start;
  uint64_t end;
  Arena *scratch;
  References found;
} Query;

static uint64_t run_address(const Elf *elf, const Run *run, size_t index) {
  return elf_word(elf, run->entries + index * elf_relocation_size(elf, run->has_addends));
}

static void add_table(const Elf *elf, Bytes table, bool has_addends, ImageRelocations *all) {
  const size_t size = elf_relocation_size(elf, has_addends);
  const size_t count = table.size / size;
  if (count == 0)
    return;
  Run run = {table.data, 1, has_addends};
  while (run.count < count &&
         run_address(elf, &run, run.count - 1) < run_address(elf, &run, run.count))
    run.count++;
  if (all->runs.count < MOST_RUNS)
    VEC_PUSH(elf->arena, &all->runs, run);
  else
    run.count = 0;
  if (all->rest.count == 0) {
    all->rest.capacity = count - run.count;
    all->rest.items = ARENA_ARRAY(elf->arena, Relocation, all->rest.capacity);
  }
  for (size_t i = run.count; i < count; i++)
    VEC_PUSH(elf->arena, &all->rest,
             elf_decode_relocation(elf, table.data + i * size, has_addends));
}

// An even word is an address. An odd one is a bitmap of the words that follow the last covered.
static bool index_relr(const Elf *elf, Bytes table, ImageRelocations *all) {
  const size_t word = elf_word_size(elf);
  all->relr = table;
  all->relr_starts = ARENA_ARRAY(elf->arena, uint64_t, table.size / word);
  uint64_t next = 0;
  for (size_t i = 0; i < table.size / word; i++) {
    const uint64_t entry = elf_word(elf, table.data + i * word);
    const uint64_t start = all->relr_starts[i] = entry & 1 ? next : entry;
    if (i && start <= all->relr_starts[i - 1])
      return false;
    next = start + (entry & 1 ? 8 * word - 1 : 1) * word;
  }
  return true;
}

static bool bytes_of(const Elf *elf, ElfRegion region, Bytes *bytes) {
  return bytes_slice(elf_bytes_from(elf, region.address), 0, region.size, bytes);
}

static bool add_region(const Elf *elf, ElfRegion region, bool has_addends, ImageRelocations *all) {
  Bytes table;
  if (!bytes_of(elf, region, &table))
    return false;
  add_table(elf, table, has_addends, all);
  return true;
}

static bool add_packed(const Elf *elf, ElfRegion region, bool has_addends, ImageRelocations *all) {
  Bytes table;
  return region.size == 0 ||
         (bytes_of(elf, region, &table) && elf_unpack_android(elf, table, has_addends, &all->rest));
}

// Some linkers count the PLT's relocations into the size of the main table as well.
static bool add_dynamic_tables(const Elf *elf, ImageRelocations *all) {
  const ElfImage *image = elf->image;
  const ElfRegion main = image->plt_is_rela ? image->rela : image->rel;
  const bool plt_counted = image->plt_relocations.address - main.address < main.size;
  Bytes relr;
  return add_region(elf, image->rela, true, all) && add_region(elf, image->rel, false, all) &&
         (plt_counted || add_region(elf, image->plt_relocations, image->plt_is_rela, all)) &&
         add_packed(elf, image->packed_rela, true, all) &&
         add_packed(elf, image->packed_rel, false, all) && bytes_of(elf, image->relr, &relr) &&
         index_relr(elf, relr, all);
}

// A static program has no dynamic section, but applies its own IRELATIVE relocations.
static void add_static_tables(const Elf *elf, ImageRelocations *all) {
  VEC_EACH (section, &elf->contents->sections)
    if (section->format_flags & SHF_ALLOC &&
        (section->format_type == SHT_RELA || section->format_type == SHT_REL))
      add_table(elf, section->bytes, section->format_type == SHT_RELA, all);
}

static const ImageRelocations *relocations_of(const Elf *elf) {
  if (elf->image->relocations)
    return elf->image->relocations;
  ImageRelocations *all = elf->image->relocations = ARENA_NEW(elf->arena, ImageRelocations);
  if (elf->image->strings.address)
    all->damaged = !add_dynamic_tables(elf, all);
  else
    add_static_tables(elf, all);
  sorted_make(all->rest.items, all->rest.count, sizeof(Relocation));
  return all;
}

static bool add_reference(Query *query, const Relocation *relocation, Form form, Error *error) {
  const Elf *elf = query->elf;
  if (relocation->symbol && relocation->symbol >= elf->image->dynamic_symbols.count)
    return error_set(error, "a dynamic relocation uses symbol %u, which is missing",
                     relocation->symbol);
  const uint64_t offset = relocation->offset - query->section->address;
  Reference reference = {offset,
                         elf_addend(elf, relocation, form.field, query->section->bytes, offset),
                         relocation->symbol ? relocation->symbol : NO_INDEX,
                         form.kind,
                         0,
                         (uint16_t)relocation->type};
  if (!relocation->symbol && !elf->wide)
    reference.addend = (uint32_t)reference.addend;
  VEC_PUSH(query->scratch, &query->found, reference);
  return true;
}

static bool add_relocation(Query *query, const Relocation *relocation, Error *error) {
  const Form pointer = {REFERENCE_ABSOLUTE, FIELD_WORD};
  const Form form = query->forms.count ? forms_get(query->forms, relocation->type) : pointer;
  return relocation->type == 0 || add_reference(query, relocation, form, error);
}

static bool search_run(Query *query, const Run *run, Error *error) {
  const Elf *elf = query->elf;
  size_t low = 0;
  for (size_t high = run->count; low < high;) {
    const size_t middle = low + (high - low) / 2;
    if (run_address(elf, run, middle) < query->start)
      low = middle + 1;
    else
      high = middle;
  }
  const size_t size = elf_relocation_size(elf, run->has_addends);
  for (size_t i = low; i < run->count && run_address(elf, run, i) < query->end; i++) {
    const Relocation relocation =
        elf_decode_relocation(elf, run->entries + i * size, run->has_addends);
    if (!add_relocation(query, &relocation, error))
      return false;
  }
  return true;
}

static bool search_rest(Query *query, const Relocations *rest, Error *error) {
  size_t i = sorted_count_below(rest->items, rest->count, sizeof(Relocation), query->start);
  for (; i < rest->count && rest->items[i].offset < query->end; i++)
    if (!add_relocation(query, &rest->items[i], error))
      return false;
  return true;
}

// RELR relocations keep their addends in the fields, so none lies in zero-filled memory.
static bool search_relr(Query *query, const ImageRelocations *all, Error *error) {
  const size_t word = elf_word_size(query->elf);
  const size_t count = query->section->bytes.size ? all->relr.size / word : 0;
  const size_t below = sorted_count_below(all->relr_starts, count, sizeof(uint64_t), query->start);
  for (size_t i = below ? below - 1 : 0; i < count && all->relr_starts[i] < query->end; i++) {
    const uint64_t entry = elf_word(query->elf, all->relr.data + i * word);
    Relocation relocation = {.offset = all->relr_starts[i]};
    for (uint64_t bits = entry & 1 ? entry >> 1 : 1; bits; bits >>= 1, relocation.offset += word)
      if (bits & 1 && relocation.offset >= query->start && relocation.offset < query->end &&
          !add_reference(query, &relocation, (Form){REFERENCE_ABSOLUTE, FIELD_WORD}, error))
        return false;
  }
  return true;
}

static bool search(Query *query, Error *error) {
  const ImageRelocations *all = relocations_of(query->elf);
  if (all->damaged)
    return error_set(error, "a table of its dynamic relocations is damaged");
  VEC_EACH (run, &all->runs)
    if (!search_run(query, run, error))
      return false;
  return search_rest(query, &all->rest, error) && search_relr(query, all, error);
}

bool elf_read_image_references(Object *object, Extent extent, References *references,
                               Error *error) {
  const Elf *elf = object->reader_state;
  const Section *section = &elf->contents->sections.items[extent.start.section];
  if (section->kind == SECTION_OTHER || (section->thread_local && !section->bytes.size))
    return true;
  const uint64_t room = section->size - extent.start.offset;
  Query query = {
      .elf = elf, .section = section, .forms = elf_forms(elf->machine), .scratch = arena_create()};
  query.start = section->address + extent.start.offset;
  query.end = query.start + (extent.size < room ? extent.size : room);
  const bool complete = search(&query, error);
  references->count = references->capacity = query.found.count;
  references->items = ARENA_ARRAY(elf->arena, Reference, query.found.count);
  if (query.found.count)
    memcpy(references->items, query.found.items, query.found.count * sizeof(Reference));
  arena_free(query.scratch);
  return complete;
}
