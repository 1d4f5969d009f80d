// Cells live in small pages, found by region and offset. What no store has touched comes from the
// file if it is constant; a variable may have been changed by earlier initializers, so only the
// pointers that it starts out with are believed.
#include "startup/memory.h"

#include "object/describe.h"
#include "startup/cargo.h"

enum {
  PAGE_CELLS = 8,
  PAGE_SIZE_BYTES = PAGE_CELLS * CELL_SIZE,
  LARGEST_COPY = 64 << 10,
  LONGEST_TEXT = 1024,
  ALL_BLANK = 0xff
};

typedef struct PageKey {
  int64_t region;
  int64_t start;
} PageKey;

typedef struct Page {
  int64_t start;
  Cell cells[PAGE_CELLS];
} Page;

Value memory_add_region(Memory *memory, RegionKind kind) {
  Region *region = ARENA_NEW(memory->arena, Region);
  region->kind = kind;
  VEC_PUSH(memory->arena, &memory->regions, region);
  return (Value){.region = (uint32_t)(memory->regions.count - 1 + FIRST_REGION)};
}

static Value derive_with(Memory *memory, Value from, const Cargo *carried) {
  const Region *parent = memory_region(memory, from);
  Value root = memory_root(memory, from);
  carried = carried ? carried : parent->carried;
  if (root.region == UNKNOWN_VALUE && carried)
    root = carried->root;
  if (root.region == UNKNOWN_VALUE && !carried && !parent->arguments)
    return (Value){0};
  const Value derived = memory_add_region(memory, REGION_DERIVED);
  *memory_region(memory, derived) = (Region){.kind = REGION_DERIVED,
                                             .root = root,
                                             .arguments = parent->arguments,
                                             .is_loaded = parent->is_loaded,
                                             .is_entry = parent->is_entry,
                                             .carried = carried};
  return derived;
}

Value memory_derive(Memory *memory, Value from) {
  Region *whole = memory_region(memory, from);
  if (!whole)
    return (Value){0};
  Value part = derive_with(memory, from, NULL);
  if (whole->kind != REGION_HEAP && whole->kind != REGION_DERIVED)
    return part;
  if (part.region == UNKNOWN_VALUE)
    part = memory_add_region(memory, REGION_DERIVED);
  memory_region(memory, part)->next_part = whole->next_part;
  whole->next_part = part.region;
  return part;
}

static Value region_for(Memory *memory, RegionKind kind, Target base) {
  const uint32_t key[3] = {0, base.object ? base.object->id : 0, base.place.section};
  void **slot = base.object ? map_slot(memory->arena, &memory->statics, key, sizeof key)
                            : map_slot_str(memory->arena, &memory->statics, base.name);
  if (!*slot) {
    Value *value = ARENA_NEW(memory->arena, Value);
    *value = memory_add_region(memory, kind);
    memory_region(memory, *value)->base = base;
    memory_region(memory, *value)->section = target_section(base);
    *slot = value;
  }
  return *(const Value *)*slot;
}

Value memory_address_of(Memory *memory, Target target) {
  if (target_section(target)) {
    const Target base = {.object = target.object, .place.section = target.place.section};
    return value_plus(region_for(memory, REGION_STATIC, base), (int64_t)target.place.offset);
  }
  if (!target.name)
    return (Value){0};
  const Target base = {.name = target.name, .in_runtime = target.in_runtime};
  return region_for(memory, REGION_EXTERNAL, base);
}

static Value section_address(Memory *memory, Object *image, uint64_t address) {
  Target target = {.object = image};
  return object_place_of(image, address, &target.place) ? memory_address_of(memory, target)
                                                        : (Value){0};
}

Value memory_image_address(Memory *memory, Object *image, uint64_t address) {
  if (image->machine != MACHINE_AARCH64 || address % 4096 != 0)
    return section_address(memory, image, address);
  const Target base = {.object = image, .place.section = NO_INDEX};
  return value_plus(region_for(memory, REGION_PAGE, base), (int64_t)address);
}

