// The functions that run before main, from the tables that point at them.
#include "object/elf/elf.h"

#include <inttypes.h>

// .init_array.N runs at priority N. The order of .ctors is reversed, and so are its numbers.
static uint32_t priority_of(const Section *section) {
  const char *digits = strrchr(section->name, '.');
  if (!digits || digits == section->name || !digits[1] ||
      digits[1 + strspn(digits + 1, "0123456789")])
    return DEFAULT_PRIORITY;
  const unsigned long number = strtoul(digits + 1, NULL, 10);
  if (number >= DEFAULT_PRIORITY)
    return DEFAULT_PRIORITY;
  return (uint32_t)(section->stage == STAGE_LEGACY ? DEFAULT_PRIORITY - 1 - number : number);
}

static uint64_t without_mode_bit(const Elf *elf, uint64_t address) {
  return elf->machine == EM_ARM || elf->machine == EM_MIPS ? address & ~(uint64_t)1 : address;
}

// On 64-bit PowerPC's first ABI, a pointer to a function points at a descriptor in .opd.
static Place behind_descriptor(const Elf *elf, Place place) {
  if (elf->machine != EM_PPC64 || place.section == NO_INDEX ||
      !str_equal(elf->contents->sections.items[place.section].name, ".opd"))
    return place;
  const Reference *entry = object_reference_at(elf->object, place);
  if (entry && entry->symbol == NO_INDEX) {
    object_place_of(elf->object, (uint64_t)entry->addend, &place);
  } else if (entry) {
    place = elf->contents->symbols.items[entry->symbol].place;
    place.offset += (uint64_t)entry->addend;
  }
  return place;
}

static bool add(const Elf *elf, Initializer initializer, Contents *contents, Error *error) {
  const Place function = initializer.function = behind_descriptor(elf, initializer.function);
  if (function.section != NO_INDEX &&
      function.offset >= contents->sections.items[function.section].size)
    return error_set(error, "an initializer in %s points outside its section",
                     contents->sections.items[initializer.entry.section].name);
  VEC_PUSH(elf->arena, &contents->initializers, initializer);
  return true;
}

static bool add_symbolic(const Elf *elf, Initializer initializer, const Reference *reference,
                         Contents *contents, Error *error) {
  const Symbol *symbol = &contents->symbols.items[reference->symbol];
  initializer.function = symbol->place;
  if (symbol->place.section != NO_INDEX)
    initializer.function.offset =
        without_mode_bit(elf, symbol->place.offset + (uint64_t)reference->addend);
  if (symbol->type != TYPE_SECTION && (reference->addend == 0 || symbol->place.section == NO_INDEX))
    initializer.symbol = reference->symbol;
  return add(elf, initializer, contents, error);
}

// The markers that begin and end .ctors are plain numbers, and so have no relocation.
static bool read_object_table(const Elf *elf, uint32_t index, Contents *contents, Error *error) {
  const Section *section = &contents->sections.items[index];
  Initializer initializer = {
      .symbol = NO_INDEX, .priority = priority_of(section), .stage = section->stage};
  const References *references = object_references(elf->object, index);
  VEC_EACH (reference, references) {
    initializer.entry = (Place){index, reference->offset};
    if (!add_symbolic(elf, initializer, reference, contents, error))
      return false;
  }
  return true;
}

// A position-dependent program holds the addresses themselves.
static bool read_image_entry(const Elf *elf, Place entry, Stage stage, Contents *contents,
                             Error *error) {
  Initializer initializer = {
      .entry = entry, .symbol = NO_INDEX, .priority = DEFAULT_PRIORITY, .stage = stage};
  const Reference *reference = object_reference_at(elf->object, entry);
  if (reference && reference->symbol != NO_INDEX)
    return add_symbolic(elf, initializer, reference, contents, error);
  const uint8_t *field = contents->sections.items[entry.section].bytes.data + entry.offset;
  const uint64_t address = reference ? (uint64_t)reference->addend : elf_word(elf, field);
  if (address == 0 || address == (elf->wide ? UINT64_MAX : UINT32_MAX))
    return true;
  if (!object_place_of(elf->object, without_mode_bit(elf, address), &initializer.function))
    return error_set(error, "the initializer at address 0x%" PRIx64 " is outside the image",
                     address);
  elf_note_mode(elf, initializer.function, address & 1);
  return add(elf, initializer, contents, error);
}

