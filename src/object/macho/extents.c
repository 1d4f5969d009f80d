// Mach-O symbols have no sizes. A symbol reaches to the next one, a literal to its own end, and a
// function of a linked image to the next entry in the image's table of function starts.
#include "object/leb128.h"
#include "object/macho/file.h"

enum {
  CFSTRING_SIZE = 32
};

typedef struct Position {
  Place place;
  uint32_t symbol;
} Position;

typedef VEC(Position) Positions;

static int compare_positions(const void *left, const void *right) {
  const Position *a = left;
  const Position *b = right;
  if (a->place.section != b->place.section)
    return ORDER_OF(a->place.section, b->place.section);
  if (a->place.offset != b->place.offset)
    return ORDER_OF(a->place.offset, b->place.offset);
  return ORDER_OF(a->symbol, b->symbol);
}

// The size of the literal at `offset`, or 0 if the section does not hold literals.
static uint64_t literal_size(const Section *section, uint64_t offset) {
  if (offset >= section->bytes.size)
    return 0;
  switch (section->format_type) {
  case S_CSTRING_LITERALS:
    return strnlen((const char *)section->bytes.data + offset, section->bytes.size - offset) + 1;
  case S_4BYTE_LITERALS:
    return 4;
  case S_8BYTE_LITERALS:
  case S_LITERAL_POINTERS:
    return 8;
  case S_16BYTE_LITERALS:
    return 16;
  default:
    return str_equal(macho_section_name(section), "__cfstring") ? CFSTRING_SIZE : 0;
  }
}

static Positions sorted_positions(const MachoFile *file, Arena *scratch) {
  Positions positions = {0};
  for (uint32_t i = 0; i < file->contents->symbols.count; i++) {
    const Symbol *symbol = &file->contents->symbols.items[i];
    if (symbol->place.section != NO_INDEX && symbol->type != TYPE_SECTION)
      VEC_PUSH(scratch, &positions, (Position){symbol->place, i});
  }
  VEC_SORT(&positions, compare_positions);
  return positions;
}

static void add_literal(MachoFile *file, Place place) {
  VEC_PUSH(file->arena, &file->by_place, (uint32_t)file->contents->symbols.count);
  VEC_PUSH(file->arena, &file->contents->symbols,
           (Symbol){.name = "",
                    .place = place,
                    .global = NO_INDEX,
                    .definition = SYMBOL_DEFINED,
                    .type = TYPE_DATA});
}

// Gives a symbol to each literal from *next up to a label at `end`. The x86-64 assembler drops
// their labels, and code that copies a string in pieces refers to the middle of it.
static void add_literals(MachoFile *file, Place *next, uint64_t end) {
  const Section *section = &file->sections.items[next->section].section;
  while (!macho_is_image(file) && next->offset <= end) {
    const uint64_t size = literal_size(section, next->offset);
    if (size == 0)
      return;
    if (next->offset < end && !(size == 1 && section->format_type == S_CSTRING_LITERALS))
      add_literal(file, *next);
    next->offset += size;
  }
}

static void order_symbols(MachoFile *file) {
  Arena *scratch = arena_create();
  const Positions positions = sorted_positions(file, scratch);
  size_t at = 0;
  for (uint32_t i = 0; i < file->sections.count; i++) {
    MachoSection *home = &file->sections.items[i];
    home->first_symbol = (uint32_t)file->by_place.count;
    Place next_literal = {i, 0};
    for (; at < positions.count && positions.items[at].place.section == i; at++) {
      add_literals(file, &next_literal, positions.items[at].place.offset);
      VEC_PUSH(file->arena, &file->by_place, positions.items[at].symbol);
    }
    add_literals(file, &next_literal, home->section.size);
    home->symbol_count = (uint32_t)file->by_place.count - home->first_symbol;
  }
  arena_free(scratch);
}

