// The relocations of a relocatable object, as references.
#include "object/elf/relocation.h"

#include "object/uses.h"

enum {
  // Assemblers put a MIPS low half right after the high halves that it completes.
  FARTHEST_LOW_HALF = 256
};

// A REL or RELA table is read in place; a CREL table is unpacked first.
typedef struct Table {
  const Elf *elf;
  const Section *target;
  Forms forms;
  const uint8_t *entries;
  bool has_addends;
  Relocations unpacked;
  size_t count;
} Table;

static inline Relocation entry_at(const Table *table, size_t index) {
  if (table->unpacked.items)
    return table->unpacked.items[index];
  const size_t size = elf_relocation_size(table->elf, table->has_addends);
  return elf_decode_relocation(table->elf, table->entries + index * size, table->has_addends);
}

static int64_t mips_low_half(const Table *table, size_t high, uint32_t symbol) {
  for (size_t i = high + 1; i < table->count && i - high < FARTHEST_LOW_HALF; i++) {
    const Relocation low = entry_at(table, i);
    if (low.symbol == symbol && forms_get(table->forms, low.type).field == FIELD_MIPS_LOW)
      return elf_addend(table->elf, &low, FIELD_MIPS_LOW, table->target->bytes, low.offset);
  }
  return 0;
}

// A machine without a table still gets its pointers followed, and its code's symbols listed.
static Form form_of(const Table *table, uint32_t type) {
  if (table->target->format_flags & SHF_COMPRESSED) // whoever unpacks it has the addends
    return (Form){REFERENCE_OTHER, FIELD_NONE};
  if (table->forms.count == 0 && table->target->kind != SECTION_CODE)
    return (Form){REFERENCE_ABSOLUTE, FIELD_WORD};
  const Form form = forms_get(table->forms, type);
  if (form.field == FIELD_ARM_LITERAL && table->target->kind != SECTION_CODE)
    return (Form){form.kind, FIELD_32};
  return form;
}

static bool is_thread_local(const Contents *contents, const Symbol *symbol) {
  return symbol->type == TYPE_THREAD_LOCAL ||
         (symbol->type == TYPE_SECTION && symbol->place.section != NO_INDEX &&
          contents->sections.items[symbol->place.section].thread_local);
}

static Reference convert(const Table *table, size_t index, const Relocation *relocation) {
  const Elf *elf = table->elf;
  const Symbol *symbol = &elf->contents->symbols.items[relocation->symbol];
  const Form form = form_of(table, relocation->type);
  Reference reference = {
      relocation->offset,        relocation->addend, relocation->symbol, form.kind, 0,
      (uint16_t)relocation->type};
  if (!relocation->has_addend || form.field >= FIELD_IGNORED)
    reference.addend =
        elf_addend(elf, relocation, form.field, table->target->bytes, relocation->offset);
  if (form.field == FIELD_MIPS_HIGH && !relocation->has_addend &&
      (form.kind == REFERENCE_PAGE || symbol->binding == BINDING_LOCAL)) {
    reference.kind = REFERENCE_PAGE; // the slot for a local symbol holds only its page
    reference.addend += mips_low_half(table, index, relocation->symbol);
  }
  if (is_thread_local(elf->contents, symbol))
    reference.kind = REFERENCE_THREAD_LOCAL;
  return reference;
}

// An entry without a symbol is a note to the linker, such as leave to relax the one before it.
static bool convert_all(const Table *table, References *references, Error *error) {
  const Contents *contents = table->elf->contents;
  references->items = ARENA_ARRAY(table->elf->arena, Reference, table->count);
  references->capacity = table->count;
  for (size_t i = 0; i < table->count; i++) {
    const Relocation relocation = entry_at(table, i);
    if (relocation.symbol == 0)
      continue;
    if (relocation.symbol >= contents->symbols.count)
      return error_set(error, "relocation %zu of %s uses symbol %u, which is missing", i,
                       table->target->name, relocation.symbol);
    // Debug sections may be compressed, which leaves their size no guide.
    if (relocation.offset > table->target->size && table->target->kind != SECTION_OTHER)
      return error_set(error, "relocation %zu of %s lies outside that section", i,
                       table->target->name);
    references->items[references->count++] = convert(table, i, &relocation);
  }
  return true;
}

static bool read_crel(Table *table, Bytes bytes, References *references, Error *error) {
  Arena *scratch = arena_create();
  const bool unpacked = elf_unpack_crel(table->elf, bytes, scratch, &table->unpacked);
  table->count = table->unpacked.count;
  const bool read =
      unpacked ? convert_all(table, references, error)
               : error_set(error, "the compact relocations of %s are damaged", table->target->name);
  arena_free(scratch);
  return read;
}

// The reader of sections has checked that it lies in the file.
static Bytes bytes_of(const Elf *elf, const ElfSection *table) {
  return table->size ? (Bytes){elf->bytes.data + table->offset, (size_t)table->size} : (Bytes){0};
}

bool elf_read_references(Object *object, uint32_t section, References *references, Error *error) {
  const Elf *elf = object->reader_state;
  if (!elf->relocation_sections[section])
    return true;
  const ElfSection source = elf_section(elf, elf->relocation_sections[section]);
  const Bytes bytes = bytes_of(elf, &source);
  Table table = {.elf = elf,
                 .target = &elf->contents->sections.items[section],
                 .forms = elf_forms(elf->machine),
                 .entries = bytes.data,
                 .has_addends = source.type == SHT_RELA};
  if (source.type == SHT_CREL)
    return read_crel(&table, bytes, references, error);
  const size_t size = elf_relocation_size(elf, table.has_addends);
  if (bytes.size % size != 0)
    return error_set(error, "the relocations of %s have an impossible size", table.target->name);
  table.count = bytes.size / size;
  return convert_all(&table, references, error);
}

bool elf_add_uses(Object *object, uint32_t section, Uses *uses) {
  const Elf elf = *(const Elf *)object->reader_state; // copies stay in registers
  if (!elf.relocation_sections[section])
    return true;
  const ElfSection source = elf_section(&elf, elf.relocation_sections[section]);
  const Bytes table = bytes_of(&elf, &source);
  const size_t size = elf_relocation_size(&elf, source.type == SHT_RELA);
  const size_t symbol_count = elf.contents->symbols.count;
  const uint64_t section_size = elf.contents->sections.items[section].size;
  if (source.type == SHT_CREL)
    return false;
  size_t at = 0;
  for (; at + size <= table.size; at += size) {
    const Relocation relocation = elf_decode_relocation(&elf, table.data + at, false);
    if (relocation.symbol >= symbol_count || relocation.offset > section_size)
      return false;
    if (relocation.symbol != 0)
      uses_add(uses, relocation.symbol);
  }
  return at == table.size;
}