static bool read_image_table(const Elf *elf, Extent table, Stage stage, Contents *contents,
                             Error *error) {
  const size_t word = elf_word_size(elf);
  if (!bytes_has(contents->sections.items[table.start.section].bytes, table.start.offset,
                 table.size))
    return error_set(error, "a table of initializers runs past the end of its section");
  for (uint64_t at = 0; at + word <= table.size; at += word)
    if (!read_image_entry(elf, (Place){table.start.section, table.start.offset + at}, stage,
                          contents, error))
      return false;
  return true;
}

static bool read_region(const Elf *elf, ElfRegion region, Stage stage, Contents *contents,
                        Error *error) {
  Extent table = {.size = region.size};
  if (region.size == 0)
    return true;
  if (!object_place_of(elf->object, region.address, &table.start))
    return error_set(error, "a table of initializers is outside the image");
  return read_image_table(elf, table, stage, contents, error);
}

// DT_INIT is the C runtime's own .init unless `-init` named another function. No table holds it,
// so the function stands for its own entry.
static bool read_init_function(const Elf *elf, Contents *contents, Error *error) {
  Place place;
  if (!elf->image->init.address ||
      !object_place_of(elf->object, without_mode_bit(elf, elf->image->init.address), &place))
    return true;
  elf_note_mode(elf, place, elf->image->init.address & 1);
  const Place code = behind_descriptor(elf, place);
  if (code.section == NO_INDEX || str_equal(contents->sections.items[code.section].name, ".init"))
    return true;
  return add(elf, (Initializer){place, place, NO_INDEX, DEFAULT_PRIORITY, STAGE_LEGACY}, contents,
             error);
}

static const Symbol *find_symbol(const Contents *contents, const char *name) {
  VEC_EACH (symbol, &contents->symbols)
    if (symbol->place.section != NO_INDEX && str_equal(symbol->name, name))
      return symbol;
  return NULL;
}

// A script for firmware may put the array inside another section, as picolibc's does in .text.
static bool read_merged_array(const Elf *elf, Contents *contents, Error *error) {
  const Symbol *start = find_symbol(contents, "__init_array_start");
  const Symbol *end = start ? find_symbol(contents, "__init_array_end") : NULL;
  if (!end || end->place.section != start->place.section ||
      end->place.offset <= start->place.offset ||
      contents->sections.items[start->place.section].stage != STAGE_NONE)
    return true;
  return read_image_table(elf, (Extent){start->place, end->place.offset - start->place.offset},
                          STAGE_INIT, contents, error);
}

// The dynamic section says what runs. A static program has none, and it never mentions .ctors.
static bool read_image(const Elf *elf, Contents *contents, Error *error) {
  const bool dynamic = elf->image->strings.address != 0;
  if (!read_region(elf, elf->image->preinit_array, STAGE_PREINIT, contents, error) ||
      !read_init_function(elf, contents, error))
    return false;
  for (uint32_t i = 0; i < contents->sections.count; i++) {
    const Section *section = &contents->sections.items[i];
    if ((dynamic ? section->stage == STAGE_LEGACY : section->stage != STAGE_NONE) &&
        !read_image_table(elf, (Extent){{i, 0}, section->bytes.size}, section->stage, contents,
                          error))
      return false;
  }
  return (dynamic || read_merged_array(elf, contents, error)) &&
         read_region(elf, elf->image->init_array, STAGE_INIT, contents, error);
}

bool elf_read_initializers(const Elf *elf, Contents *contents, Error *error) {
  if (elf->image)
    return read_image(elf, contents, error);
  for (uint32_t i = 0; i < contents->sections.count; i++)
    if (contents->sections.items[i].stage != STAGE_NONE &&
        !read_object_table(elf, i, contents, error))
      return false;
  return true;
}