Value memory_settle(Memory *memory, Value value) {
  if (!memory_is(memory, value, REGION_PAGE))
    return value;
  return section_address(memory, memory_region(memory, value)->base.object, (uint64_t)value.offset);
}

Target memory_target(const Memory *memory, Value address) {
  Target target = memory_region(memory, address)->base;
  if (target.object)
    target.place.offset = (uint64_t)address.offset;
  return target;
}

Value memory_root(const Memory *memory, Value address) {
  const Region *region = memory_region(memory, address);
  if (!region)
    return (Value){0};
  if (region->kind == REGION_STATIC)
    return region->section->kind == SECTION_DATA && !region->section->thread_local ? address
                                                                                   : (Value){0};
  if (region->kind == REGION_EXTERNAL)
    return region->base.in_runtime ? (Value){0} : address;
  return region->kind == REGION_ARGUMENT ? address : region->root;
}

static Cell *find_cell(Memory *memory, Value address, bool create) {
  Region *region = memory_region(memory, address);
  const PageKey key = {address.region, address.offset & -PAGE_SIZE_BYTES};
  Page *page = region->last_page;
  if (!page || page->start != key.start) {
    page = page ? map_get(&memory->pages, &key, sizeof key) : NULL;
    if (!page && !create)
      return NULL;
    if (!page) {
      page = ARENA_NEW(memory->arena, Page);
      page->start = key.start;
      *map_slot(memory->arena, &memory->pages, &key, sizeof key) = page;
    }
    region->last_page = page;
  }
  return &page->cells[(address.offset - key.start) / CELL_SIZE];
}

const Cell *memory_peek(Memory *memory, Value address) {
  const Cell *cell = find_cell(memory, address, false);
  return cell && (cell->time || cell->remembers || cell->carried) ? cell : NULL;
}

Cell *memory_cell(Memory *memory, Value address) {
  return find_cell(memory, address, true);
}

Target memory_bind(Memory *memory, Object *from, uint32_t symbol) {
  const Symbol *entry = &object_contents(from)->symbols.items[symbol];
  Target own = {.object = from, .place = entry->place};
  const Section *section = from->kind == OBJECT_RELOCATABLE ? target_section(own) : NULL;
  const bool replaceable = section && entry->binding != BINDING_STRONG &&
                           (section->kind == SECTION_DATA || section->group == NO_INDEX);
  return section && !replaceable ? own : scope_bind(memory->scope, from, symbol);
}

static Value follow(Memory *memory, Object *from, const Reference *reference) {
  if (reference->kind != REFERENCE_ABSOLUTE)
    return (Value){0};
  if (reference->symbol == NO_INDEX)
    return section_address(memory, from, (uint64_t)reference->addend);
  const Value start = memory_address_of(memory, memory_bind(memory, from, reference->symbol));
  return start.region == UNKNOWN_VALUE ? start : value_plus(start, reference->addend);
}

static Value file_bytes(Bytes bytes, uint64_t offset) {
  Value value = {.region = NUMBER_VALUE};
  uint64_t number = 0;
  for (unsigned i = 0; i < CELL_SIZE; i++) {
    if (bytes_has(bytes, offset + i, 1))
      number |= (uint64_t)bytes.data[offset + i] << 8 * i;
    else
      value.blanks |= (uint8_t)(1U << i);
  }
  value.offset = (int64_t)number;
  return value;
}

// A program that is not position-independent has no relocations to mark its pointers.
static Value fixed_pointer(Memory *memory, Object *object, Value bytes) {
  enum {
    LOW_ADDRESS = 0x1000,
    LOWEST_FIXED_ADDRESS = 0x200000
  };
  if (object->kind != OBJECT_PROGRAM || bytes.blanks || bytes.offset < LOWEST_FIXED_ADDRESS)
    return (Value){0};
  // A relocatable program starts near zero, and its small numbers are no addresses.
  Place place;
  if (object_place_of(object, LOW_ADDRESS, &place))
    return (Value){0};
  return section_address(memory, object, (uint64_t)bytes.offset);
}