static Symbol *nth_symbol(const MachoFile *file, const MachoSection *home, uint32_t n) {
  return &file->contents->symbols.items[file->by_place.items[home->first_symbol + n]];
}

static uint64_t size_up_to(MachoFile *file, const Symbol *symbol, uint64_t end) {
  const Section *section = &file->sections.items[symbol->place.section].section;
  const uint64_t size = end - symbol->place.offset;
  Extent function;
  if (section->format_type == S_CSTRING_LITERALS && size > 0) {
    const size_t length = strnlen((const char *)section->bytes.data + symbol->place.offset, size);
    return length < size ? length + 1 : size;
  }
  if (symbol->type == TYPE_FUNCTION &&
      macho_find_function(file->object, symbol->place, &function) &&
      function.start.offset == symbol->place.offset && function.size < size)
    return function.size;
  return size;
}

static void measure_section(MachoFile *file, const MachoSection *home) {
  const Symbol *after = NULL;
  for (uint32_t n = home->symbol_count; n-- > 0;) {
    Symbol *symbol = nth_symbol(file, home, n);
    if (after && after->place.offset == symbol->place.offset)
      symbol->size = after->size;
    else
      symbol->size = size_up_to(file, symbol, after ? after->place.offset : home->section.size);
    after = symbol;
  }
}

void macho_measure_symbols(MachoFile *file) {
  order_symbols(file);
  VEC_EACH (home, &file->sections)
    measure_section(file, home);
}

uint32_t macho_symbol_at(const MachoFile *file, Place place) {
  const MachoSection *home = &file->sections.items[place.section];
  uint32_t low = 0;
  for (uint32_t high = home->symbol_count; low < high;) {
    const uint32_t middle = low + (high - low) / 2;
    if (nth_symbol(file, home, middle)->place.offset <= place.offset)
      low = middle + 1;
    else
      high = middle;
  }
  if (low == 0)
    return NO_INDEX;
  const Symbol *symbol = nth_symbol(file, home, low - 1);
  return place.offset - symbol->place.offset < symbol->size
             ? file->by_place.items[home->first_symbol + low - 1]
             : NO_INDEX;
}

// The table is the distances from one function to the next, and ends with a zero.
static void read_function_starts(MachoFile *file) {
  Cursor cursor = {.bytes = file->function_starts};
  file->functions_read = true;
  for (uint64_t address = file->base;;) {
    const uint64_t step = cursor_uleb(&cursor);
    if (step == 0 || cursor.overrun || step > UINT64_MAX - address)
      return;
    address += step;
    VEC_PUSH(file->arena, &file->functions, address);
  }
}

static size_t functions_up_to(const MachoFile *file, uint64_t address) {
  size_t low = 0;
  for (size_t high = file->functions.count; low < high;) {
    const size_t middle = low + (high - low) / 2;
    if (file->functions.items[middle] <= address)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

bool macho_find_function(Object *object, Place place, Extent *function) {
  MachoFile *file = object->reader_state;
  if (!file->functions_read)
    read_function_starts(file);
  if (place.section >= file->sections.count)
    return false;
  const Section *section = &file->sections.items[place.section].section;
  const size_t next = functions_up_to(file, section->address + place.offset);
  if (section->kind != SECTION_CODE || place.offset >= section->size || next == 0 ||
      file->functions.items[next - 1] < section->address)
    return false;
  const uint64_t start = file->functions.items[next - 1] - section->address;
  uint64_t end = section->size;
  if (next < file->functions.count && file->functions.items[next] - section->address < end)
    end = file->functions.items[next] - section->address;
  *function = (Extent){{place.section, start}, end - start};
  return true;
}

uint32_t macho_symbol_starting_at(const MachoFile *file, Place place) {
  const uint32_t symbol = macho_symbol_at(file, place);
  return symbol != NO_INDEX && file->contents->symbols.items[symbol].place.offset == place.offset
             ? symbol
             : NO_INDEX;
}