static Value untouched(Memory *memory, Value address) {
  const Region *region = memory_region(memory, address);
  if (region->kind == REGION_STACK || region->kind == REGION_HEAP)
    return (Value){.region = NUMBER_VALUE, .blanks = ALL_BLANK};
  if (region->kind != REGION_STATIC || region->section->bytes.size == 0)
    return (Value){0};
  const Target target = memory_target(memory, address);
  const Reference *reference = object_reference_at(target.object, target.place);
  if (reference)
    return follow(memory, target.object, reference);
  const Value bytes = file_bytes(region->section->bytes, target.place.offset);
  const Value pointer = fixed_pointer(memory, target.object, bytes);
  return pointer.region != UNKNOWN_VALUE || region->section->kind == SECTION_DATA ? pointer : bytes;
}

static Value read_cell(Memory *memory, Value address) {
  const Cell *cell = memory_peek(memory, address);
  return cell && (cell->time || cell->remembers) ? cell->value : untouched(memory, address);
}

static Value as_bytes(Value value) {
  return value.region == NUMBER_VALUE ? value
                                      : (Value){.region = NUMBER_VALUE, .blanks = ALL_BLANK};
}

static uint64_t byte_mask(unsigned size) {
  return size >= CELL_SIZE ? UINT64_MAX : (UINT64_C(1) << 8 * size) - 1;
}

// Puts the low `size` bytes of `part` at byte `at` of `whole`.
static Value with_bytes(Value whole, unsigned at, Value part, unsigned size) {
  whole = as_bytes(whole);
  part = as_bytes(part);
  const uint64_t mask = byte_mask(size) << 8 * at;
  const unsigned bits = ((1U << size) - 1) << at;
  whole.offset =
      (int64_t)(((uint64_t)whole.offset & ~mask) | ((uint64_t)part.offset << 8 * at & mask));
  whole.blanks = (uint8_t)((whole.blanks & ~bits) | ((unsigned)part.blanks << at & bits));
  return whole;
}

static Value from_byte(Value value, unsigned at) {
  value = as_bytes(value);
  value.offset = (int64_t)((uint64_t)value.offset >> 8 * at);
  value.blanks = (uint8_t)(value.blanks >> at);
  return value;
}

Value memory_read(Memory *memory, Value address, unsigned size) {
  const Region *region = memory_region(memory, address);
  if (!region)
    return (Value){0};
  const unsigned at = (unsigned)(address.offset & (CELL_SIZE - 1));
  // Four-byte pointers, on the processors that are read by their relocations alone
  if (at != 0 && size == CELL_SIZE && !memory_peek(memory, address) &&
      region->kind == REGION_STATIC && !region->last_page)
    return untouched(memory, address);
  const Value low = read_cell(memory, value_plus(address, -(int64_t)at));
  if (at == 0 && size == CELL_SIZE)
    return low;
  if (low.region != NUMBER_VALUE)
    return (Value){0};
  const unsigned first = size < CELL_SIZE - at ? size : CELL_SIZE - at;
  const Value value = with_bytes(value_number(0), 0, from_byte(low, at), first);
  if (first == size)
    return value;
  return with_bytes(value, first, read_cell(memory, value_plus(address, first)), size - first);
}

Value memory_load(Memory *memory, Value address, unsigned size) {
  const Region *region = memory_region(memory, address);
  const Value known = memory_read(memory, address, size);
  // A single byte keeps its origin too, so that a hand-written copy loop is followed.
  if (!region || (size != CELL_SIZE && size != 1))
    return known;
  const Cell *cell = memory_peek(memory, address);
  const Cargo *carried = cell ? cell->carried : NULL;
  if (known.region != UNKNOWN_VALUE && !(carried && known.blanks == ALL_BLANK))
    return known;
  const Value made = derive_with(memory, address, carried);
  if (made.region != UNKNOWN_VALUE)
    memory_region(memory, made)->is_loaded = true;
  if (made.region != UNKNOWN_VALUE && size == CELL_SIZE && address.offset % CELL_SIZE == 0) {
    memory_cell(memory, address)->value = made;
    memory_cell(memory, address)->remembers = true;
  }
  return made;
}

static void store_in_cell(Memory *memory, Value address, Value value, unsigned size) {
  const unsigned at = (unsigned)(address.offset & (CELL_SIZE - 1));
  if (size != CELL_SIZE) {
    const Value old = read_cell(memory, value_plus(address, -(int64_t)at));
    value = value.region == NUMBER_VALUE || at != 0 ? with_bytes(old, at, value, size) : (Value){0};
  }
  Cell *cell = memory_cell(memory, address);
  *cell = (Cell){value, ++memory->clock, false, size == CELL_SIZE ? NULL : cell->carried};
}

void memory_store(Memory *memory, Value address, Value value, unsigned size) {
  Region *region = memory_region(memory, address);
  if (!region || (region->kind == REGION_STATIC && region->section->kind == SECTION_CODE))
    return;
  const unsigned room = CELL_SIZE - (unsigned)(address.offset & (CELL_SIZE - 1));
  store_in_cell(memory, address, value, size < room ? size : room);
  if (size > room)
    store_in_cell(memory, value_plus(address, room), from_byte(value, room), size - room);
  if (address.offset < region->written_start)
    region->written_start = address.offset & -CELL_SIZE;
  if (value_plus(address, size).offset > region->written_end)
    region->written_end = value_plus(address, size).offset;
}

void memory_copy(Memory *memory, Value to, Value from, uint64_t size) {
  size = size < LARGEST_COPY ? size : LARGEST_COPY;
  for (int64_t done = 0; (uint64_t)done < size; done += CELL_SIZE) {
    const uint64_t left = size - (uint64_t)done;
    const unsigned part = left < CELL_SIZE ? (unsigned)left : CELL_SIZE;
    memory_store(memory, value_plus(to, done), memory_load(memory, value_plus(from, done), part),
                 part);
  }
}

void memory_erase(Memory *memory, Value from, int64_t end) {
  for (int64_t done = 0; done < LARGEST_COPY && value_plus(from, done).offset < end;
       done += CELL_SIZE) {
    Cell *cell = find_cell(memory, value_plus(from, done), false);
    if (cell)
      *cell = (Cell){0};
  }
}

// Up to the end of the text, or of what is known. Returns the byte that follows, or 0.
static uint8_t read_printable(Memory *memory, Value address, char *text, size_t *length) {
  const Region *region = memory_region(memory, address);
  for (; *length < LONGEST_TEXT; ++*length, address = value_plus(address, 1)) {
    uint8_t byte = 0;
    if (region->kind == REGION_STATIC && !memory_peek(memory, address)) {
      if (bytes_has(region->section->bytes, (uint64_t)address.offset, 1))
        byte = region->section->bytes.data[address.offset];
    } else {
      const Value known = memory_read(memory, address, 1);
      byte = value_is_number(known) ? (uint8_t)known.offset : 0;
    }
    if ((byte < ' ' && byte != '\n' && byte != '\t' && byte != '\x1b') || byte == 0x7f)
      return byte;
    text[*length] = (char)byte;
  }
  return 0;
}

static bool is_utf8(const char *text, size_t length) {
  unsigned expected = 0;
  for (size_t i = 0; i < length; i++) {
    const uint8_t byte = (uint8_t)text[i];
    if (((byte & 0xc0) == 0x80) != (expected > 0) || byte > 0xf4)
      return false;
    expected =
        expected ? expected - 1 : (unsigned)((byte >= 0xc0) + (byte >= 0xe0) + (byte >= 0xf0));
  }
  return expected == 0;
}

const char *memory_text(Memory *memory, Value address) {
  char text[LONGEST_TEXT];
  size_t length = 0;
  if (!memory_region(memory, address) || read_printable(memory, address, text, &length) != 0 ||
      length == 0 || !is_utf8(text, length))
    return NULL;
  return str_copy_n(memory->arena, text, length);
}
